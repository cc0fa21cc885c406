import type { ReactNode } from "react";
import { codePointName, splitInvisible } from "@/lib/core/invisible";

/** Text that an agent wrote, with each invisible character drawn as its code point. */
export function AgentText({ children }: { children: string }): ReactNode {
  return splitInvisible(children).map((part, index) =>
    index % 2 === 0 ? (
      part
    ) : (
      <span
        key={index}
        title="An invisible character"
        className="mx-px rounded-sm border border-warning/50 bg-warning-soft px-0.5 font-mono text-[11px] font-medium whitespace-nowrap text-warning"
      >
        {codePointName(part)}
      </span>
    ),
  );
}
