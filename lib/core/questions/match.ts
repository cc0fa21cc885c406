import { distance } from "fastest-levenshtein";
import { count, fold } from "./values";

export interface MatchSettings {
  /** The least similarity, from 0 to 100, at which a misspelling matches. 60 by default. */
  threshold?: number;
  caseSensitive?: boolean;
}

export interface Spellings<Item> {
  item: Item;
  names: string[];
  aliases: string[];
}

export interface Match<Item> {
  /** One item is a match. Several mean that the input is ambiguous. */
  items: Item[];
  kind: "exact" | "alias" | "prefix" | "substring" | "edit" | "none";
  confidence: number;
}

export interface FuzzyMatch {
  match: string | null;
  confidence: number;
  exactMatch: boolean;
  reason: string;
  /** Without a match: what the input could mean, or else the nearest options. */
  suggestions?: string[];
}

const DEFAULT_THRESHOLD = 60;
const MAX_MISSPELT_LENGTH = 100;
const SUGGESTIONS = 3;
const NO_MATCH: Match<never> = { items: [], kind: "none", confidence: 0 };

function similarity(left: string, right: string): number {
  const longest = Math.max(left.length, right.length);
  if (longest > MAX_MISSPELT_LENGTH) return 0;
  return Math.round((100 * (longest - distance(left, right))) / longest);
}

/** Returns a function that finds what some text means among the items. It never picks one of two equals. */
export function createMatcher<Item>(
  spellings: Spellings<Item>[],
  { threshold = DEFAULT_THRESHOLD, caseSensitive = false }: MatchSettings = {},
): (input: string) => Match<Item> {
  const normalise = caseSensitive ? (text: string): string => text.normalize("NFC").trim() : fold;
  const entries = spellings.map(({ item, names, aliases }) => ({
    item,
    spelt: names,
    names: [...new Set(names.map(normalise))],
    aliases: aliases.map(normalise),
  }));

  return (input) => {
    const text = normalise(input);
    if (text === "") return NO_MATCH;
    const tests: [Match<Item>["kind"], number, (entry: (typeof entries)[number]) => boolean][] = [
      ["exact", 100, ({ spelt }) => spelt.includes(input)],
      ["alias", 100, ({ aliases }) => aliases.includes(text)],
      ["exact", 100, ({ names }) => names.includes(text)],
      ["prefix", 85, ({ names }) => names.some((name) => name.startsWith(text))],
      ["substring", 70, ({ names }) => names.some((name) => name.includes(text))],
    ];
    for (const [kind, confidence, test] of tests) {
      const items = entries.filter(test).map(({ item }) => item);
      if (items.length > 0) return { items, kind, confidence };
    }
    const scores = entries.map(({ names }) => Math.max(...names.map((name) => similarity(text, name))));
    const best = scores.reduce((most, score) => Math.max(most, score), 0);
    if (best === 0 || best < threshold) return NO_MATCH;
    return {
      items: entries.filter((_, at) => scores[at] === best).map(({ item }) => item),
      kind: "edit",
      confidence: best,
    };
  };
}

export function nearestNames(input: string, names: string[]): string[] {
  const text = fold(input);
  return names
    .map((name) => ({ name, score: similarity(text, fold(name)) }))
    .sort((left, right) => right.score - left.score)
    .slice(0, SUGGESTIONS)
    .map(({ name }) => name);
}

const REASONS = {
  exact: "Exact match",
  alias: "Alias match",
  prefix: "Starts with match",
  substring: "Contains match",
};

/** Matches text against options: exactly or by alias (100), by a unique prefix (85), substring (70) or spelling. */
export function fuzzyMatch(
  input: string,
  options: readonly (string | { name: string } | { label: string })[],
  { aliases = {}, ...settings }: MatchSettings & { aliases?: Record<string, string> } = {},
): FuzzyMatch {
  const nameOf = (option: (typeof options)[number]): string =>
    typeof option === "string" ? option : "name" in option ? option.name : option.label;
  const names = [...new Set(options.map(nameOf))];
  const aliasesOf = (name: string): string[] => Object.keys(aliases).filter((alias) => aliases[alias] === name);
  const spellings = names.map((name) => ({ item: name, names: [name], aliases: aliasesOf(name) }));
  const { items, kind, confidence } = createMatcher(spellings, settings)(input);

  const [match, rival] = items;
  const missed = { match: null, confidence: 0, exactMatch: false };
  if (match === undefined || kind === "none") {
    return { ...missed, reason: "No match found", suggestions: nearestNames(input, names) };
  }
  if (rival !== undefined) return { ...missed, reason: "Ambiguous", suggestions: items };
  const reason = kind === "edit" ? `Fuzzy match (${count(distance(fold(input), fold(match)), "edit")})` : REASONS[kind];
  return { match, confidence, exactMatch: kind === "exact" || kind === "alias", reason };
}
