import { memo, type ReactNode } from "react";
import { AgentText } from "@/components/decision/agent-text";
import { PromptLine } from "@/components/decision/prompt";
import { Link } from "@/components/ui/link";
import { runPagePath } from "@/lib/contract/run-page";
import type { DecisionSummary } from "@/lib/contract/summary";
import { revealInvisible } from "@/lib/core/invisible";

export const HEADING_HEIGHT = 34;

/** What a run is for, in its user's words, and whose it is. */
export const RunHeading = memo(function RunHeading({
  decision,
  top,
}: {
  decision: DecisionSummary;
  top: number;
}): ReactNode {
  const { agent, project, runId, run } = decision;
  if (runId === null) return null;
  return (
    <li className="absolute inset-x-1.5 pt-1 pb-0.5" style={{ top, height: HEADING_HEIGHT }}>
      <h2 className="h-full">
        <Link
          href={runPagePath({ runId, agent, project })}
          title={run?.task && revealInvisible(run.task)}
          className="flex h-full items-center gap-3 rounded-md bg-canvas px-2.5 text-xs -outline-offset-2 hover:bg-hover"
        >
          <span className="flex-1 truncate font-medium text-muted">
            {run?.task ? <PromptLine task={run.task} /> : <AgentText>{`Run ${runId}`}</AgentText>}
          </span>
          <span className="max-w-1/3 truncate text-faint">{agent}</span>
        </Link>
      </h2>
    </li>
  );
});
