import type { OutcomeReport } from "@/lib/contract/commands";
import type { Json } from "@/lib/contract/json";
import { snakeCaseCall, textOf, unknownEvent, type Dialect } from "@/lib/cli/hook/dialect";
import { isObject } from "@/lib/sdk/is-object";

export const gemini: Dialect = {
  defaultTimeoutSeconds: 60,
  mergesEdits: true,

  read(payload) {
    const call = snakeCaseCall(payload);
    switch (payload.hook_event_name) {
      case "BeforeTool":
        return { kind: "before", call };
      case "AfterTool":
        return { kind: "after", call, outcome: outcomeOf(payload.tool_response) };
      default:
        throw unknownEvent(payload);
    }
  },

  write(ruling) {
    // Gemini CLI passes words on to the model only after a call.
    if (ruling.kind === "silent")
      return { hookSpecificOutput: ruling.remark && { hookEventName: "AfterTool", additionalContext: ruling.remark } };
    if (ruling.kind !== "allow") return { decision: "deny", reason: ruling.reason };
    const edit = ruling.input && { hookEventName: "BeforeTool", tool_input: ruling.input };
    return { decision: "allow", hookSpecificOutput: edit };
  },
};

function outcomeOf(response: Json | undefined): OutcomeReport | undefined {
  if (!isObject(response)) return undefined;
  if (isObject(response.error)) return { status: "failed", detail: textOf(response.error.message) };
  // A command that exits with an error is not an error of the tool: the code is only in the text for the model.
  const failure = /^Exit Code: [1-9]\d*$/m.exec(textOf(response.llmContent) ?? "");
  return failure ? { status: "failed", detail: failure[0] } : { status: "succeeded" };
}
