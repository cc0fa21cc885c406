"use client";

import type { ReactNode } from "react";
import { Door } from "@/components/access/door";
import { buttonClass } from "@/components/ui/button";

export default function ErrorPage(): ReactNode {
  return (
    <Door title="This page failed" description="Whatever was waiting is still waiting: a failure approves nothing.">
      <a href="/" className={buttonClass({ size: "lg", className: "self-center" })}>
        Reload the inbox
      </a>
    </Door>
  );
}
