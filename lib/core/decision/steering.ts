// What a person's pause or stop of a run, or of a whole agent or project, does to its calls. Neither lets through anything that would have been asked.
import type { Decider, Decision } from "@/lib/contract/decision";
import type { Steering } from "@/lib/contract/events/run-events";
import type { JudgeInput, Ruling } from "@/lib/core/policy/types";
import type { ApprovedDecision, Assessment, SettledDecision } from "./state";

export const PAUSE_RULES = ["run-paused", "agent-paused", "project-paused"];
const GOES_ON = "This call then goes on by itself.";

function deciderOf({ state, of }: Steering): Decider {
  const [subject, word] = [of ?? "run", state === "paused" ? "Paused" : of ? "Retired" : "Stopped"];
  return { kind: "rule", id: `${subject}-${word.toLowerCase()}`, name: `${word} ${subject}` };
}

/** How a run stands now. */
export interface Standing {
  steering?: Steering;
  /** When it was last stopped, even if that has been lifted. */
  stoppedAt?: string;
}

/** Why nothing of a paused or retired agent or project goes through. */
export function describeHold({ state, of, by }: Steering): string {
  return state === "paused"
    ? `${by} paused this ${of}. Nothing goes through until someone resumes it on Sayso's Agents page.`
    : `${by} retired this ${of}.`;
}

function describeStop(steering: Steering): string {
  if (steering.of) return describeHold(steering);
  const { by, note } = steering;
  const stop = `${by} stopped this run. Every call is denied until someone resumes it on Sayso's Runs page.`;
  return note === undefined ? stop : `${note}\n\n${stop}`;
}

/** The judge's ruling, as it stands in a run that may be paused or stopped. */
export function underSteering(ruling: Ruling, { context: { steering }, gateQuestion }: JudgeInput): Ruling {
  if (!steering) return ruling;
  const { verdict } = ruling;
  const decider = deciderOf(steering);
  if (steering.state === "stopped") {
    const message = describeStop(steering);
    return {
      verdict: { ...verdict, kind: "DENY", rule: decider.id, organisation: undefined, message },
      gate: null,
      decidedBy: [decider],
    };
  }
  // Any other call waits for a person as it is, or is denied.
  if (verdict.kind !== "EXEC_AUTO" || gateQuestion !== null) return ruling;
  const message = steering.of
    ? `${describeHold(steering)} ${GOES_ON}`
    : `${steering.by} paused this run. This call goes on by itself when the run is resumed.`;
  return {
    verdict: { ...verdict, kind: "CONFIRM", rule: decider.id, organisation: undefined, message },
    gate: { message, requireExplicitYes: false, approvalsNeeded: 1, scopeKeys: [] },
    decidedBy: [decider],
  };
}

/** Whether it waits only because of a pause. A policy's rule may have the same id, but its gate has no `rules`. */
export function isHeld({ stage, rules }: Assessment): boolean {
  return stage?.kind === "gate" && PAUSE_RULES.includes(rules[0]?.id ?? "");
}

/** Whether it was held by its agent's or project's pause, which no yes lifts. A policy's rule may have the same id. */
export function awaitsResuming({ rule, message }: Decision["verdict"]): boolean {
  return PAUSE_RULES.includes(rule) && message.endsWith(GOES_ON);
}

/** Why an unused approval no longer counts, if it does not. Lifting a stop does not bring back what it cut off. */
export function whyCutOff(
  { settlement }: ApprovedDecision,
  { steering, stoppedAt }: Standing = {},
): string | undefined {
  if (steering?.state === "stopped" || steering?.of) return describeStop(steering);
  const predatesStop = stoppedAt !== undefined && settlement.at <= stoppedAt;
  return predatesStop
    ? "This run was stopped after this was approved, or its agent was retired. Ask again."
    : undefined;
}

/** A client may act on the word `approved` and never claim, so it is not told that word. This is never stored. */
export function voidIfCutOff(state: ApprovedDecision, standing: Standing): SettledDecision {
  const { settlement, claim, outcome, ...lasting } = state;
  const note = claim || outcome ? undefined : whyCutOff(state, standing);
  if (note === undefined) return state;
  return { ...lasting, status: "cancelled", settlement: { at: settlement.at, decidedBy: [], note, summary: note } };
}
