// Which lines of each client's transcript hold a person's own words. Much else is written there in the user's name.
// No client promises its format, so a line that is not understood is no prompt.
import type { Json, JsonObject } from "@/lib/contract/json";
import { type PromptFormat, textOf } from "@/lib/cli/hook/dialect";
import { isObject } from "@/lib/sdk/is-object";

/** Clients wrap what they add in tags such as `<system-reminder>` and `<session_context>`. */
const CLIENTS_TAG = /^\s*<[a-z]+[-_][\w-]+[\s>]/;

function objectOf(value: Json | undefined): JsonObject {
  return isObject(value) ? value : {};
}

/** A message is a text, or a list of parts of which some are. */
function textsOf(content: Json | undefined): string[] {
  return [content].flat().flatMap((part) => textOf(isObject(part) ? part.text : part) ?? []);
}

function ownWords(texts: string[]): string {
  return texts.filter((text) => !CLIENTS_TAG.test(text)).join("\n");
}

function inTag(tag: string, text: string): string | undefined {
  const [start, end] = [text.indexOf(`<${tag}>`), text.lastIndexOf(`</${tag}>`)];
  return start >= 0 && end > start ? text.slice(start + tag.length + 2, end) : undefined;
}

function isFromPerson({ origin, turnOrigin = "human", promptSource, isMeta }: JsonObject): boolean {
  const { kind = "human" } = objectOf(origin);
  return kind === "human" && (turnOrigin === "human" || turnOrigin === "sdk") && promptSource !== "system" && !isMeta;
}

export const CLAUDE_CODE_PROMPTS: PromptFormat = {
  mayHold: (head) => /"type":"(?:user|queued_command)"/.test(head) && !head.includes('"type":"tool_result"'),

  promptOf(entry) {
    if (entry.isSidechain || entry.isCompactSummary || !isFromPerson(entry)) return undefined;
    // What is typed while the agent works.
    const queued = objectOf(entry.attachment);
    if (queued.commandMode === "prompt") return isFromPerson(queued) ? ownWords(textsOf(queued.prompt)) : undefined;
    if (entry.type !== "user" || entry.toolUseResult !== undefined) return undefined;
    const { content } = objectOf(entry.message);
    const texts = textsOf(content).filter((text) => !text.startsWith("[Request interrupted by user"));
    // A command that the client carries out itself, such as `/model`, begins with its name instead.
    const command = texts.find((text) => text.startsWith("<command-message>"));
    if (command) return [inTag("command-name", command), inTag("command-args", command)].join(" ");
    return entry.promptSource === "typed" && typeof content === "string" ? content : ownWords(texts);
  },
};

export const CODEX_PROMPTS: PromptFormat = {
  mayHold: (head) => /"type":"(?:UserMessage|user_message)"/.test(head),

  promptOf({ type, payload }) {
    const { item, message } = objectOf(payload);
    const text = type === "event_msg" ? ownWords(textsOf(objectOf(item).content ?? message)) : undefined;
    // Its editor extension puts the open files first.
    return text?.split("## My request for Codex:").at(-1);
  },
};

export const GEMINI_PROMPTS: PromptFormat = {
  mayHold: (head) => head.includes('"type":"user"') && !head.includes('"functionResponse":'),

  promptOf({ type, content, displayContent }) {
    if (type !== "user" || [content].flat().some((part) => objectOf(part).functionResponse)) return undefined;
    // The parts after the first are files that the prompt names, and what hooks have added.
    const text = ownWords(textsOf(displayContent ?? content).slice(0, 1));
    return /^(?:\[?System: |Please continue\.$)/.test(text) ? undefined : text;
  },
};

export const COPILOT_PROMPTS: PromptFormat = {
  mayHold: (head) => head.includes('"type":"user.message"'),

  promptOf({ type, agentId, data }) {
    const { content, source = "user" } = objectOf(data);
    return type === "user.message" && !agentId && source === "user" ? ownWords(textsOf(content)) : undefined;
  },
};

export const CURSOR_PROMPTS: PromptFormat = {
  mayHold: (head) => /"role": ?"user"/.test(head),
  promptOf: ({ role, message }) =>
    role === "user" ? inTag("user_query", textsOf(objectOf(message).content).join("\n")) : undefined,
};
