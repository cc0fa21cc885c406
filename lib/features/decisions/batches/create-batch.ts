import { setImmediate } from "node:timers/promises";
import { type BatchRequest, type StepLinks, stepLinksSchema } from "@/lib/contract/batch";
import { isJsonObject, type JsonObject } from "@/lib/contract/json";
import { LIMITS, MIB } from "@/lib/contract/limits";
import { type DecisionRequest, decisionRequestSchema } from "@/lib/contract/request";
import type { AgentActor } from "@/lib/core/actor";
import type { CreateCommand } from "@/lib/core/decision/create";
import { refuseTokens } from "@/lib/core/decision/secret-values";
import type { DecisionState } from "@/lib/core/decision/state";
import { checkLinks } from "@/lib/core/plan/graph";
import { Refusal } from "@/lib/core/refusal";
import { validate } from "@/lib/core/validate";
import { decideCreate, gatherForCreate } from "@/lib/features/decisions/create-decision";
import { findRepeat, idempotencyOf, storedIdempotency } from "@/lib/features/decisions/idempotency";
import { asSteps, usesSameAs, withSharedParameters } from "@/lib/features/decisions/plans/as-steps";
import { followPlans } from "@/lib/features/decisions/plans/follow-plans";
import { waitersOf } from "@/lib/features/decisions/waiters";
import { weightOf } from "@/lib/core/weight";
import { withUsesOf } from "@/lib/features/policy/rule-uses";
import type { App } from "@/lib/http/app";
import { asHandedTo } from "@/lib/features/decisions/as-handed-to";
import { commitChange } from "@/lib/features/decisions/commit";
import type { DecisionChange } from "@/lib/record/decisions";
import { pickFromDecisions } from "@/lib/record/state-groups";
import { newId } from "@/lib/record/ids";
import { retryOnConflict } from "@/lib/record/store";

interface CreatedBatch {
  id: string;
  states: DecisionState[];
  isNew: boolean;
}

function layOver(shared: JsonObject, item: JsonObject): JsonObject {
  const given = Object.fromEntries(Object.entries(item).filter(([, value]) => value !== null));
  const both = isJsonObject(shared.values) && isJsonObject(item.values);
  return {
    ...shared,
    ...given,
    ...(both && { values: { ...(shared.values as JsonObject), ...(item.values as JsonObject) } }),
  };
}

function refusalOfItem({ code, message, hints }: Refusal, at: number): Refusal {
  const errors = hints.errors?.map((error) => ({ ...error, path: `items.${at}.${error.path}` }));
  return new Refusal(code, `items.${at}: ${message}`, { ...hints, errors });
}

/** A small body can ask for a very large commit, which would keep every other write waiting. */
function requireRoom(items: number, weight: number): void {
  if (items === 1 || weight <= LIMITS.batchBytes) return;
  const cause = `With \`shared\` and the menus in every item, this is over the limit of ${LIMITS.batchBytes / MIB} MiB.`;
  throw new Refusal("too_large", `${cause} Send smaller batches.`);
}

/** Other requests get their turn between items, and a refusal says which item it is about. */
async function mapItems<Item, Result>(
  items: Item[],
  work: (item: Item) => Result | Promise<Result>,
): Promise<Result[]> {
  const results: Result[] = [];
  for (const [at, item] of items.entries()) {
    try {
      results.push(await work(item));
    } catch (error) {
      throw error instanceof Refusal && error.code !== "too_large" ? refusalOfItem(error, at) : error;
    }
    await setImmediate();
  }
  return results;
}

function readItem({ key, dependsOn, ...request }: JsonObject): { links: StepLinks; request: DecisionRequest } {
  const links = validate(stepLinksSchema, { key: key ?? null, dependsOn: dependsOn ?? null });
  if (links.key !== undefined) refuseTokens({ key: links.key });
  return { links, request: validate(decisionRequestSchema, request) };
}

async function decideItems(app: App, agent: AgentActor, commands: CreateCommand[]): Promise<DecisionChange[]> {
  const changes: DecisionChange[] = [];
  let weight = 0;
  await mapItems(commands, async (command) => {
    changes.push(
      await decideCreate(app, agent, { ...command, judgeContext: withUsesOf(changes, command.judgeContext) }),
    );
    requireRoom(commands.length, (weight += weightOf(changes.at(-1)?.events)));
  });
  return changes;
}

async function draftItems(
  app: App,
  agent: AgentActor,
  { shared = {}, items }: BatchRequest,
  id: string,
): Promise<DecisionChange[]> {
  const read = await mapItems(items, (item) => readItem(layOver(shared, item)));
  const links = read.map((item) => item.links);
  checkLinks(links);
  const commands = await mapItems(read, ({ request }) => gatherForCreate(app, agent, request, { batchId: id }));
  const shares = commands.some(usesSameAs);
  if (!shares && !links.some(({ key, dependsOn }) => key ?? dependsOn)) return decideItems(app, agent, commands);

  const steps = asSteps(commands, links);
  let changes = await decideItems(app, agent, steps);
  if (shares) {
    const alone = changes.map(({ state }) => state);
    changes = await decideItems(app, agent, await withSharedParameters(app, agent, steps, alone));
  }
  return followPlans(app, changes, async () => []);
}

async function loadBatch(app: App, agent: AgentActor, id: string): Promise<CreatedBatch> {
  const stored = await pickFromDecisions(app.store.reader, { agentId: agent.id, batchId: id }, (state) => state);
  return { id, states: await Promise.all(stored.map((state) => asHandedTo(app, agent, state))), isNew: false };
}

/** Creates every item or none. The first decision holds the batch's idempotency key. */
export function createBatch(
  app: App,
  agent: AgentActor,
  request: BatchRequest,
  idempotencyKey?: string,
): Promise<CreatedBatch> {
  requireRoom(request.items.length, weightOf(request.shared) * request.items.length);
  const idempotency = idempotencyOf(idempotencyKey, request);
  return retryOnConflict(app.store, async () => {
    const repeat = idempotency && (await findRepeat(app, agent.id, idempotency));
    if (repeat?.batchId) return loadBatch(app, agent, repeat.batchId);

    const id = newId("bat");
    const changes = await draftItems(app, agent, request, id);
    await app.store.write(async (commit) => {
      for (const [at, change] of changes.entries())
        await commitChange(app, commit, change, at === 0 ? storedIdempotency(app, idempotency, changes) : undefined);
    });
    const states = changes.map(({ state }) => state);
    for (const state of states) if (state.status === "pending") waitersOf(app).noteAgentWaiting(state.id);
    return { id, states, isNew: true };
  });
}
