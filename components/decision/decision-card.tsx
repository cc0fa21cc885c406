import type { ReactNode } from "react";
import { cn } from "@/components/ui/cn";
import { Kbd } from "@/components/ui/kbd";
import type { Decision } from "@/lib/contract/decision";
import { CardBody } from "./card-body";
import { GatePrompt } from "./gate-prompt";

/** A decision as a person sees it in the inbox, read-only. It brings no border or padding of its own. */
export function DecisionCard({ decision, className }: { decision: Decision; className?: string }): ReactNode {
  const { stage } = decision;
  return (
    <article className={cn("space-y-4", className)}>
      <CardBody decision={decision} />
      {stage?.kind === "gate" && (
        <div className="flex flex-wrap items-center gap-x-4 gap-y-2 border-t pt-4">
          <GatePrompt stage={stage} />
          {stage.requireExplicitYes && <p className="font-medium text-danger">Type yes to approve</p>}
          {stage.questions[0]?.options?.map(({ number, label }) => (
            <p key={number} className="flex items-center gap-1.5 font-medium text-muted">
              <Kbd>{number}</Kbd> {label}
            </p>
          ))}
        </div>
      )}
    </article>
  );
}
