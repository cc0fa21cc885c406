import type { Json } from "@/lib/contract/json";
import { shouldAsk } from "@/lib/core/policy/confidence";
import { interpret, type Meaning, type Misfit, type Offer } from "./interpret";
import type { Proposal } from "./proposals";
import { keyOf, quote, sameValue } from "./values";

export interface Taken {
  value: Json;
  source: string;
  note?: string;
  silent?: boolean;
}

/** Why a person has to settle a field, and what to show them. */
export interface Doubt {
  reason?: string;
  suggestion?: Json;
  confidence?: number;
  /** The user's words that the suggestion came from. */
  fromWords?: string;
  /** The menu to show in place of the field's own. */
  rivals?: { value: Json; source?: string; label?: string }[];
  /** Options that one ambiguous value could mean. */
  couldBe?: { value: Json; source: string }[];
  blocks?: boolean;
  /** The one value proposed, which does not fit. */
  misfit?: Json;
}

export type Weighed = { taken: Taken } | { doubt: Doubt };

type Contender = Proposal & { meaning: Meaning | Misfit };

const SOURCE_PHRASES = new Map([
  ["agent", "the agent"],
  ["action", "the action's input"],
  ["template", "the template"],
  ["carried", "earlier in this run"],
]);

export function phrase(source: string): string {
  return SOURCE_PHRASES.get(source) ?? source;
}

function sourcesOf(equals: Proposal[], spell = (source: string): string => source): string {
  const sources = [...new Set(equals.map(({ source }) => spell(source)))];
  return sources.length > 3 ? `${sources.slice(0, 3).join(", ")} and ${sources.length - 3} more` : sources.join(", ");
}

/** The proposals of the highest priority, in sets that mean the same value. */
function leadingSets(proposals: Proposal[], offer: Offer): Contender[][] {
  const highest = proposals.reduce((most, { priority }) => Math.max(most, priority ?? -Infinity), -Infinity);
  const hasAction = proposals.some(({ priority }) => priority === undefined);
  // A template only fills gaps, so it does not rival even the action's input.
  const bar = hasAction && highest === -Infinity ? 0 : highest;
  const sets = new Map<string, Contender[]>();
  for (const proposal of proposals.filter(({ priority = bar }) => priority === bar)) {
    const meaning = interpret(proposal.value, offer);
    const key = keyOf("value" in meaning ? meaning.value : proposal.value);
    sets.set(key, [...(sets.get(key) ?? []), { ...proposal, meaning }]);
  }
  return [...sets.values()];
}

function tie(sets: Contender[][]): Doubt {
  const rivals = sets.flatMap((equals) => {
    const meaning = equals[0]?.meaning;
    return meaning && "value" in meaning ? [{ value: meaning.value, source: sourcesOf(equals) }] : [];
  });
  if (rivals.length === sets.length) return { reason: "The sources disagree.", rivals, blocks: true };
  const misfit = sets.flat().find(({ meaning }) => "reason" in meaning)?.meaning as Misfit;
  return { reason: `The sources disagree. ${misfit.reason}`, couldBe: rivals, blocks: true };
}

function strength({ meaning, confidence = 100 }: Contender): number {
  return "value" in meaning ? Math.round(Math.min(confidence, meaning.fit)) : 0;
}

function noteFor(best: Contender, equals: Contender[], value: Json, overruled: Proposal | undefined): string {
  const from = `From ${sourcesOf(equals, phrase)}`;
  const parts = [
    strength(best) < 100 && best.confidence === strength(best) ? `${from}, ${strength(best)}% sure` : from,
    ...(sameValue(best.value, value) ? [] : [`given as ${quote(best.value)}`]),
    ...(overruled ? [`ahead of ${quote(overruled.value)} from ${phrase(overruled.source)}`] : []),
  ];
  return parts.join(", ");
}

/** Merges what was proposed for a field, and takes the result if it is sure enough. */
export function weigh(proposals: Proposal[], offer: Offer, threshold: number): Weighed {
  const sets = leadingSets(proposals, offer);
  if (sets.length > 1) return { doubt: tie(sets) };
  const equals = sets[0] ?? [];
  const rank = (one: Contender): number => strength(one) + ("isGuess" in one.meaning && !one.meaning.isGuess ? 0.5 : 0);
  const best = equals.reduce((leader, other) => (rank(other) > rank(leader) ? other : leader));
  const { meaning, source } = best;
  if ("reason" in meaning) {
    const couldBe = meaning.couldBe?.map(({ value }) => ({ value, source }));
    return { doubt: { reason: meaning.reason, couldBe, blocks: true, misfit: best.value } };
  }

  const { value, isGuess, fit } = meaning;
  const { displayMode } = shouldAsk(strength(best), { threshold: isGuess ? Infinity : threshold });
  const said = sameValue(best.value, value)
    ? undefined
    : `${quote(best.value)} was given, which is not an exact match.`;
  const rivals =
    offer.shape.type === "whole" && (offer.shape.inside?.mayHoldSecret ?? true) ? [{ value, source }] : undefined;
  if (displayMode === "ASK_WITHOUT_SUGGESTION") return { doubt: { reason: said ?? "The agent is unsure.", rivals } };
  if (displayMode === "SUGGEST_AND_CONFIRM") {
    const confidence = fit < 100 || best.confidence !== undefined ? strength(best) : undefined;
    return { doubt: { reason: said, suggestion: value, confidence, rivals } };
  }
  const overruled = proposals.find(
    (other) =>
      other.priority !== undefined &&
      !equals.some((equal) => sameValue(equal.value, other.value)) &&
      !sameValue(other.value, value),
  );
  const note = offer.shape.isSecret ? `From ${phrase(source)}` : noteFor(best, equals, value, overruled);
  return { taken: { value, source, note, silent: displayMode === "AUTO_PROCEED_SILENT" && !overruled } };
}

/** For a field that a person is asked whatever was proposed: the same evidence, as a suggestion. */
export function asDoubt(proposals: Proposal[], offer: Offer): Doubt {
  const weighed = weigh(proposals, offer, Infinity);
  return "doubt" in weighed ? weighed.doubt : {};
}
