import type { OutcomeReport } from "@/lib/contract/commands";
import type { Json, JsonObject } from "@/lib/contract/json";
import { textOf, toolCall, type Dialect } from "@/lib/cli/hook/dialect";
import { isObject } from "@/lib/sdk/is-object";

export const copilot: Dialect = {
  defaultTimeoutSeconds: 30,

  // The payload does not name its event, so what it holds has to tell.
  read(payload) {
    const { toolName: tool, toolArgs, cwd, sessionId: session, toolResult, error } = payload;
    const call = toolCall({ tool, input: argumentsOf(toolArgs), cwd, session, id: undefined });
    if (isObject(toolResult)) return { kind: "after", call, outcome: outcomeOf(toolResult) };
    if (textOf(error)) return { kind: "after", call, outcome: { status: "failed", detail: textOf(error) } };
    return { kind: "before", call };
  },

  write(ruling) {
    if (ruling.kind === "silent") return undefined;
    if (ruling.kind !== "allow") return { permissionDecision: "deny", permissionDecisionReason: ruling.reason };
    return { permissionDecision: "allow", modifiedArgs: ruling.input, additionalContext: ruling.remark };
  },
};

/** An object, that object as JSON text, or for a patch the bare text. */
function argumentsOf(toolArgs: Json | undefined): unknown {
  if (typeof toolArgs !== "string") return toolArgs;
  return toolArgs.trimStart().startsWith("{") ? JSON.parse(toolArgs) : { input: toolArgs };
}

function outcomeOf({ resultType, textResultForLlm }: JsonObject): OutcomeReport {
  const failure = /exit code [1-9]\d*(?=>\s*$)/.exec(textOf(textResultForLlm) ?? "");
  return resultType === "success" && !failure ? { status: "succeeded" } : { status: "failed", detail: failure?.[0] };
}
