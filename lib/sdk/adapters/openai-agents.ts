import {
  type FunctionTool,
  getCurrentSpan,
  getCurrentTrace,
  getGlobalTraceProvider,
  invokeFunctionTool,
  NoopTrace,
  type Tool,
  ToolTimeoutError,
  withTraceContext,
} from "@openai/agents-core";
import type { Decision } from "@/lib/contract/decision";
import type { ClaimedApproval } from "@/lib/sdk/client";
import { messageOf, remarkOn } from "@/lib/sdk/errors";
import { isObject } from "@/lib/sdk/is-object";
import { reportFailure } from "@/lib/sdk/perform";
import type { Sayso } from "@/lib/sdk/sayso";
import { refusalIn } from "./refusal";
import { toolRequest, type GuardToolsOptions as CommonOptions } from "./tool-request";
import { requireDeclared } from "./undeclared-keys";

export interface GuardToolsOptions extends CommonOptions {
  /** Gets the person's note or edit, in words for the model, where the tool's `outputSchema` has no room for it. */
  onRemark?: (remark: string, decision: Decision) => void;
}

type Invocation<Context> = Parameters<FunctionTool<Context>["invoke"]>;

/** Puts the function tools of OpenAI Agents behind Sayso. A refusal reaches the model as the tool's output. */
export function guardTools<Context>(
  sayso: Sayso,
  tools: readonly Tool<Context>[],
  options: GuardToolsOptions = {},
): Tool<Context>[] {
  return tools.map((tool) => {
    if (tool.type === "function") return guardTool(sayso, tool, options);
    throw new TypeError(`"${tool.name}" is not a function tool, so Sayso cannot stand in its way.`);
  });
}

function guardTool<Context>(
  sayso: Sayso,
  tool: FunctionTool<Context>,
  options: GuardToolsOptions,
): FunctionTool<Context> {
  // A tool with a zod schema is always strict.
  const declared = tool.strict ? tool.parameters : undefined;
  return {
    ...tool,
    // The runner would start this before the person is asked. It is kept around the tool alone.
    timeoutMs: undefined,
    async invoke(runContext, json, details) {
      let claimed: ClaimedApproval | undefined;
      try {
        const given: unknown = JSON.parse(json);
        requireDeclared(given, declared);
        const request = toolRequest(tool.name, given, tool.parameters, details?.toolCall?.callId, options);
        const { onPending, onQuestion } = options;
        claimed = await sayso.authorize(request, { signal: details?.signal, onPending, onQuestion });
        if (claimed.decision.edited) requireDeclared(claimed.input, declared);
      } catch (error) {
        const refusal = refusalIn(error);
        if (!refusal) throw error;
        if (claimed) await reportFailure(sayso, claimed, messageOf(error));
        // Only a tool with an `outputSchema` shows its `errorFunction`, which puts an error into that shape.
        return tool.errorFunction ? tool.errorFunction(runContext, error, details) : refusal;
      }

      const { decision, input } = claimed;
      const approved = decision.edited ? JSON.stringify(input) : json;
      const output = await invokeAndReport(sayso, claimed, tool, [runContext, approved, details]);
      const remark = remarkOn(decision);
      if (!remark) return output;
      if (!tool.outputSchema) return withRemark(output, remark);
      options.onRemark?.(remark, decision);
      return output;
    },
  };
}

/** The framework turns a throw or a timeout into an ordinary output, so a return is not yet a success. */
async function invokeAndReport<Context>(
  sayso: Sayso,
  claimed: ClaimedApproval,
  tool: FunctionTool<Context>,
  [runContext, input, details]: Invocation<Context>,
): Promise<unknown> {
  let hasThrown = false;
  let signal: AbortSignal | undefined;
  const invoke: typeof tool.invoke = (...call) => {
    signal = call[2]?.signal;
    return watchingForThrow(
      tool.name,
      () => (hasThrown = true),
      () => tool.invoke(...call),
    );
  };
  try {
    const output = await invokeFunctionTool({ tool: { ...tool, invoke }, runContext, input, details });
    if (signal?.reason instanceof ToolTimeoutError) await reportFailure(sayso, claimed, signal.reason.message);
    else if (hasThrown) await reportFailure(sayso, claimed, typeof output === "string" ? output : "The tool threw.");
    else await sayso.report(claimed.decision.id, { status: "succeeded" });
    return output;
  } catch (error) {
    await reportFailure(sayso, claimed, messageOf(error));
    throw error;
  }
}

/** A throw that the framework catches shows only on the current span. This one stands in for it, with tracing off too. */
function watchingForThrow<Output>(name: string, onThrow: () => void, invoke: () => Output): Output {
  const current = getCurrentSpan();
  const data = { type: "custom", name, data: {} } as const;
  const span = current?.clone() ?? getGlobalTraceProvider().createSpan({ data, disabled: true });
  span.setError = (error) => {
    if (error.data?.tool_name === name) onThrow();
    current?.setError(error);
  };
  return withTraceContext({ trace: getCurrentTrace() ?? new NoopTrace(), span }, invoke);
}

function isContentPart(value: unknown): boolean {
  return isObject(value) && (value.type === "text" || value.type === "image" || value.type === "file");
}

function withRemark(output: unknown, remark: string): unknown {
  if (typeof output === "string") return `${remark}\n\n${output}`;
  const parts = [output].flat();
  const isContent = parts.length > 0 && parts.every(isContentPart);
  return isContent ? [{ type: "text", text: remark }, ...parts] : { approval: remark, output };
}
