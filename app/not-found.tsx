import Link from "next/link";
import type { ReactNode } from "react";
import { Door } from "@/components/access/door";
import { buttonClass } from "@/components/ui/button";

export default function NotFound(): ReactNode {
  return (
    <Door title="Page not found" description="There is nothing at this address.">
      <Link href="/" className={buttonClass({ size: "lg", className: "self-center" })}>
        Go to the inbox
      </Link>
    </Door>
  );
}
