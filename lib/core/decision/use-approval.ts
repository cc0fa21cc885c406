import type { OutcomeReport } from "@/lib/contract/commands";
import type { Facts } from "@/lib/contract/facts";
import { LIMITS } from "@/lib/contract/limits";
import type { Action } from "@/lib/contract/request";
import type { Author } from "@/lib/core/actor";
import { sha256 } from "@/lib/core/record/chain";
import { Refusal, refuseField } from "@/lib/core/refusal";
import { maskRepeats } from "@/lib/core/secrets/sent";
import { secondsAfter } from "@/lib/core/time";
import { isSealedAction } from "./completion";
import type { DecisionEvent } from "./events";
import { requireSameFacts } from "./facts";
import type { ReadingInput } from "./intake";
import { cleanNote } from "./notes";
import { whyNoLongerApproved } from "./policy-in-force";
import { MAY_HAVE_BEEN_USED, predatesRestore } from "./restored";
import type { ApprovedDecision, ObservedDecision } from "./state";
import { type Standing, whyCutOff } from "./steering";

export interface ClaimCommand extends ReadingInput {
  type: "claim";
  /** The secret that the action was sealed with. */
  sealKey: string;
  by: Author;
  /** `as-asked` is for the MCP endpoint, which claims on behalf of a model and is not sent the action again. */
  action?: Action | "as-asked";
  idempotencyKey: string | null;
  /** The email of each person, by id. */
  emails: Map<string, string>;
  /** The ids of the people who are deactivated. */
  deactivated?: string[];
  /** When the database was last restored from a backup. */
  restoredAt?: string;
  /** Of its run. */
  standing?: Standing;
  /** Its run may have changed a file that it was judged by. */
  filesHaveChanged?: boolean;
  facts?: Facts;
  /** It may take up a claim that was suspended. */
  resume?: boolean;
}

export interface SuspendCommand {
  type: "suspend";
  by: Author;
  /** That of the claim, which only whoever is running the action has. */
  idempotencyKey: string | null;
}

export interface OutcomeCommand {
  type: "report-outcome";
  by: Author;
  report: OutcomeReport;
  /** As it ran, with its secrets, which the detail may repeat. */
  action?: Action;
}

function requireSameAction(state: ApprovedDecision, { action, sealKey }: ClaimCommand): void {
  const { seal, edited } = state;
  if (action === "as-asked") return;
  if (seal && !action)
    throw refuseField("invalid_request", "action", "Required: send the action that you are about to run.");
  if (action && !isSealedAction(state, action, sealKey)) {
    const advice = edited
      ? "It was edited: claim it with result.input."
      : "Its tool, input, server and cwd must be the same.";
    const otherCause = seal?.keyed ? " If the server's secret has been changed since, ask again." : "";
    throw new Refusal("action_mismatch", `This is not the action that was approved. ${advice}${otherCause}`);
  }
}

/** Whether this claim has been made already. It throws if the approval was used otherwise, and cannot be taken up. */
function isRepeat(state: ApprovedDecision, { resume, restoredAt }: ClaimCommand, keyDigest: string | null): boolean {
  const { claim: held, outcome } = state;
  // Routine work runs with no claim, so its outcome is the only sign of its use.
  const use = held ?? outcome;
  if (!use) return false;
  const isOwn = keyDigest !== null && keyDigest === held?.keyDigest;
  if (held?.isSuspended && !outcome) {
    if (resume && !isOwn) return false;
    // Under the old key, a late copy of the claim would take it up, and one of the suspension would free it while it runs.
    throw new Refusal("already_claimed", "This claim is suspended. Send resume, under a new Idempotency-Key.");
  }
  if (isOwn && !held?.isSuspended && !predatesRestore(state.settlement, restoredAt)) return true;
  throw new Refusal("already_claimed", `This approval was already used by ${state.agent.name} at ${use.at}.`);
}

export function claim(state: ApprovedDecision, command: ClaimCommand, at: string): DecisionEvent[] {
  const { by, emails } = command;
  // The key is the agent's own text, and only needs to be recognised again.
  const keyDigest = command.idempotencyKey && sha256(command.idempotencyKey);
  const approval = state.settlement;
  // Nothing is left to compare the action with.
  if (state.erasure && !state.claim) throw new Refusal("not_approved", "This approval was erased. Ask again.");
  if (!state.erasure) requireSameAction(state, command);
  if (isRepeat(state, command, keyDigest)) return [];
  if (predatesRestore(approval, command.restoredAt)) throw new Refusal("not_approved", MAY_HAVE_BEEN_USED);
  const cutOff = whyCutOff(state, command.standing);
  if (cutOff) throw new Refusal("not_approved", cutOff);
  if (at >= secondsAfter(approval.at, LIMITS.claimSeconds)) {
    throw new Refusal(
      "expired",
      `An approval must be claimed within a day, and this one dates from ${approval.at}. Ask again.`,
    );
  }
  if (command.filesHaveChanged)
    throw new Refusal("not_approved", "A file that this was judged by may have changed since. Ask again.");
  const objection = whyNoLongerApproved(state, command, emails);
  if (objection) throw new Refusal("not_approved", objection);
  // An account is also deactivated because it was stolen.
  const leaver = approval.decidedBy.find(({ kind, id }) => kind === "person" && command.deactivated?.includes(id));
  if (leaver)
    throw new Refusal("not_approved", `${leaver.name}, who approved this, has since been deactivated. Ask again.`);
  requireSameFacts(state.reading, command.facts);
  return [{ type: "decision.claimed", at, by, data: { keyDigest } }];
}

export function suspend(state: ApprovedDecision, { by, idempotencyKey }: SuspendCommand, at: string): DecisionEvent[] {
  if (state.outcome || state.erasure) throw new Refusal("conflict", "This action has ended, or was erased.");
  if (!idempotencyKey || state.claim?.keyDigest !== sha256(idempotencyKey))
    throw new Refusal("conflict", "Only the claim that stands can be suspended. Send its Idempotency-Key.");
  return state.claim.isSuspended ? [] : [{ type: "decision.suspended", at, by, data: {} }];
}

export function reportOutcome(
  state: ApprovedDecision | ObservedDecision,
  command: OutcomeCommand,
  at: string,
): DecisionEvent[] {
  const { by, report, action } = command;
  if (state.outcome?.status === report.status) return [];
  if (state.outcome)
    throw new Refusal("conflict", `It was already reported at ${state.outcome.at} that this ${state.outcome.status}.`);
  if (state.erasure) throw new Refusal("conflict", "This decision was erased, and takes no report.");
  const { status, detail } = report;
  const told = detail && action ? maskRepeats(detail, state.request.action?.input, action.input) : detail;
  const ending = status === "succeeded" ? report.ending : undefined;
  return [{ type: "outcome.reported", at, by, data: { status, ending, detail: cleanNote(told) } }];
}
