import type { Decision } from "@/lib/contract/decision";
import type { Person } from "@/lib/core/actor";
import type { DecisionState } from "@/lib/core/decision/state";
import { mayAnswer } from "@/lib/core/decision/visibility";
import { questionsSharedBy } from "@/lib/core/plan/stage";
import { stepsOf } from "@/lib/features/decisions/plans/load-plan";
import { commonQuestions } from "@/lib/core/questions/common-questions";
import { findIds, findOrigin } from "@/lib/features/decisions/queries";
import { shorten } from "@/lib/core/shorten";
import type { App } from "@/lib/http/app";
import { showTo } from "@/lib/features/decisions/load-decision";
import { pickFromDecisions } from "@/lib/record/state-groups";

const LONGEST_LABEL = 80;

/** The other items of a decision's batch that are asking some of the very same questions now, and that this person may answer. */
export async function siblingsOf(
  app: App,
  person: Person,
  asking: DecisionState,
): Promise<{ state: DecisionState; questionIds: string[] }[]> {
  const { id, batchId, assessment, step } = asking;
  if (batchId === null || assessment.stage?.kind !== "questions") return [];
  if (step) {
    const steps = await stepsOf(app, batchId);
    const shared = questionsSharedBy(asking, steps);
    const idsTakenBy = (state: DecisionState): string[] =>
      shared.flatMap(({ question, takers }) => (takers.some((taker) => taker.state === state) ? question.id : []));
    return steps
      .map((state) => ({ state, questionIds: idsTakenBy(state) }))
      .filter(({ state, questionIds }) => questionIds.length > 0 && mayAnswer(person, state));
  }
  return pickFromDecisions(app.store.reader, { batchId, status: "pending", id: { not: id } }, (state) => {
    const questionIds = commonQuestions(assessment.stage, state.assessment.stage).map((question) => question.id);
    return questionIds.length > 0 && mayAnswer(person, state) ? { state, questionIds } : undefined;
  });
}

/** A decision for the person who may answer it, with all else that their answer would settle. */
export async function showWithSiblings(app: App, person: Person, state: DecisionState): Promise<Decision> {
  const decision = showTo(app, person, state);
  if (decision.batchId === null || decision.stage?.kind !== "questions") return decision;
  const siblings = await siblingsOf(app, person, state);
  const sharedWith = siblings.map(({ state: { id, title, assessment }, questionIds }) => ({
    id,
    title,
    questionIds,
    values: assessment.values.map(({ title, label }) => ({ title, label: shorten(label, LONGEST_LABEL) })),
  }));
  return { ...decision, stage: { ...decision.stage, sharedWith } };
}

/** The ids of the pending items of a decision's batch, without some. Undefined for a decision in no batch. */
export async function siblingsApartFrom({ store }: App, id: string, ids: string[]): Promise<string[] | undefined> {
  const batchId = (await findOrigin(store.reader, id))?.batchId;
  if (!batchId) return undefined;
  const rows = await findIds(store.reader, { batchId, status: "pending", id: { notIn: ids } });
  return rows.map((row) => row.id);
}
