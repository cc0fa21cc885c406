import type { Decision } from "@/lib/contract/decision";
import type { DecisionRequest } from "@/lib/contract/request";
import { isRoutine, redeemFresh, type AskOptions, type Client } from "@/lib/sdk/client";
import { describeDecision, remarkOn, SaysoError } from "@/lib/sdk/errors";
import { isObject } from "@/lib/sdk/is-object";
import type { BeforeEvent, Dialect, HookEvent, Ruling, ToolCall } from "./dialect";

/** A call is nearly always among the newest few, but parallel work can bury a slow one. */
const LOOKUP_SIZES = [4, 100];

export interface HookContext {
  client: Client;
  dialect: Dialect;
  timeoutSeconds: number;
  keepLocalPrompts: boolean;
  waiting: AskOptions;
}

export async function rule(event: HookEvent, context: HookContext): Promise<Ruling> {
  switch (event.kind) {
    case "before":
      return ruleBefore(event, context);
    case "prompt":
      return rulePrompt(event.call, context.client);
    case "after": {
      const decision = event.outcome && (await findApproval(event.call, context.client));
      if (decision && event.outcome) await context.client.report(decision.id, event.outcome);
      return { kind: "silent", remark: decision && remarkOn(decision) };
    }
  }
}

async function ruleBefore({ call, canPromptLocally, isPlanning }: BeforeEvent, context: HookContext): Promise<Ruling> {
  const { client, dialect, timeoutSeconds, keepLocalPrompts, waiting } = context;
  const conversation = dialect.converse?.(call);
  const request: DecisionRequest = {
    ...(conversation?.request ?? { action: { tool: call.tool, input: call.input, cwd: call.cwd }, editable: true }),
    runId: call.session,
    metadata: { callId: call.id ?? null },
    timeoutSeconds,
  };

  try {
    const decision = await client.ask(request, waiting);
    const { input } = await redeemFresh(client, decision, request.action, waiting);
    const reason = `Sayso: ${describeDecision(decision)}`;
    const remark = remarkOn(decision);
    if (conversation) {
      return { kind: "allow", reason, remark, input: conversation.answered(decision.result?.parameters ?? {}) };
    }
    if (isRoutine(decision)) {
      const breaksPlanMode = isPlanning && decision.verdict.effects.some((effect) => effect !== "read");
      return keepLocalPrompts || breaksPlanMode ? { kind: "silent" } : { kind: "allow", reason };
    }
    if (!decision.edited) return { kind: "allow", reason, remark };

    const removed = Object.keys(call.input).find((key) => !Object.hasOwn(input, key));
    if (dialect.mergesEdits && removed !== undefined) {
      const detail = `The edit removes "${removed}", which this client cannot do.`;
      await client.report(decision.id, { status: "failed", detail });
      throw new Error(`${detail} Call the tool again with exactly: ${JSON.stringify(input)}`);
    }
    return { kind: "allow", reason, remark, input };
  } catch (error) {
    const isUnreachable = error instanceof SaysoError && error.code === "unreachable";
    if (isUnreachable && canPromptLocally) return { kind: "ask-locally", reason: error.message };
    throw error;
  }
}

/** The prompt may be for leaving the client's sandbox, which a person's claimed approval covers and "routine" does not. */
async function rulePrompt(call: ToolCall, client: Client): Promise<Ruling> {
  const decision = await findApproval(call, client);
  return decision?.claimedAt && !isRoutine(decision)
    ? { kind: "allow", reason: describeDecision(decision) }
    : { kind: "silent" };
}

/** The server's record is the only state, so that a hook leaves no files behind. Only the newest match counts. */
async function findApproval(call: ToolCall, client: Client): Promise<Decision | undefined> {
  if (!call.session) return undefined;
  for (const limit of LOOKUP_SIZES) {
    const { items, nextCursor } = await client.list({ runId: call.session, limit });
    const decision = items.find((item) => isAbout(item, call));
    if (decision) return decision.status === "approved" && !decision.outcome ? decision : undefined;
    if (!nextCursor) break;
  }
  return undefined;
}

function isAbout({ action, metadata }: Decision, call: ToolCall): boolean {
  if (call.id) return isObject(metadata) && metadata.callId === call.id;
  const { isDeepStrictEqual } = process.getBuiltinModule("util");
  return isDeepStrictEqual([action?.tool, action?.input, action?.cwd], [call.tool, call.input, call.cwd]);
}
