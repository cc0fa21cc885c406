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
const MAX_NAME_LENGTH = 2000;
export const MAX_MISSPELT_LENGTH = 100;
const SUGGESTIONS = 3;
const NO_MATCH: Match<never> = { items: [], kind: "none", confidence: 0 };

function similarity(left: string, right: string): number {
  const longest = Math.max(left.length, right.length);
  if (longest > MAX_MISSPELT_LENGTH) return 0;
  return Math.round((100 * (longest - distance(left, right))) / longest);
}

function indexBy<Entry>(entries: Entry[], keysOf: (entry: Entry) => string[]): Map<string, Entry[]> {
  const index = new Map<string, Entry[]>();
  for (const entry of entries) {
    for (const key of new Set(keysOf(entry))) {
      const sharing = index.get(key) ?? [];
      sharing.push(entry);
      index.set(key, sharing);
    }
  }
  return index;
}

/** Finds what some text means among items. It never picks one of two equals. */
export class Matcher<Item> {
  private readonly entries: (Spellings<Item> & { plain: string[] })[];
  private readonly bySpelling: Map<string, Spellings<Item>[]>;
  private readonly byAlias: Map<string, Spellings<Item>[]>;
  private readonly byName: Map<string, Spellings<Item>[]>;

  constructor(
    spellings: Spellings<Item>[],
    private readonly settings: MatchSettings = {},
  ) {
    const normalise = (names: string[]): string[] => [...new Set(names.map((name) => this.normalise(name)))];
    this.entries = spellings.map((spelling) => ({ ...spelling, plain: normalise(spelling.names) }));
    this.bySpelling = indexBy(this.entries, ({ names }) => names);
    this.byAlias = indexBy(this.entries, ({ aliases }) => normalise(aliases));
    this.byName = indexBy(this.entries, ({ plain }) => plain);
  }

  /** By name or alias, in one look-up. */
  exactly(input: string): Match<Item> | undefined {
    const text = this.normalise(input);
    const spelt = this.bySpelling.get(input);
    const aliased = spelt ? undefined : this.byAlias.get(text);
    const found = text === "" ? undefined : (spelt ?? aliased ?? this.byName.get(text));
    return found && { items: found.map(({ item }) => item), kind: aliased ? "alias" : "exact", confidence: 100 };
  }

  /** By prefix, substring or edit distance, which means a look at every item. */
  roughly(input: string): Match<Item> {
    const text = this.normalise(input);
    if (text === "") return NO_MATCH;
    const having = (test: (name: string) => boolean): Item[] =>
      this.entries.filter(({ plain }) => plain.some(test)).map(({ item }) => item);
    const prefixed = having((name) => name.startsWith(text));
    if (prefixed.length > 0) return { items: prefixed, kind: "prefix", confidence: 85 };
    const containing = having((name) => name.includes(text));
    if (containing.length > 0) return { items: containing, kind: "substring", confidence: 70 };

    const scores = this.entries.map(({ plain }) => Math.max(...plain.map((name) => similarity(text, name))));
    const best = scores.reduce((most, score) => Math.max(most, score), 0);
    if (best === 0 || best < (this.settings.threshold ?? DEFAULT_THRESHOLD)) return NO_MATCH;
    const items = this.entries.filter((_, at) => scores[at] === best).map(({ item }) => item);
    return { items, kind: "edit", confidence: best };
  }

  private normalise(text: string): string {
    if (text.length > MAX_NAME_LENGTH) return text;
    return this.settings.caseSensitive ? text.normalize("NFC").trim() : fold(text);
  }
}

/** The one name that some text spells, in any letter case. */
export function findName(input: string, names: string[]): string | undefined {
  const matcher = new Matcher(names.map((name) => ({ item: name, names: [name], aliases: [] })));
  const [name, rival] = matcher.exactly(input)?.items ?? [];
  return rival === undefined ? name : undefined;
}

export function nearestNames(input: string, names: string[]): string[] {
  const text = fold(input.slice(0, MAX_NAME_LENGTH));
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
  const matcher = new Matcher(spellings, settings);
  const { items, kind, confidence } = matcher.exactly(input) ?? matcher.roughly(input);

  const [match, rival] = items;
  const missed = { match: null, confidence: 0, exactMatch: false };
  if (match === undefined || kind === "none") {
    return { ...missed, reason: "No match found", suggestions: nearestNames(input, names) };
  }
  if (rival !== undefined) return { ...missed, reason: "Ambiguous", suggestions: items };
  const reason = kind === "edit" ? `Fuzzy match (${count(distance(fold(input), fold(match)), "edit")})` : REASONS[kind];
  return { match, confidence, exactMatch: kind === "exact" || kind === "alias", reason };
}
