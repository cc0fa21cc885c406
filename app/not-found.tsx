import type { ReactNode } from "react";
import { Door, DoorLink } from "@/components/access/door";

export default function NotFound(): ReactNode {
  return (
    <Door title="Page not found" description="There is nothing at this address.">
      <DoorLink href="/">Go to the inbox</DoorLink>
    </Door>
  );
}
