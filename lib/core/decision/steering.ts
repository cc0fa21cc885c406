// What a person's pause or stop of a run, or of a whole agent or project, does to its calls. Neither lets through anything that would have been asked.
import type { Decider } from "@/lib/contract/decision";
import type { Steering } from "@/lib/contract/events/run-events";
import type { Directory } from "@/lib/core/directory";
import type { JudgeInput, Ruling } from "@/lib/core/policy/types";
import { asVoided } from "./as-voided";
import type { ApprovedDecision, Assessment, SettledDecision } from "./state";

export const PAUSE_RULES = ["run-paused", "agent-paused", "project-paused"];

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

/** The pauses and retirements of an agent's project and of the agent itself. */
export function holdsOn({ agents, projects }: Directory, agentId: string, project: string): Steering[] {
  const holds = { project: projects.get(project)?.hold, agent: agents.get(agentId)?.hold };
  return (["project", "agent"] as const).flatMap((of): Steering | [] => {
    const hold = holds[of];
    return hold ? { state: hold.state === "retired" ? "stopped" : "paused", of, by: hold.by } : [];
  });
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
    ? `${describeHold(steering)} This call then goes on by itself.`
    : `${steering.by} paused this run. This call goes on by itself when the run is resumed.`;
  return {
    verdict: { ...verdict, kind: "CONFIRM", rule: decider.id, organisation: undefined, message },
    gate: { message, requireExplicitYes: false, approvalsNeeded: 1, scopeKeys: [] },
    decidedBy: [decider],
  };
}

/** Whether it waits only because of a pause. A policy's rule may have the same id, but its gate has no `rules`. */
export function waitsOnlyForPause({ stage, rules }: Assessment): boolean {
  return stage?.kind === "gate" && PAUSE_RULES.includes(rules[0]?.id ?? "");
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

export function voidIfCutOff(state: ApprovedDecision, standing: Standing): SettledDecision {
  const note = whyCutOff(state, standing);
  return note === undefined ? state : asVoided(state, note);
}
