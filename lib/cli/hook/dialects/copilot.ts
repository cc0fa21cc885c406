import type { OutcomeReport } from "@/lib/contract/commands";
import { COPILOT_SESSION } from "@/lib/contract/coding-agents";
import type { Json, JsonObject } from "@/lib/contract/json";
import { STARTED, textOf, toolCall, type Dialect, type ToolCall } from "@/lib/cli/hook/dialect";
import { COPILOT_PROMPTS } from "@/lib/cli/hook/prompts/formats";
import { isObject } from "@/lib/sdk/is-object";

/** An `allow` overrides `--deny-tool` and every other rule, at `preToolUse` and `permissionRequest` alike. It is never said. */
export const copilot: Dialect = {
  defaultTimeoutSeconds: 30,
  prompts: COPILOT_PROMPTS,

  // The payload does not name its event, so what it holds has to tell.
  read(payload) {
    if (payload.hookName === "permissionRequest") return { kind: "ignored" };
    const call = callOf(payload);
    const result = payload.toolResult ?? payload.tool_result;
    if (isObject(result)) return { kind: "after", call, outcome: outcomeOf(result) };
    const detail = textOf(payload.error);
    return detail ? { kind: "after", call, outcome: { status: "failed", detail } } : { kind: "before", call };
  },

  sessionOf(payload, { session = "", cwd }) {
    const { join } = process.getBuiltinModule("path");
    const home = process.env.COPILOT_HOME || join(process.getBuiltinModule("os").homedir(), ".copilot");
    return {
      startFolder: process.env.COPILOT_PROJECT_DIR,
      workFolder: cwd,
      subagent: textOf(payload.agentType ?? payload.agent_type),
      transcript: join(home, "session-state", session, "events.jsonl"),
    };
  },

  write(ruling) {
    if (ruling.kind === "silent") return undefined;
    if (ruling.kind !== "pass") return { permissionDecision: "deny", permissionDecisionReason: ruling.reason };
    return { modifiedArgs: ruling.input, additionalContext: ruling.remark };
  },
};

/** To the hooks in Claude Code's settings, it uses Claude Code's spelling. */
function callOf(payload: JsonObject): ToolCall {
  const call = toolCall({
    tool: payload.toolName ?? payload.tool_name,
    input: argumentsOf(payload.toolArgs ?? payload.tool_input),
    cwd: payload.cwd,
    // A subagent has a session of its own, and works on the same files as its parent.
    session: payload.parentAgentId ?? payload.parent_agent_id ?? payload.sessionId ?? payload.session_id,
    id: undefined,
  });
  // An MCP server's tool has the server's name in front, so this one is Copilot's own.
  return call.tool === "sql" ? { ...call, server: COPILOT_SESSION } : call;
}

/** An object, that object as JSON text, or for a patch the bare text. */
function argumentsOf(toolArgs: Json | undefined): unknown {
  if (typeof toolArgs !== "string") return toolArgs;
  return toolArgs.trimStart().startsWith("{") ? JSON.parse(toolArgs) : { input: toolArgs };
}

function outcomeOf(result: JsonObject): OutcomeReport | undefined {
  const type = result.resultType ?? result.result_type;
  const text = textOf(result.textResultForLlm ?? result.text_result_for_llm) ?? "";
  if (type === "denied" || type === "rejected") return undefined;
  const failure = /exit code [1-9]\d*(?=>\s*$)/.exec(text);
  if (type !== "success" || failure) return { status: "failed", detail: failure?.[0] };
  return /(?:^|\n)<command (?:started in|with (?:shellId|id):[^\n]* (?:still running|moved to background))[^\n]*>\s*$/.test(
    text.slice(-1000),
  )
    ? STARTED
    : { status: "succeeded" };
}
