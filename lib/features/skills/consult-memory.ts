import type { DecisionRequest } from "@/lib/contract/request";
import type { AgentActor } from "@/lib/core/actor";
import type { QuestionContext } from "@/lib/core/questions/types";
import { asList, keyOf } from "@/lib/core/questions/values";
import { weightOf } from "@/lib/core/weight";
import type { App } from "@/lib/http/app";
import { runTask } from "@/lib/http/run-task";
import { LIGHT_BYTES } from "@/lib/http/turn";
import { agentIdsOf, UNOWNED } from "@/lib/features/agents/queries";
import type { Asker } from "@/lib/features/policy/consult-policy";
import { findConfirmedValues } from "./queries";
import { skillFor } from "./serving-skill";

/** What one person chose for their own agents orders nobody else's menus. */
async function historyOf(
  { store }: App,
  { project, owner }: AgentActor,
  skill: string,
  menuIds: string[],
): Promise<QuestionContext["history"]> {
  if (menuIds.length === 0) return [];
  const rows = await findConfirmedValues(store.reader, {
    project,
    skill,
    OR: [{ agentId: UNOWNED }, { agentId: { in: owner ? await agentIdsOf(store, { id: owner.id }) : [] } }],
    wasChosen: true,
    hasFailed: false,
    field: { in: menuIds.map((id) => JSON.stringify(id)) },
  });
  const counts = new Map<string, QuestionContext["history"][number]>();
  for (const row of rows) {
    for (const value of asList(JSON.parse(row.value))) {
      const key = row.field + keyOf(value);
      counts.set(key, { field: JSON.parse(row.field), value, count: (counts.get(key)?.count ?? 0) + 1 });
    }
  }
  return [...counts.values()];
}

async function carriedIn(
  { store }: App,
  agentId: string,
  runId: string,
  names: Set<string>,
): Promise<QuestionContext["carried"]> {
  const rows = await findConfirmedValues(store.reader, { agentId, runId });
  const takenBack = new Set<string>();
  const newest = new Map<string, QuestionContext["carried"][number]>();
  for (const { field, value, skill, decisionId, hasFailed } of rows) {
    // After a failure, an older value of that field is in doubt too.
    if (hasFailed) takenBack.add(field);
    const key = `${field}${skill}`;
    if (takenBack.has(field) || newest.has(key) || !names.has(JSON.parse(field))) continue;
    newest.set(key, { field: JSON.parse(field), value: JSON.parse(value), skill, decisionId });
  }
  return [...newest.values()];
}

async function retryOf({ store }: App, decisionId: string): Promise<QuestionContext["retry"]> {
  const earlier = await store.states.find(decisionId);
  if (!earlier) return null;
  const outcome = earlier.status === "approved" && !earlier.erasure ? earlier.outcome : null;
  const chosen = earlier.assessment.values.filter(({ source }) => source === "person" || source === "carried");
  return {
    decisionId,
    error: outcome?.status === "failed" ? outcome.detail || "The agent gave no detail." : null,
    parameters: Object.fromEntries(chosen.map(({ id, value }) => [id, value])),
  };
}

/** What `consultMemory` would bring in, which can be far more than the request itself. */
export async function weightOfMemory(app: App, asker: Asker, { skill, retryOf }: DecisionRequest): Promise<number> {
  if (retryOf !== undefined) return Infinity;
  // A name that is not known is refused later, and only if the request is no repeat.
  return skill === undefined ? 0 : weightOf(await skillFor(app, asker, skill).catch(() => null), LIGHT_BYTES);
}

/** Gathers what planning consults. It runs on every create, so a request with no questions costs no query. */
export async function consultMemory(app: App, asker: AgentActor, request: DecisionRequest): Promise<QuestionContext> {
  const skill = request.skill === undefined ? null : await skillFor(app, asker, request.skill);
  const schema = skill?.definition.schema ?? request.schema;
  const { runId } = request;
  const mayRemember = schema && (skill || runId !== undefined);
  const fields = mayRemember ? await runTask(app, { actor: asker, about: schema }, "listFields", schema) : null;
  return {
    skill,
    history: skill && fields ? await historyOf(app, asker, skill.name, fields.menuIds) : [],
    carried: fields && runId !== undefined ? await carriedIn(app, asker.id, runId, new Set(fields.names)) : [],
    retry: request.retryOf === undefined ? null : await retryOf(app, request.retryOf),
  };
}
