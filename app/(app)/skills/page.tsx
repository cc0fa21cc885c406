import type { Metadata } from "next";
import type { ReactNode } from "react";
import { SkillsPage } from "@/components/skills/skills-page";

export const metadata: Metadata = { title: "Skills" };

export default function Page(): ReactNode {
  return <SkillsPage />;
}
