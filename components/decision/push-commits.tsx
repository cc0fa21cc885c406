import { GitCommitHorizontal } from "lucide-react";
import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import { plural } from "@/components/ui/format";
import type { Decision } from "@/lib/contract/decision";
import { AgentText } from "./agent-text";

function summaryOf(ahead: number, commitsFirst: boolean): string {
  if (ahead > 0) return plural(ahead, "commit");
  return commitsFirst ? "No earlier commits" : "No new commits";
}

/** What a push would send, and where. */
export function PushCommits({ push }: { push: Decision["pushes"][number] }): ReactNode {
  const { address, branch, defaultBranch, commits, ahead, behind, commitsFirst } = push;
  const notes = [
    ahead > commits.length && `And ${plural(ahead - commits.length, "earlier commit")}.`,
    commitsFirst && "Whatever this action commits first is sent too.",
    behind > 0 && `The remote's branch has ${plural(behind, "commit")} that this one lacks.`,
  ].filter(Boolean);
  return (
    <div role="group" aria-label="Commits" className="divide-y">
      <div className="flex items-center gap-2 bg-surface px-3 py-2 text-xs text-faint">
        <GitCommitHorizontal className="size-3.5 shrink-0" />
        <p className="min-w-0 flex-1 wrap-anywhere">
          {summaryOf(ahead, commitsFirst)} for{" "}
          <span className="font-medium text-ink">
            <AgentText>{branch}</AgentText>
          </span>{" "}
          at <AgentText>{address}</AgentText>
        </p>
        {branch === defaultBranch && <Badge tone="warning">Default branch</Badge>}
      </div>
      {commits.length > 0 && (
        <ol className="space-y-1 p-3 text-[13px] leading-5">
          {commits.map(({ id, subject }) => (
            <li key={id} className="flex gap-3">
              <span className="shrink-0 font-mono text-xs leading-5 text-faint">
                <AgentText>{id.slice(0, 7)}</AgentText>
              </span>
              <span className="min-w-0 wrap-anywhere">
                <AgentText>{subject}</AgentText>
              </span>
            </li>
          ))}
        </ol>
      )}
      {notes.length > 0 && <p className="px-3 py-2 text-xs text-muted">{notes.join(" ")}</p>}
    </div>
  );
}
