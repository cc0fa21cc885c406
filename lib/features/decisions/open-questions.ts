import { LIMITS } from "@/lib/contract/limits";
import type { DecisionRequest } from "@/lib/contract/request";
import { canAnswerIn } from "@/lib/contract/team";
import type { AgentActor } from "@/lib/core/actor";
import { asQuestioned, type QuestionedTry, usesSameMeans } from "@/lib/core/ask-back/next-try";
import { secondsAfter } from "@/lib/core/time";
import { listMembers } from "@/lib/features/people/members";
import { eachState } from "@/lib/record/state-groups";
import type { Store } from "@/lib/record/store";

const ASKING = ["decision.asked_back", "decision.erased"] as const;
/** Each way in which a person can settle a try. */
const ASKING_OR_ANSWERING = [
  ...ASKING,
  "gate.signed",
  "stage.answered",
  "decision.denied",
  "dependencies.approved",
] as const;

/** One list for the whole server, so that an agent whom nobody has asked anything costs no query. */
async function recentlyQuestioned(store: Store, agentId: string): Promise<{ id: string }[]> {
  const since = (): string => secondsAfter(new Date().toISOString(), -LIMITS.sameTrySeconds);
  const rows = await store.cache.get("questioned", ASKING, () =>
    store.reader.decision.findMany({
      where: { status: "asked_back", settledAt: { gt: since() }, erasedAt: null },
      select: { id: true, agentId: true, settledAt: true },
      orderBy: { seq: "asc" },
    }),
  );
  // The list is kept until the next question, which may be weeks away.
  const cutoff = rows.length > 0 ? since() : "";
  return rows.filter((row) => row.agentId === agentId && (row.settledAt ?? "") > cutoff);
}

/** A question stays open until a person has settled a next try. One that expires or is withdrawn does not close it. */
async function openQuestionsOf(store: Store, agentId: string): Promise<QuestionedTry[]> {
  const rows = await recentlyQuestioned(store, agentId);
  if (rows.length === 0) return [];
  return store.cache.get(`questioned:${agentId}:${rows.at(-1)?.id}`, ASKING_OR_ANSWERING, async () => {
    const open: QuestionedTry[] = [];
    const isClosed = (retryOf: string): Promise<unknown> =>
      store.reader.decision.findFirst({ where: { retryOf, decidedBy: "person" }, select: { id: true } });
    for await (const state of eachState(store.reader, rows)) {
      const asked = asQuestioned(state);
      if (asked && !(await isClosed(state.id))) open.push(asked);
    }
    return open;
  });
}

/** An owned agent's card goes to its owner alone, though an admin may answer it. */
async function withAsker(store: Store, { owner, project }: AgentActor, asked: QuestionedTry): Promise<QuestionedTry> {
  if (!owner || owner.id === asked.by.id) return asked;
  const asker = (await listMembers(store)).find(({ id }) => id === asked.by.id);
  return asker?.role === "admin" && canAnswerIn(asker, project) ? { ...asked, alsoAsk: asker.email } : asked;
}

/** The questions that a request may be the answer to. */
export async function consultQuestions(
  store: Store,
  agent: AgentActor,
  request: DecisionRequest,
): Promise<QuestionedTry[]> {
  const earlier = request.retryOf === undefined ? null : await store.states.find(request.retryOf);
  const named = earlier && asQuestioned(earlier);
  if (named) return [await withAsker(store, agent, named)];
  const open = await openQuestionsOf(store, agent.id);
  const alike = open.filter((asked) => usesSameMeans(asked.request, request));
  return Promise.all(alike.map((asked) => withAsker(store, agent, asked)));
}
