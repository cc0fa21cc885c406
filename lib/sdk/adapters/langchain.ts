import { ToolMessage, type ToolCall } from "@langchain/core/messages";
import type { StructuredToolInterface, ToolRunnableConfig } from "@langchain/core/tools";
import { toJsonSchema } from "@langchain/core/utils/json_schema";
import type { ClaimedApproval } from "@/lib/sdk/client";
import { messageOf, remarkOn, SaysoError } from "@/lib/sdk/errors";
import { isObject } from "@/lib/sdk/is-object";
import { reportFailure } from "@/lib/sdk/perform";
import type { Sayso } from "@/lib/sdk/sayso";
import { describe, type Validator } from "@/lib/sdk/schema";
import { authorizeInGraph, type GraphClaim, placeInGraph } from "./graph-claims";
import { refusalIn } from "./refusal";
import { toolRequest, type GuardToolsOptions } from "./tool-request";
import { requireDeclared } from "./undeclared-keys";

export type { GuardToolsOptions };

/** Puts LangChain tools behind Sayso, for `createAgent` or a LangGraph `ToolNode`. A refusal is an error message. */
export function guardTools<Tool extends StructuredToolInterface>(
  sayso: Sayso,
  tools: readonly Tool[],
  options: GuardToolsOptions = {},
): Tool[] {
  return tools.map((tool) => guardTool(sayso, tool, options));
}

function guardTool<Tool extends StructuredToolInterface>(sayso: Sayso, tool: Tool, options: GuardToolsOptions): Tool {
  const isValidator = "~standard" in tool.schema;
  // Zod 3 cannot describe itself.
  const schema = (isValidator && describe(tool.schema as Validator)) || toJsonSchema(tool.schema);
  const declared = isValidator ? schema : undefined;
  async function call(given: unknown, config: ToolRunnableConfig = {}): Promise<unknown> {
    const toolCall = isToolCall(given) ? given : config.toolCall;
    const input = plainArguments(isToolCall(given) ? given.args : given);
    const run = async ({ decision, input: approved }: ClaimedApproval): Promise<unknown> => {
      const args = decision.edited ? plainArguments(approved) : input;
      if (decision.edited) requireDeclared(args, declared);
      const output: unknown = await tool.invoke(toolCall ? { ...toolCall, type: "tool_call", args } : args, config);
      return withRemark(output, remarkOn(decision), toolCall?.id);
    };

    try {
      requireDeclared(input, declared);
      const asking = { signal: config.signal, onPending: options.onPending, onQuestion: options.onQuestion };
      const request = toolRequest(tool.name, input, schema, toolCall?.id, options);
      const place = await placeInGraph(config, tool.name, toolCall?.id);
      const claimed: GraphClaim = place
        ? await authorizeInGraph(sayso, request, place, asking)
        : await sayso.authorize(request, asking);
      return await runInGraph(sayso, claimed, run);
    } catch (error) {
      const content = refusalIn(error);
      if (!content || !toolCall?.id) throw error;
      return new ToolMessage({ status: "error", name: tool.name, tool_call_id: toolCall.id, content });
    }
  }
  // Every way of running a tool ends in `call`. Inheriting the rest keeps its schema, class and settings.
  const guarded = Object.assign(Object.create(tool) as Tool, { call });
  // The tool's own timeout is left to the tool, so that it starts after the person has answered.
  const { defaultConfig } = tool as { defaultConfig?: ToolRunnableConfig };
  return Object.assign(guarded, defaultConfig && { defaultConfig: { ...defaultConfig, timeout: undefined } });
}

function isToolCall(value: unknown): value is ToolCall {
  return isObject(value) && value.type === "tool_call";
}

/** LangChain would unwrap arguments that look like a call, and run the `args` inside in place of what was judged. */
function plainArguments(args: unknown): unknown {
  if (!isToolCall(args)) return args;
  throw new SaysoError("invalid_value", 'The arguments of a tool cannot have the type "tool_call".');
}

/** LangGraph steers by throwing, and a tool may return its failure, so neither a throw nor a return is the outcome. */
async function runInGraph(
  sayso: Sayso,
  claimed: GraphClaim,
  run: (claimed: ClaimedApproval) => Promise<unknown>,
): Promise<unknown> {
  const { id } = claimed.decision;
  try {
    const output = await run(claimed);
    if (ToolMessage.isInstance(output) && output.status === "error") await reportFailure(sayso, claimed, output.text);
    else await sayso.report(id, { status: "succeeded" });
    return output;
  } catch (error) {
    const { name, is_bubble_up: isSteering } = Object(error);
    if (!isSteering) await reportFailure(sayso, claimed, messageOf(error));
    else if (name === "ParentCommand") await sayso.report(id, { status: "succeeded" });
    else if (claimed.claimKey) await sayso.suspend(id, claimed.claimKey);
    throw error;
  }
}

function withRemark(output: unknown, remark: string | undefined, callId: string | undefined): unknown {
  if (!remark) return output;
  if (ToolMessage.isInstance(output)) return remarked(output, remark);
  // A LangGraph `Command` holds the call's result among the messages that it adds.
  const { lg_name: kind, update } = Object(output);
  if (kind !== "Command" || !Array.isArray(update?.messages)) return output;
  const messages = update.messages.map((message: unknown) =>
    ToolMessage.isInstance(message) && message.tool_call_id === callId ? remarked(message, remark) : message,
  );
  return Object.assign(output as object, { update: { ...update, messages } });
}

function remarked(message: ToolMessage, remark: string): ToolMessage {
  const { content, id, name, tool_call_id, status, artifact, metadata, additional_kwargs, response_metadata } = message;
  const kept = { id, name, tool_call_id, status, artifact, metadata, additional_kwargs, response_metadata };
  return new ToolMessage({
    ...kept,
    content: typeof content === "string" ? `${remark}\n\n${content}` : [{ type: "text", text: remark }, ...content],
  });
}
