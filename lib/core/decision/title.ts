import type { Action, DecisionRequest } from "@/lib/contract/request";
import { shorten } from "@/lib/core/shorten";

const MAX_DERIVED_TITLE = 120;
const SUBJECT_KEYS = ["file_path", "path", "url", "query", "pattern"];

function describeAction({ tool, input }: Action): string {
  const code = input.command ?? (tool.toLowerCase() === "sql" ? input.query : undefined);
  if (typeof code === "string" && code.trim() !== "") return code;
  const subject = SUBJECT_KEYS.map((key) => input[key]).find((value) => typeof value === "string");
  return subject ? `${tool} ${subject}` : tool;
}

export function titleOf({ title, action, skill, schema, questions }: DecisionRequest): string {
  if (title !== undefined) return title;
  const schemaTitle = typeof schema?.title === "string" ? schema.title : undefined;
  const text = action
    ? describeAction(action)
    : (skill ?? questions?.[0]?.title ?? schemaTitle ?? "Confirm parameters");
  return shorten(text.replace(/[ \t\r\n]+/g, " ").trim(), MAX_DERIVED_TITLE);
}
