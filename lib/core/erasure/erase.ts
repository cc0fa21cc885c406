import type { EventData } from "@/lib/contract/events/catalogue";
import type { Author } from "@/lib/core/actor";
import { unlessEmpty } from "@/lib/core/decision/consulted";
import { runDigestOf } from "@/lib/core/decision/erased";
import type { EventOf } from "@/lib/core/decision/events";
import { mayHaveRun, listedStatusOf, type SettledDecision, wasAskedBack } from "@/lib/core/decision/state";
import { answersOf } from "@/lib/core/record/answers";
import type { History } from "@/lib/core/record/history";
import { kindsChangedBy } from "@/lib/core/run/steps";
import { dayBefore } from "@/lib/core/time";

type Remains = EventData<"decision.erased">;

export type Cause = { by: Author; reason: string } | { by: Author; afterDays: number };

/** A tool's name is the agent's own text, and stays only if it looks like nothing more than a name. */
const TOOL_NAME = /^[\w.:/-]{1,100}$/;

function useOf(state: SettledDecision): Partial<Remains> {
  const { edited, assessment, outcome } = state;
  return {
    hadTerms: edited || Object.keys(assessment.parameters).length > 0 || undefined,
    changed: unlessEmpty(kindsChangedBy(state)),
    claimedAt: state.status === "approved" ? state.claim?.at : undefined,
    outcome: outcome ? { status: outcome.status, at: outcome.at } : undefined,
  };
}

function versionsOf(events: History["events"]): Pick<Remains, "policyVersion" | "organisationVersion"> {
  const judged = events.findLast((event) => event.type === "decision.created" || event.type === "decision.assessed");
  const { policyVersion = 0, organisationVersion } = judged?.data.judgeContext ?? {};
  return { policyVersion, organisationVersion };
}

/** What an approval took of a budget is kept if it still counts, but not for whom: a digest would confirm a guess. */
function decidersOf({ status, settlement }: SettledDecision, at: string): Remains["decidedBy"] {
  const counts = status === "approved" && settlement.at > dayBefore(at);
  return settlement.decidedBy.map(({ charge, ...decider }) =>
    counts && charge ? { ...decider, charge: { amount: charge.amount, shape: charge.shape } } : decider,
  );
}

/** The event that takes the place of a settled decision's content. `grantSeqs` are the events of its grants. */
export function erase(
  history: History & { state: SettledDecision },
  { by, ...cause }: Cause,
  at: string,
  grantSeqs: number[] = [],
): EventOf<"decision.erased"> {
  const { state, events } = history;
  const answers = answersOf(history);
  const { request, settlement, status } = state;
  const { kind, rule, organisation, effects, risk } = state.assessment.verdict;
  const tool = request.action?.tool;
  const data: Remains = {
    ...cause,
    erases: events.map(({ seq }) => seq),
    erasesGrants: grantSeqs.length > 0 ? grantSeqs : undefined,
    createdAt: state.createdAt,
    expiresAt: state.expiresAt,
    agent: state.agent,
    project: state.project,
    batchId: state.batchId ?? undefined,
    parentId: request.parentId,
    retryOf: request.retryOf,
    run: request.runId && runDigestOf(request.runId),
    tool: tool !== undefined && TOOL_NAME.test(tool) ? tool : undefined,
    skill: request.skill,
    mode: state.mode,
    verdict: { kind, rule, organisation, effects, risk },
    ...versionsOf(events),
    version: state.version,
    status,
    askedBack: wasAskedBack(state) || undefined,
    settledAt: settlement.at,
    settledBy: state.steps.find(({ type }) => type === `decision.${listedStatusOf(state)}`)?.by ?? "",
    decidedBy: decidersOf(state, at),
    answers: answers.length > 0 ? answers : undefined,
    ...(mayHaveRun(state) && useOf(state)),
  };
  return { type: "decision.erased", at, by, data };
}
