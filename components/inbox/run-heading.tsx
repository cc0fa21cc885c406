import { memo, type ReactNode } from "react";
import { AgentText } from "@/components/decision/agent-text";
import { PromptLine } from "@/components/decision/prompt";
import { useAgentName, useIsGuest } from "@/components/decision/whose";
import { cn } from "@/components/ui/cn";
import { Link } from "@/components/ui/link";
import { runPagePath } from "@/lib/contract/run-page";
import type { DecisionSummary } from "@/lib/contract/summary";
import { revealInvisible } from "@/lib/core/invisible";

export const HEADING_HEIGHT = 34;
const LINE = "flex h-full items-center gap-3 rounded-md bg-canvas px-2.5 text-xs";

/** What a run is for, in its user's words, and whose it is. */
export const RunHeading = memo(function RunHeading({
  decision,
  top,
}: {
  decision: DecisionSummary;
  top: number;
}): ReactNode {
  const { runId, run } = decision;
  const agent = useAgentName(decision);
  const isGuest = useIsGuest(decision);
  if (runId === null) return null;
  const title = run?.task && revealInvisible(run.task);
  const words = (
    <>
      <span className="flex-1 truncate font-medium text-muted">
        {run?.task ? <PromptLine task={run.task} /> : <AgentText>{`Run ${runId}`}</AgentText>}
      </span>
      <span className={cn("truncate text-faint", agent === decision.agent ? "max-w-1/3" : "max-w-1/2")}>{agent}</span>
    </>
  );
  return (
    <li className="absolute inset-x-1.5 pt-1 pb-0.5" style={{ top, height: HEADING_HEIGHT }}>
      <h2 className="h-full">
        {isGuest ? (
          <span title={title} className={LINE}>
            {words}
          </span>
        ) : (
          <Link
            href={runPagePath({ ...decision, runId })}
            title={title}
            className={cn(LINE, "-outline-offset-2 hover:bg-hover")}
          >
            {words}
          </Link>
        )}
      </h2>
    </li>
  );
});
