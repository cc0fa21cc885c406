import { useState, type ReactNode } from "react";
import { plural } from "@/components/ui/format";
import { Link } from "@/components/ui/link";
import { runPagePath } from "@/lib/contract/run-page";
import type { Run } from "@/lib/contract/runs";
import { CallLine } from "./call-line";
import { keyOfRun } from "./queries";
import { RunName, RunOrigin } from "./run-origin";
import { describeCounts, RunStateBadge } from "./run-state";
import { SteeringButtons, SteeringNotice } from "./steering";
import { useSteadyOrder } from "./use-steady-order";

function RunItem({ run, onStop }: { run: Run; onStop: (run: Run) => void }): ReactNode {
  const { latest, waiting, counts } = run;
  const page = runPagePath(run);
  const calls = latest && latest.status !== "pending" ? [...waiting, latest] : waiting;
  return (
    <li className="space-y-2 rounded-lg border bg-raised p-3 shadow-control">
      <div className="grid grid-cols-[minmax(0,1fr)_auto] items-start gap-x-3 gap-y-1">
        <h2 className="font-medium wrap-anywhere">
          <Link href={page} className="line-clamp-2 hover:underline">
            <RunName run={run} />
          </Link>
        </h2>
        <RunStateBadge state={run.state} />
        <div className="col-span-2">
          <RunOrigin run={run} />
        </div>
      </div>
      <SteeringNotice run={run} isBrief />
      <div className="space-y-0.5">
        {calls.map((call) => (
          <CallLine
            key={call.id}
            call={call}
            className={call.status === "pending" ? "rounded-md" : "rounded-md bg-sunken"}
          />
        ))}
      </div>
      <div className="flex items-center gap-1.5">
        <p className="min-w-0 flex-1 text-xs text-faint">
          {describeCounts(counts)}
          {counts.waiting > waiting.length && (
            <>
              {" · "}
              <Link href={page} className="link">
                {plural(counts.waiting, "call")} waiting
              </Link>
            </>
          )}
        </p>
        <SteeringButtons run={run} onStop={onStop} />
      </div>
    </li>
  );
}

export function RunList({ runs, onStop }: { runs: Run[]; onStop: (run: Run) => void }): ReactNode {
  const [isPointedAt, setPointedAt] = useState(false);
  const ordered = useSteadyOrder(runs, keyOfRun, isPointedAt);
  return (
    <ul
      aria-label="Runs"
      className="space-y-2.5"
      onPointerEnter={() => setPointedAt(true)}
      onPointerLeave={() => setPointedAt(false)}
    >
      {ordered.map((run) => (
        <RunItem key={keyOfRun(run)} run={run} onStop={onStop} />
      ))}
    </ul>
  );
}
