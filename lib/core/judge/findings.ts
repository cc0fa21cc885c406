import type { Effect } from "@/lib/contract/effects";
import type { Finding } from "@/lib/contract/verdict";
import type { Part } from "./types";

/** Past any of these, an action is asked about unread. */
export const READ_LIMITS = { characters: 128 * 1024, commands: 1000, depth: 32 } as const;

const MAX_EXCERPT = 1000;

/** A finding on its way into a part. An `unknown` one may name what "don't ask again" would cover. */
export interface Found extends Finding {
  grantKey?: string;
}

export const READS: Found[] = [{ effect: "read", sentence: "Only reads." }];
export const EDITS: Found[] = [{ effect: "local_edit", sentence: "Works on files in the project." }];

export function found(effects: Effect | readonly Effect[], sentence: string, more: Partial<Found> = {}): Found[] {
  return [effects].flat().map((effect) => ({ effect, sentence, ...more }));
}

/** Data is lost for good. Rules and stakes that look for `destructive` must see it too. */
export const ERASES: readonly Effect[] = ["irreversible", "destructive"];

export function excerptOf(text: string): string {
  return text.length > MAX_EXCERPT ? text.slice(0, MAX_EXCERPT).replace(/[\uD800-\uDBFF]$/, "") : text;
}

/** A part can be remembered only if one key accounts for all that is unknown in it. */
export function partOf(findings: Found[], rest: Omit<Part, "findings"> = {}): Part {
  const [grantKey, ...others] = new Set(
    findings.filter(({ effect }) => effect === "unknown").map((one) => one.grantKey),
  );
  return {
    ...rest,
    findings: findings.map(({ grantKey: _key, ...finding }) => finding),
    ...(grantKey !== undefined && others.length === 0 && { grantKey }),
  };
}

export function unreadPart(sentence: string): Part {
  return { findings: found("unknown", sentence), unread: true };
}

export const TOO_LARGE = "This is too long or too deeply nested for Sayso to read.";
