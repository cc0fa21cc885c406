// What a model is told of a decision, and of what to do next.
import type { Status } from "@/lib/contract/decision";
import { holdsMask } from "@/lib/contract/mask";
import type { AgentActor } from "@/lib/core/actor";
import { type DecisionState, wasSettledByPerson } from "@/lib/core/decision/state";
import { Refusal } from "@/lib/core/refusal";
import { claimDecision } from "@/lib/features/decisions/claim-decision";
import { show } from "@/lib/features/decisions/load-decision";
import type { App } from "@/lib/http/app";
import type { Standing } from "./schemas";

const NEXT: Record<Status, string> = {
  pending: "Do not go ahead yet. Call `wait` with this id, and do not ask again.",
  approved: "Go ahead, with exactly what was approved.",
  denied: "Do not do this, nor reach the same end another way. Follow the note, if there is one.",
  expired: "Nobody answered in time. Do not go ahead.",
  cancelled: "The request was withdrawn. Do not go ahead.",
};

const ANSWER_FIRST =
  "Do not go ahead. This is no final refusal: the person has a `question`. Send the request again, changed if the " +
  "question calls for that, with this id as `retryOf` and your answer as `explanation`.";
const USE_PARAMETERS = "Use `parameters`, not the values that you sent.";
const PUT_SECRETS_BACK = "Where one reads [masked], use the secret that you sent.";

const ALREADY_HANDED_OVER =
  "You have been given this approval before. It covers one use: go ahead only if you have not.";

/** The model acts on the word `approved`, so a person's yes is claimed as it is handed over. */
export async function handOver(
  app: App,
  agent: AgentActor,
  state: DecisionState,
  hangUp: AbortSignal,
): Promise<Standing> {
  const standing = standingOf(app, state);
  if (state.status !== "approved" || !wasSettledByPerson(state)) return standing;
  try {
    if (hangUp.aborted) throw new Refusal("conflict", "The call was cancelled before its answer was collected.");
    // A reply can be lost on its way, so the same yes may be collected again.
    await claimDecision(app, agent, state.id, { action: "as-asked", idempotencyKey: "mcp" });
    return state.claim ? { ...standing, next: withAdvice(ALREADY_HANDED_OVER, standing.parameters) } : standing;
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return { id: standing.id, url: standing.url, status: "cancelled", next: NEXT.cancelled, note: error.message };
  }
}

function withAdvice(next: string, parameters: unknown): string {
  if (parameters === undefined) return next;
  return [next, USE_PARAMETERS, ...(holdsMask(parameters) ? [PUT_SECRETS_BACK] : [])].join(" ");
}

function standingOf(app: App, state: DecisionState): Standing {
  const { id, status, url, result, values } = show(app, state);
  const { skill, schema, questions } = state.request;
  const settled = result?.parameters ?? undefined;
  const parameters = (skill ?? schema ?? state.request.values) ? settled : undefined;
  // Beside a schema that takes no other key, the answers are not among the parameters.
  const listed = values.filter((value) => questions?.some((question) => question.id === value.id));
  const answers = parameters && questions && Object.fromEntries(listed.map((value) => [value.id, value.value]));
  return {
    id,
    status,
    url,
    next: result?.question ? ANSWER_FIRST : withAdvice(NEXT[status], parameters),
    answers: parameters ? answers : settled,
    parameters,
    note: result?.note,
    question: result?.question ?? undefined,
    decidedBy: result?.decidedBy.map(({ name }) => name),
  };
}
