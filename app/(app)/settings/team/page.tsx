import type { Metadata } from "next";
import type { ReactNode } from "react";
import { TeamPage } from "@/components/settings/team/team-page";

export const metadata: Metadata = { title: "Team" };

export default function Page(): ReactNode {
  return <TeamPage />;
}
