import { textOf, toolCall, unknownEvent, type Dialect } from "@/lib/cli/hook/dialect";

export const cursor: Dialect = {
  defaultTimeoutSeconds: 30,

  read(payload) {
    const { tool_name: tool, tool_input: input, conversation_id: session, tool_use_id: id, workspace_roots } = payload;
    const cwd = textOf(payload.cwd) ?? [workspace_roots].flat()[0];
    const call = toolCall({ tool, input, cwd, session, id });
    switch (payload.hook_event_name) {
      case "preToolUse":
        return { kind: "before", call };
      case "postToolUse":
        return { kind: "after", call, outcome: { status: "succeeded" } };
      case "postToolUseFailure":
        return { kind: "after", call, outcome: { status: "failed", detail: textOf(payload.error_message) } };
      default:
        throw unknownEvent(payload);
    }
  },

  write(ruling) {
    if (ruling.kind === "silent") return {};
    if (ruling.kind !== "allow")
      return { permission: "deny", user_message: ruling.reason, agent_message: ruling.reason };
    return { permission: "allow", updated_input: ruling.input, agent_message: ruling.remark };
  },
};
