import type { CodingAgent } from "@/lib/contract/coding-agents";

type Input = Record<string, unknown>;

interface Fixture {
  before(input: Input): object;
  /** The event after a call that failed. */
  failed(input: Input): object;
  /** What the client would make of the hook's output. */
  hear(output: any): { decision?: string; reason?: string; input?: Input };
}

export function snakeCase(event: string, tool: string, input: unknown, extra: object = {}): object {
  return {
    session_id: "session-1",
    cwd: "/srv/shop",
    hook_event_name: event,
    tool_name: tool,
    tool_input: input,
    ...extra,
  };
}

const id = { tool_use_id: "call-1" };
const cursorIds = { ...id, conversation_id: "session-1", cursor_version: "2.4.0" };
const copilotCall = (input: Input) => ({
  sessionId: "session-1",
  cwd: "/srv/shop",
  toolName: "bash",
  toolArgs: JSON.stringify(input),
});
const hearNested: Fixture["hear"] = ({ hookSpecificOutput: output = {} }) => ({
  decision: output.permissionDecision,
  reason: output.permissionDecisionReason,
  input: output.updatedInput,
});

export const FIXTURES: Record<CodingAgent, Fixture> = {
  "claude-code": {
    before: (input) => snakeCase("PreToolUse", "Bash", input, { ...id, permission_mode: "bypassPermissions" }),
    failed: (input) => snakeCase("PostToolUseFailure", "Bash", input, { ...id, error: "Exit code 1" }),
    hear: hearNested,
  },
  codex: {
    before: (input) => snakeCase("PreToolUse", "Bash", input, id),
    failed: (input) => snakeCase("PostToolUse", "Bash", input, { ...id, tool_response: { isError: true } }),
    hear: hearNested,
  },
  gemini: {
    before: (input) => snakeCase("BeforeTool", "run_shell_command", input),
    failed: (input) =>
      snakeCase("AfterTool", "run_shell_command", input, { tool_response: { llmContent: "Output: no\nExit Code: 1" } }),
    hear: (output) => ({
      decision: output.decision,
      reason: output.reason,
      input: output.hookSpecificOutput?.tool_input,
    }),
  },
  cursor: {
    before: (input) => snakeCase("preToolUse", "Shell", input, cursorIds),
    failed: (input) => snakeCase("postToolUseFailure", "Shell", input, { ...cursorIds, error_message: "Exit code 1" }),
    hear: (output) => ({ decision: output.permission, reason: output.agent_message, input: output.updated_input }),
  },
  copilot: {
    before: copilotCall,
    failed: (input) => ({
      ...copilotCall(input),
      toolResult: { resultType: "success", textResultForLlm: "<exited with exit code 1>" },
    }),
    hear: (output) => ({
      decision: output.permissionDecision,
      reason: output.permissionDecisionReason,
      input: output.modifiedArgs,
    }),
  },
};
