import { goBackInPlan } from "@/lib/features/decisions/plans/roll-back";
import { endpoint } from "@/lib/http/endpoint";
import * as declared from "@/lib/contract/endpoints/batches";
import { createBatch } from "./create-batch";
import { answerPlan, denyPlan } from "@/lib/features/decisions/plans/answer-plan";
import { readPlan } from "@/lib/features/decisions/plans/load-plan";
import { show } from "@/lib/features/decisions/load-decision";

const create = endpoint(declared.createBatch, async ({ app, actor, body, idempotencyKey, http, turn }) => {
  await turn.takeHeavy();
  const { id, states, isNew } = await createBatch(app, actor, body, idempotencyKey);
  if (!isNew) http.status(200);
  return { id, decisions: states.map((state) => show(app, state)) };
});

const read = endpoint(declared.readPlan, async ({ app, actor, params, turn }) => {
  await turn.takeHeavy();
  return readPlan(app, actor, params.id);
});

const answer = endpoint(declared.answerPlan, async ({ app, actor, params, body, turn }) => {
  await turn.takeHeavy();
  await answerPlan(app, actor, params.id, body);
  return readPlan(app, actor, params.id);
});

const back = endpoint(declared.goBackInPlan, async ({ app, actor, params, body, turn }) => {
  await turn.takeHeavy();
  await goBackInPlan(app, actor, params.id, body.version);
  return readPlan(app, actor, params.id);
});

const deny = endpoint(declared.denyPlan, async ({ app, actor, params, body, turn }) => {
  await turn.takeHeavy();
  await denyPlan(app, actor, params.id, body.note);
  return readPlan(app, actor, params.id);
});

export const batchEndpoints = [create, read, answer, back, deny];
