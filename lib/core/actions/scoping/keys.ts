// A key names one class of action that a scope can cover. Its first word says which kind, unless it is a program's.
import { MASK } from "@/lib/contract/mask";
import type { Part } from "@/lib/core/actions/types";

const KINDS = [
  "tool",
  "skill",
  "script",
  "built",
  "tasks",
  "digest",
  "presumed",
  "folder",
  "push",
  "comments",
  "port",
  "site",
  "title",
] as const;

export type KeyKind = (typeof KINDS)[number] | "program";

export function kindOf(key: string): KeyKind {
  return KINDS.find((kind) => key.startsWith(`${kind} `)) ?? "program";
}

/** All that follows its kind. */
export function subjectOf(key: string): string {
  const kind = kindOf(key);
  return key.startsWith(`${kind} `) ? key.slice(kind.length + 1) : key;
}

/** A program may be called `tool` or `port`, and must not pass for one. */
export function programKey(words: string): string {
  return kindOf(words) === "program" && !words.startsWith("program ") ? words : `program ${words}`;
}

/** One answer must not cover every action whose secret is in the same place. */
export function isStorable(key: string): boolean {
  return /^[^\p{C}]{1,500}$/u.test(key) && !key.includes(MASK);
}

/** Each of these covers all that is unknown in the part. */
export function scopeKeysOf({ scopeKeys, grantKey }: Pick<Part, "scopeKeys" | "grantKey">): string[] {
  return scopeKeys ?? (grantKey === undefined ? [] : [grantKey]);
}
