import { Pause, Play, Square } from "lucide-react";
import { useRef, type MouseEvent, type ReactNode } from "react";
import { useMe } from "@/components/api/me";
import { AgentText } from "@/components/decision/agent-text";
import { canAnswer } from "@/components/inbox/eligibility";
import { Button } from "@/components/ui/button";
import { Field } from "@/components/ui/field";
import { FormDialog } from "@/components/ui/form-dialog";
import { Textarea } from "@/components/ui/input";
import { Notice } from "@/components/ui/notice";
import { RelativeTime } from "@/components/ui/relative-time";
import { toastError } from "@/components/ui/toast";
import { LIMITS } from "@/lib/contract/limits";
import type { Run } from "@/lib/contract/runs";
import { type Order, useSteering } from "./queries";
import { RunName } from "./run-origin";
import { STATE_LOOKS } from "./run-state";

/** A page holds it, and not a row, so that a half-written note outlasts its run's place in a list. */
export function StopDialog({ run, onClose }: { run: Run; onClose: () => void }): ReactNode {
  const steering = useSteering(run);
  const mutate = (form: FormData): void =>
    steering.mutate({ verb: "stop", note: String(form.get("note")) }, { onSuccess: onClose });
  return (
    <FormDialog
      title="Stop this run"
      description="What it has waiting is denied, and so is every later call, until someone resumes it. A command that is already running is not interrupted."
      submitLabel="Stop the run"
      isDangerous
      change={{ ...steering, mutate }}
      onClose={onClose}
    >
      <p className="line-clamp-2 font-medium wrap-anywhere">
        <RunName run={run} />
      </p>
      <Field label="Note" hint={`${run.agent} reads this in each denial, so say why.`}>
        <Textarea name="note" maxLength={LIMITS.noteLength} />
      </Field>
    </FormDialog>
  );
}

/** Pause or resume, and stop. Someone who may not answer sees none. */
export function SteeringButtons({ run, onStop }: { run: Run; onStop: (run: Run) => void }): ReactNode {
  const steering = useSteering(run);
  const stateWhenPressed = useRef(run.state);
  if (!canAnswer(useMe())) return null;

  const { state } = run;
  const isHeld = state === "paused" || state === "stopped";
  function toggle({ detail: clicks }: MouseEvent): void {
    // The button turns into its opposite, under the second half of a double click or when someone else acts.
    const seen = clicks === 0 ? state : stateWhenPressed.current;
    if (clicks > 1 || steering.isPending) return;
    const order: Order = seen === "paused" || seen === "stopped" ? { verb: "resume", from: seen } : { verb: "pause" };
    steering.mutate(order, { onError: toastError });
  }
  return (
    <>
      <Button
        size="sm"
        className="w-20"
        aria-busy={steering.isPending}
        onPointerDown={() => (stateWhenPressed.current = state)}
        onClick={toggle}
      >
        {isHeld ? <Play /> : <Pause />}
        {isHeld ? "Resume" : "Pause"}
      </Button>
      <Button size="sm" disabled={state === "stopped"} onClick={() => onStop(run)}>
        <Square /> Stop
      </Button>
    </>
  );
}

/** Who paused or stopped a run, and what that means. */
export function SteeringNotice({
  run: { state, steered, lastActiveAt, latest },
  isBrief = false,
}: {
  run: Run;
  isBrief?: boolean;
}): ReactNode {
  if (!steered) return null;
  const { label, tone, icon } = STATE_LOOKS[state];
  const stopped =
    lastActiveAt > steered.at
      ? "It has tried again since, and was denied."
      : "Every call is denied until it is resumed.";
  const held = state === "paused" ? "Its calls wait until it is resumed." : stopped;
  return (
    <Notice tone={tone} icon={isBrief ? undefined : icon} className={isBrief ? "px-2 py-1.5 text-xs" : undefined}>
      <span className="font-medium">
        {label} by {steered.by} <RelativeTime at={steered.at} />.
      </span>{" "}
      {latest?.observed ? "It is only observed, so its calls run all the same." : held}
      {steered.note && (
        <q className={isBrief ? "block truncate" : "block whitespace-pre-wrap"}>
          <AgentText>{steered.note}</AgentText>
        </q>
      )}
    </Notice>
  );
}
