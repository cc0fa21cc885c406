import type { ReactNode } from "react";
import { buttonClass } from "@/components/ui/button";
import { Link } from "@/components/ui/link";
import type { Rule } from "@/lib/contract/policy";

export function DraftLink({ project, draft }: { project: string; draft: Rule }): ReactNode {
  const href = `/policy?${new URLSearchParams({ project, draft: JSON.stringify(draft) })}`;
  return (
    <Link href={href} className={buttonClass({ size: "sm" })}>
      Draft {draft.then === "allow" || draft.then === "ask" ? "an" : "a"} {draft.then} rule
    </Link>
  );
}
