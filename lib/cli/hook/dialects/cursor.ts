import {
  ENDED_OTHERWISE,
  snakeCaseSession,
  textOf,
  toolCall,
  unknownEvent,
  type Dialect,
} from "@/lib/cli/hook/dialect";
import { CURSOR_PROMPTS } from "@/lib/cli/hook/prompts/formats";

/** What an `allow` overrides in Cursor is not known, so it is never said. An edit may need one, so none is offered. */
export const cursor: Dialect = {
  defaultTimeoutSeconds: 30,
  prompts: CURSOR_PROMPTS,

  read(payload) {
    const { tool_name: tool, tool_input: input, conversation_id: session, tool_use_id: id, workspace_roots } = payload;
    const cwd = textOf(payload.cwd) ?? [workspace_roots].flat()[0];
    const call = toolCall({ tool, input, cwd, session, id });
    switch (payload.hook_event_name) {
      case "preToolUse":
        return { kind: "before", call, ignoresEdits: true };
      case "postToolUse": {
        const hasOtherCode = /"exitCode":\s*-?[1-9]/.test(textOf(payload.tool_output) ?? "");
        return { kind: "after", call, outcome: hasOtherCode ? ENDED_OTHERWISE : { status: "succeeded" } };
      }
      case "postToolUseFailure":
        if (payload.failure_type === "permission_denied") return { kind: "ignored" };
        return { kind: "after", call, outcome: { status: "failed", detail: textOf(payload.error_message) } };
      default:
        throw unknownEvent(payload);
    }
  },

  sessionOf: (payload) => snakeCaseSession(payload, textOf([payload.workspace_roots].flat()[0])),

  write(ruling) {
    // Under `failClosed`, no output at all is a failure.
    if (ruling.kind === "silent") return {};
    if (ruling.kind !== "pass")
      return { permission: "deny", user_message: ruling.reason, agent_message: ruling.reason };
    return { agent_message: ruling.remark };
  },
};
