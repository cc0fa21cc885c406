// Lines in the shapes that the clients write. Cursor's follows other people's accounts of it.
import type { CodingAgent } from "@/lib/contract/coding-agents";

interface Lines {
  prompt(text: string): object;
  /** A tool's output. */
  result(text: string): object;
}

export function claudeUser(content: unknown, more: object = {}): object {
  return { parentUuid: "a", isSidechain: false, type: "user", message: { role: "user", content }, ...more };
}

const codexEvent = (item: object): object => ({ type: "event_msg", payload: { type: "item_completed", item } });

export const LINES: Record<CodingAgent, Lines> = {
  "claude-code": {
    prompt: (text) => claudeUser(text, { origin: { kind: "human" }, promptSource: "typed", turnOrigin: "human" }),
    result: (content) => claudeUser([{ tool_use_id: "call", type: "tool_result", content }], { toolUseResult: {} }),
  },
  codex: {
    prompt: (text) => codexEvent({ type: "UserMessage", content: [{ type: "text", text }] }),
    result: (stdout) => codexEvent({ type: "CommandExecution", stdout }),
  },
  gemini: {
    prompt: (text) => ({ id: "a", type: "user", content: [{ text }] }),
    result: (output) => ({ id: "a", type: "user", content: [{ functionResponse: { response: { output } } }] }),
  },
  copilot: {
    prompt: (content) => ({ type: "user.message", data: { content, transformedContent: `<now>1</now>${content}` } }),
    result: (content) => ({ type: "tool.execution_complete", data: { result: { content } } }),
  },
  cursor: {
    prompt: (text) => ({ role: "user", message: { content: [{ text: `<user_query>\n${text}\n</user_query>` }] } }),
    result: (text) => ({ role: "assistant", message: { content: [{ type: "text", text }] } }),
  },
};

export function jsonLines(entries: object[]): string {
  return entries.map((entry) => `${JSON.stringify(entry)}\n`).join("");
}
