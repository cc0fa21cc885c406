import type { EventData } from "@/lib/contract/events/catalogue";
import { digest } from "@/lib/core/record/chain";
import { asVoided } from "./as-voided";
import type { EventOf } from "./events";
import { type ApprovedDecision, endsObserved, type SettledDecision } from "./state";
import { type Step, withStep } from "./steps";

type Remains = EventData<"decision.erased">;

const ASK_AGAIN = "This was erased, together with the values or the edit that it was approved with. Ask again.";

/** An agent can put anything in a runId, so an erased decision keeps only this. */
export function runDigestOf(runId: string): string {
  return `erased:${digest({ runId }).slice(0, 24)}`;
}

function titleOf({ skill, tool }: Remains): string {
  if (skill !== undefined) return `Erased use of ${skill}`;
  return tool === undefined ? "Erased request" : `Erased call to ${tool}`;
}

function stepsOf(remains: Remains): Step[] {
  const { agent, createdAt, status, settledAt, settledBy, claimedAt, outcome } = remains;
  const by = agent.name;
  const note = status === "cancelled" && settledBy !== by ? "the reason was erased" : undefined;
  const steps: Step[] = [
    { at: createdAt, by, type: "decision.created", title: titleOf(remains) },
    {
      at: settledAt,
      by: settledBy,
      type: remains.askedBack ? "decision.asked_back" : `decision.${status}`,
      note,
      ...(endsObserved(status, remains) && { observed: {} }),
    },
  ];
  if (claimedAt) steps.push({ at: claimedAt, by, type: "decision.claimed" });
  if (outcome) steps.push({ ...outcome, by, type: "outcome.reported" });
  return steps;
}

/** It follows from this one event, since the data of all before it is gone. */
export function erasedState(id: string, event: EventOf<"decision.erased">): SettledDecision {
  const { at, by, data } = event;
  const { status, claimedAt, skill, parentId, retryOf } = data;
  const title = titleOf(data);
  const verdict = { ...data.verdict, message: "", findings: [], dimensions: {}, confidence: null };
  const remains = {
    id,
    title,
    createdAt: data.createdAt,
    expiresAt: data.expiresAt,
    agent: data.agent,
    project: data.project,
    batchId: data.batchId ?? null,
    mode: data.mode,
    request: { skill, parentId, retryOf },
    run: null,
    contextSeq: undefined,
    edited: false,
    seal: null,
    fingerprint: "",
    reading: { parts: [] },
    questionContext: { skill: null, history: [], carried: [], retry: null },
    threshold: 0,
    version: data.version,
    assessment: { verdict, stage: null, values: [], parameters: {}, rules: [] },
    answered: [],
    notes: [],
    notTakenBack: [],
    escalatedTo: [],
    steps: withStep(stepsOf(data), event),
    eventCount: data.erases.length + 1,
    settlement: {
      at: data.settledAt,
      decidedBy: data.decidedBy,
      summary: `${title}: ${data.askedBack ? "asked back" : status}.`,
      ...(data.askedBack && { question: null }),
    },
    erasure: {
      at,
      by: by.name,
      reason: data.reason,
      afterDays: data.afterDays,
      run: data.run,
      hadTerms: data.hadTerms,
      changed: data.changed,
    },
  };
  if (status !== "approved") return { ...remains, status, outcome: data.outcome };
  const claim = claimedAt === undefined ? null : { at: claimedAt, keyDigest: null };
  return { ...remains, status, claim, outcome: data.outcome ?? null };
}

/** Otherwise a client would act without the terms of the yes. */
export function voidIfTermsErased(state: ApprovedDecision): SettledDecision {
  return state.erasure?.hadTerms ? asVoided(state, ASK_AGAIN) : state;
}
