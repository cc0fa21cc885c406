import { MASK } from "@/lib/contract/mask";
import { leaves } from "@/lib/core/leaves";
import type { History } from "@/lib/core/record/history";
import { maskSecrets } from "@/lib/core/secrets";

const WORD = /[^\s"'`“”‘’()<>,;=]*[^\s"'`“”‘’()<>,;=.:!?]/gu;
const PLAIN_WORD = /^\p{L}\p{Ll}*(?:-\p{Ll}+)?$/u;
const SHORTEST_SECRET = 6;

function fold(text: string): string {
  return text.normalize("NFKC").toLowerCase();
}

/** The words of a reason that could be a secret, being no plain words, and that a decision or its context holds. */
export function quotedIn(reason: string, { state, events }: History, context?: object): string[] {
  const odd = (reason.match(WORD) ?? []).filter((word) => word.length >= SHORTEST_SECRET && !PLAIN_WORD.test(word));
  if (odd.length === 0) return [];
  const content = leaves([context, events.map(({ data }) => data)]).map(fold);
  return odd.filter((word) => word !== state.project && content.some((text) => text.includes(fold(word))));
}

/** A reason stays for good, so it must not bring back what is being erased. */
export function maskReason(reason: string, phrases: string[]): string {
  const longestFirst = phrases.toSorted((a, b) => b.length - a.length);
  const patterns = longestFirst.map((phrase) =>
    phrase
      .normalize("NFKC")
      .replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")
      .replace(/\s+/g, "\\s+"),
  );
  const masked = maskSecrets(reason);
  return patterns.length === 0 ? masked : masked.normalize("NFKC").replace(new RegExp(patterns.join("|"), "giu"), MASK);
}
