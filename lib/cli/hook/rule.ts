import { factSourceFor } from "@/lib/cli/facts/fact-source";
import type { Decision } from "@/lib/contract/decision";
import type { DecisionRequest } from "@/lib/contract/request";
import { isSettledByRules, claimFresh, type AskOptions, type Client } from "@/lib/sdk/client";
import { describeDecision, remarkOn, SaysoError } from "@/lib/sdk/errors";
import { maskRepeats } from "@/lib/sdk/secrets";
import type { AfterEvent, BeforeEvent, Dialect, HookEvent, HookRuling, ToolCall } from "./dialect";
import { findApproval, isExactly, resembles } from "./find-approval";

export interface HookContext {
  client: Client;
  dialect: Dialect;
  timeoutSeconds: number;
  keepLocalPrompts: boolean;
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

async function ruleBefore(event: BeforeEvent, context: HookContext): Promise<HookRuling> {
  const { client, dialect, timeoutSeconds, keepLocalPrompts } = context;
  const { call, conversation, ignoresEdits } = event;
  const { session, id, ...action } = call;
  const request: DecisionRequest = {
    ...(conversation?.request ?? { action, editable: !ignoresEdits }),
    runId: session,
    metadata: { callId: id ?? null },
    timeoutSeconds,
  };

  const waiting = { ...context.waiting, facts: factSourceFor(request) };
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
async function rulePrompt(call: ToolCall, client: Client): Promise<HookRuling> {
  const decision = await findApproval(call, client, isExactly);
  return decision?.claimedAt && !isSettledByRules(decision)
    ? { kind: "pass", sparesPrompt: true, reason: describeDecision(decision) }
    : { kind: "silent" };
}

async function reportRun({ call, outcome, wrapperId }: AfterEvent, client: Client): Promise<HookRuling> {
  if (!outcome) return { kind: "silent" };
  const report = async (about: ToolCall): Promise<Decision | undefined> => {
    const decision = await findApproval(about, client, resembles);
    const detail = outcome.detail && maskRepeats(outcome.detail, decision?.action?.input, about.input);
    if (decision) await client.report(decision.id, { ...outcome, detail });
    return decision;
  };
  const [decision] = await Promise.all([report(call), wrapperId && report({ ...call, id: wrapperId })]);
  return { kind: "silent", remark: decision && remarkOn(decision) };
}
