import { factSourceFor } from "@/lib/cli/facts/fact-source";
import type { Decision } from "@/lib/contract/decision";
import type { JsonObject } from "@/lib/contract/json";
import type { DecisionRequest } from "@/lib/contract/request";
import { isSettledByRules, claimFresh, type AskOptions, type Client } from "@/lib/sdk/client";
import { describeDecision, remarkOn, SaysoError } from "@/lib/sdk/errors";
import type { AfterEvent, BeforeEvent, Dialect, HookEvent, HookRuling, ToolCall } from "./dialect";
import { runContextOf } from "./run-context";

/** A prompt comes right after its call's approval, so only parallel calls can stand between the two. */
const CALLS_BEFORE_PROMPT = 25;

export interface HookContext {
  client: Client;
  dialect: Dialect;
  timeoutSeconds: number;
  keepLocalPrompts: boolean;
  sendsTask: boolean;
  /** The hook's input. */
  payload: JsonObject;
  waiting: AskOptions;
}

export async function rule(event: HookEvent, context: HookContext): Promise<HookRuling> {
  switch (event.kind) {
    case "before":
      return ruleBefore(event, context);
    case "prompt":
      return rulePrompt(event.call, context.client);
    case "after":
      return reportRun(event, context.client);
    case "ignored":
      return { kind: "silent" };
  }
}

/** What is asked about a call, and where the facts about it can be found. */
export function requestFor(
  { call, conversation, ignoresEdits }: BeforeEvent,
  {
    dialect,
    timeoutSeconds,
    payload,
    sendsTask,
  }: Pick<HookContext, "dialect" | "timeoutSeconds" | "payload" | "sendsTask">,
): { request: DecisionRequest; facts: AskOptions["facts"] } {
  const { session, id, ...action } = call;
  const { run, startFolder } = runContextOf(payload, call, dialect, sendsTask);
  const request: DecisionRequest = {
    ...(conversation?.request ?? { action, editable: !ignoresEdits }),
    runId: session,
    run,
    callId: id,
    timeoutSeconds,
  };
  return { request, facts: factSourceFor(request, startFolder) };
}

async function ruleBefore(event: BeforeEvent, context: HookContext): Promise<HookRuling> {
  const { client, dialect, keepLocalPrompts } = context;
  const { call, conversation } = event;
  const { request, facts } = requestFor(event, context);
  const waiting = { ...context.waiting, facts };
  const decision = await askUnlessAway(request, event, { ...context, waiting });
  if (decision instanceof SaysoError) return { kind: "ask-locally", reason: decision.message };
  const { input } = await claimFresh(client, decision, request.action, waiting);
  const pass = { kind: "pass", reason: `Sayso: ${describeDecision(decision)}`, remark: remarkOn(decision) } as const;
  if (conversation) {
    return { ...pass, sparesPrompt: true, input: conversation.answered(decision.result?.parameters ?? {}) };
  }
  const sparesPrompt = event.onlyPrompts === true && !(keepLocalPrompts && isSettledByRules(decision));
  if (!decision.edited) return { ...pass, sparesPrompt };

  const obstacle = dialect.obstacleTo?.(input, call);
  if (obstacle) {
    const detail = `Not run: the edit ${obstacle}, which this client cannot do.`;
    await client.report(decision.id, { status: "failed", detail });
    throw new Error(`${detail} Call the tool again with: ${JSON.stringify(input)}`);
  }
  return { ...pass, sparesPrompt, input };
}

/** Once a call has a card, only that card can settle it: the policy may want other people than the one at the terminal. */
async function askUnlessAway(
  request: DecisionRequest,
  event: BeforeEvent,
  { client, waiting }: HookContext,
): Promise<Decision | SaysoError> {
  let hasCard = false;
  const onPending: AskOptions["onPending"] = (decision) => {
    hasCard = true;
    waiting.onPending?.(decision);
  };
  try {
    return await client.ask(request, { ...waiting, onPending });
  } catch (error) {
    if (event.onlyPrompts && !hasCard && error instanceof SaysoError && error.code === "unreachable") return error;
    throw error;
  }
}

/** The user's own rules want a person to see this call. A person's claimed approval gives them that; "routine" does not. */
async function rulePrompt({ session, tool, input, cwd }: ToolCall, client: Client): Promise<HookRuling> {
  if (!session) return { kind: "silent" };
  const { isDeepStrictEqual } = process.getBuiltinModule("util");
  const { items } = await client.list({ runId: session, limit: CALLS_BEFORE_PROMPT });
  // Only the newest match counts. One with a masked secret never matches, since it could be another call's.
  const decision = items.find(({ action }) =>
    isDeepStrictEqual([action?.tool, action?.input, action?.cwd], [tool, input, cwd]),
  );
  return decision?.claimedAt && !decision.outcome && !isSettledByRules(decision)
    ? { kind: "pass", sparesPrompt: true, reason: describeDecision(decision) }
    : { kind: "silent" };
}

export async function reportRun({ call, outcome, wrapperId }: AfterEvent, client: Client): Promise<HookRuling> {
  const { session: runId, id, ...action } = call;
  if (!outcome || !runId) return { kind: "silent" };
  // An input can be large, so it travels again only to find the call, or to have its secrets masked in the detail.
  const report = (callId: string | undefined): Promise<Decision | undefined> =>
    client.reportCall({ ...outcome, runId, callId, action: callId && !outcome.detail ? undefined : action });
  const [decision] = await Promise.all([report(id), wrapperId && report(wrapperId)]);
  return { kind: "silent", remark: decision && remarkOn(decision) };
}
