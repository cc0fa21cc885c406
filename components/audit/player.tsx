import { ChevronLeft, ChevronRight } from "lucide-react";
import { useCallback, useMemo, useRef, useState, type ReactNode } from "react";
import { EraseButton, erasureTargetOf } from "@/components/erasure/erase-button";
import { Button } from "@/components/ui/button";
import { Switch } from "@/components/ui/checkbox";
import { useHotkeys } from "@/components/ui/use-hotkeys";
import { useTrailingAddress } from "@/components/ui/use-trailing-address";
import { useUrlState } from "@/components/ui/use-url-state";
import type { RunReplay } from "@/lib/contract/audit";
import { ReplayChecks } from "./replay-checks";
import { ReplayHeader } from "./replay-header";
import { RunOutline } from "./run-outline";
import { StepView } from "./step-view";
import { type Step, byDecision } from "./steps";
import { VerboseView } from "./verbose-view";

/** Steps through a run, starting at the decision `id`. The address follows, so every event has a link. */
export function Player({ id, replay }: { id: string; replay: RunReplay }): ReactNode {
  const [address, updateAddress] = useUrlState(["event", "verbose"]);
  const [seq, setSeq] = useState(Number(address.event) || null);
  const [isVerbose, setVerbose] = useState(address.verbose !== "");
  const decisions = useMemo(() => byDecision(replay), [replay]);
  const steps = decisions.flatMap((entry) => entry.steps);
  const step = steps.find(({ event }) => event.seq === seq) ?? steps.find(({ state }) => state.id === id) ?? steps[0];
  const index = step ? steps.indexOf(step) : 0;
  const place = decisions.findIndex(({ decision }) => decision.id === step?.state.id);
  const entry = decisions[place];

  const go = (to: Step | undefined): void => to && setSeq(to.event.seq);
  const frame = useRef<HTMLDivElement>(null);
  /** On a phone the outline is below the player, which must come back into view. */
  function choose(to: Step): void {
    go(to);
    frame.current?.scrollTo({ top: 0 });
  }
  useHotkeys(
    {
      ArrowRight: () => go(steps[index + 1]),
      ArrowLeft: () => go(steps[index - 1]),
      j: () => go(decisions[place + 1]?.steps[0]),
      k: () => go(decisions[place - 1]?.steps[0]),
    },
    { repeat: true },
  );
  useHotkeys({ v: () => setVerbose(!isVerbose) });
  const writeAddress = useCallback(
    () => updateAddress({ event: seq === null ? "" : String(seq), verbose: isVerbose ? "1" : "" }),
    [seq, isVerbose, updateAddress],
  );
  useTrailingAddress(writeAddress);

  if (!step || !entry) return null;
  const differences = replay.recomputed.differences.filter((one) =>
    entry.steps.some(({ event }) => event.seq === one.seq),
  );
  return (
    <>
      <ReplayHeader replay={replay} decision={entry.decision} />
      <div ref={frame} className="relative min-h-0 flex-1 max-lg:overflow-y-auto lg:flex lg:flex-row-reverse">
        <div className="flex min-w-0 flex-1 flex-col">
          <div className="sticky top-0 z-10 flex items-center gap-1.5 border-b bg-surface px-3 py-1.5">
            <Button
              size="icon"
              aria-label="Previous step"
              title="Previous step (←)"
              onClick={() => go(steps[index - 1])}
            >
              <ChevronLeft />
            </Button>
            <Button size="icon" aria-label="Next step" title="Next step (→)" onClick={() => go(steps[index + 1])}>
              <ChevronRight />
            </Button>
            <input
              type="range"
              aria-label="Step"
              aria-valuetext={`${index + 1} of ${steps.length}: ${step.summary}`}
              min={0}
              max={steps.length - 1}
              value={index}
              onChange={({ target }) => go(steps[target.valueAsNumber])}
              className="mx-1.5 h-8 min-w-0 flex-1 accent-accent"
            />
            <span className="shrink-0 text-xs text-muted tabular-nums md:min-w-14">
              {index + 1} of {steps.length}
            </span>
            <Switch checked={isVerbose} onChange={() => setVerbose(!isVerbose)} className="ml-1.5 text-xs text-muted">
              Verbose
            </Switch>
          </div>
          <div
            tabIndex={0}
            role="group"
            aria-label="Player"
            className="relative min-h-0 flex-1 -outline-offset-2 lg:overflow-y-auto"
          >
            <div className="mx-auto max-w-3xl space-y-4 p-4 md:p-6">
              <StepView step={step} />
              {!entry.decision.erased && <ReplayChecks decision={entry.decision} differences={differences} />}
              <EraseButton target={erasureTargetOf(entry.decision)} variant="secondary">
                Erase this decision
              </EraseButton>
              {isVerbose && (
                <VerboseView step={step} replay={replay} steps={entry.steps.slice(0, entry.steps.indexOf(step) + 1)} />
              )}
            </div>
          </div>
        </div>
        <div className="relative shrink-0 max-lg:border-t lg:w-88 lg:overflow-y-auto lg:border-r">
          <RunOutline decisions={decisions} current={step} replay={replay} onChoose={choose} />
        </div>
      </div>
    </>
  );
}
