import type { OutcomeReport } from "@/lib/contract/commands";
import type { JsonObject } from "@/lib/contract/json";
import type { DecisionRequest } from "@/lib/contract/request";
import { isObject } from "@/lib/sdk/is-object";

export interface ToolCall {
  tool: string;
  input: JsonObject;
  cwd?: string;
  session?: string;
  /** Not every client gives one. */
  id?: string;
}

export interface BeforeEvent {
  kind: "before";
  call: ToolCall;
  canPromptLocally?: boolean;
  /** The user has told the client to change nothing yet, and an `allow` would override that. */
  isPlanning?: boolean;
}

export type HookEvent =
  | BeforeEvent
  /** The client is about to prompt for a call that has been through `before`. */
  | { kind: "prompt"; call: ToolCall }
  /** `outcome` is absent where the client does not say how the call went. */
  | { kind: "after"; call: ToolCall; outcome?: OutcomeReport };

export type Ruling =
  | { kind: "allow"; reason: string; input?: JsonObject; remark?: string }
  | { kind: "deny"; reason: string }
  | { kind: "ask-locally"; reason: string }
  /** No ruling. A `remark` is the one that came with the approval of a call that has now run. */
  | { kind: "silent"; remark?: string };

/** A tool whose whole purpose is to ask the user something. */
export interface Conversation {
  request: DecisionRequest;
  /** The tool's input, with the person's answers in it. */
  answered(parameters: JsonObject): JsonObject;
}

/** How one client talks to its hooks. */
export interface Dialect {
  /** How long the client waits for a hook whose settings name no timeout. */
  defaultTimeoutSeconds: number;
  /** The client lays an edit over the original input, so a key cannot be removed. */
  mergesEdits?: boolean;
  read(payload: JsonObject): HookEvent;
  /** Undefined prints nothing. `event` is undefined when the payload could not be read. */
  write(ruling: Ruling, event: HookEvent | undefined): object | undefined;
  converse?(call: ToolCall): Conversation | undefined;
}

export function textOf(value: unknown): string | undefined {
  return typeof value === "string" && value !== "" ? value : undefined;
}

export function toolCall(fields: Record<keyof ToolCall, unknown>): ToolCall {
  const tool = textOf(fields.tool);
  if (!tool) throw new Error("The hook's input names no tool.");
  if (!isObject(fields.input)) throw new Error("The hook's input does not hold the tool's arguments.");
  return { tool, input: fields.input, cwd: textOf(fields.cwd), session: textOf(fields.session), id: textOf(fields.id) };
}

/** The spelling that Claude Code began and most others follow. */
export function snakeCaseCall(payload: JsonObject): ToolCall {
  const { tool_name: tool, tool_input: input, cwd, session_id: session, tool_use_id: id } = payload;
  return toolCall({ tool, input, cwd, session, id });
}

export function unknownEvent(payload: JsonObject): Error {
  return new Error(`The hook does not handle the event ${JSON.stringify(payload.hook_event_name ?? null)}.`);
}
