import type { OutcomeReport } from "@/lib/contract/commands";
import type { Json } from "@/lib/contract/json";
import { snakeCaseCall, unknownEvent, type Dialect } from "@/lib/cli/hook/dialect";
import { isObject } from "@/lib/sdk/is-object";

// Codex counts `ask`, a bare `allow` and any key that it does not know as a failed hook, and then runs the tool.
export const codex: Dialect = {
  defaultTimeoutSeconds: 600,

  read(payload) {
    const call = snakeCaseCall(payload);
    switch (payload.hook_event_name) {
      case "PreToolUse":
        return { kind: "before", call };
      case "PermissionRequest": {
        // For a command, Codex adds the model's reason for wanting to leave the sandbox.
        const { description: _reason, ...input } = call.input;
        return { kind: "prompt", call: call.tool === "Bash" ? { ...call, input } : call };
      }
      case "PostToolUse":
        return { kind: "after", call, outcome: outcomeOf(payload.tool_response) };
      default:
        throw unknownEvent(payload);
    }
  },

  write(ruling, event) {
    if (ruling.kind === "silent") return undefined;
    if (event?.kind === "prompt") {
      const decision = ruling.kind === "allow" ? { behavior: "allow" } : { behavior: "deny", message: ruling.reason };
      return { hookSpecificOutput: { hookEventName: "PermissionRequest", decision } };
    }
    if (ruling.kind !== "allow")
      return beforeTool({ permissionDecision: "deny", permissionDecisionReason: ruling.reason });
    const { input, remark } = ruling;
    if (input) return beforeTool({ permissionDecision: "allow", updatedInput: input, additionalContext: remark });
    return remark ? beforeTool({ additionalContext: remark }) : undefined;
  },
};

/** For a command Codex gives the output and not the exit code, so only an MCP tool's outcome is known. */
function outcomeOf(response: Json | undefined): OutcomeReport | undefined {
  if (isObject(response)) return { status: response.isError === true ? "failed" : "succeeded" };
  return undefined;
}

function beforeTool(output: object): object {
  return { hookSpecificOutput: { hookEventName: "PreToolUse", ...output } };
}
