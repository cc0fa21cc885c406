// Finds the options and the yes/no fields that a text names.
import type { Json } from "@/lib/contract/json";
import { verbFor } from "@/lib/core/actions/verbs";
import { splitName, wordSet } from "@/lib/core/actions/word-set";
import { shapesOf } from "@/lib/core/questions/field-set";
import { keyOf, spell } from "@/lib/core/questions/values";
import { leaders, type Listener, type Mention } from "./mention";
import {
  ARTICLES,
  COMMON_WORDS,
  isBreak,
  isJoined,
  isNegated,
  lessWilling,
  type Span,
  stemOf,
  type Token,
  tokenize,
} from "./tokens";

const MOST_WORDS = 8;
const LONGEST_NAME = 100;
/** Saying the same again adds nothing, and many fields may share a name. */
const MOST_REPEATS = 8;
/** `is_draft` and `include_archived` are spoken of without their first word. */
const SWITCH_PREFIXES = wordSet("is has should enable use allow include with send do as");
const NEGATING_PREFIXES = wordSet("no not non dont never skip without disable exclude");
const POINTS_AT_A_VALUE = wordSet("to as in on into with using use via");
const ASKS_FOR_A_STATE = wordSet("be it them get");
const POINTS_AT_A_VERB = wordSet("as with using use via by");
/** All that stands before the verb of a request, as in "could you please just overwrite it". */
const LEADS_A_REQUEST = wordSet(`
  please pls plz just now then so also first ok okay yes yeah sure go ahead feel free lets do a an try always instead
  can could would will should must may i id we you it them want need like to be get`);
const LONGEST_LEAD = 8;

interface Name extends Listener {
  value: Json;
  words: string[];
  /** Only the verb that it begins with, as "delete" is of `delete_branch`. */
  isPart?: boolean;
  /** The rest of a name such as `no_overwrite`, so that ruling it out asks for the option. */
  isInverse?: boolean;
}

function withoutArticles(words: string[]): string[] {
  return words.length > 1 ? words.filter((word) => !ARTICLES.has(word)) : words;
}

function keyOfWords(words: string[]): string {
  return words.map(stemOf).join(" ");
}

function spellingsOf(written: string, isSwitch: boolean): Omit<Name, keyof Listener | "value">[] {
  if (written.length > LONGEST_NAME) return [];
  const asWritten = withoutArticles(tokenize(written).map(({ word }) => word));
  const words = /\p{Ll}\p{Lu}/u.test(written) ? withoutArticles(splitName(written)) : asWritten;
  const [first = "", ...rest] = words;
  if (rest.length === 0) return [{ words }];
  const verb = verbFor(first);
  const isInverse = NEGATING_PREFIXES.has(first);
  const isPrefixed = isSwitch && SWITCH_PREFIXES.has(first);
  return [
    { words },
    { words: asWritten },
    { words: [words.join("")] },
    ...(isInverse || isPrefixed ? [{ words: rest, isInverse }] : []),
    ...(verb && !verb.isAlsoNoun && !isInverse && !isPrefixed ? [{ words: [first], isPart: true }] : []),
  ];
}

function namesOf({ field, cues }: Listener): Name[] {
  const named = (value: Json, written: string[], isSwitch: boolean): Name[] =>
    [...new Set(written)].flatMap((one) => spellingsOf(one, isSwitch)).map((name) => ({ field, cues, value, ...name }));
  if (field.shape.type === "boolean") return named(true, [field.path.at(-1) ?? "", field.shape.title], true);
  const choices = new Map(shapesOf(field).flatMap(({ menu }) => menu.choices.map((one) => [keyOf(one.value), one])));
  return [...choices.values()].flatMap(({ value, label, aliases }) =>
    value === null ? [] : named(value, [spell(value), label, ...aliases], false),
  );
}

/** The names of a request's options, by their stems. Looking up a text takes one pass over it. */
export class NameIndex {
  private readonly byKey = new Map<string, Name[]>();

  constructor(listeners: Listener[]) {
    for (const name of listeners.flatMap(namesOf)) {
      const key = keyOfWords(name.words);
      const sharing = this.byKey.get(key) ?? [];
      sharing.push(name);
      this.byKey.set(key, sharing);
    }
  }

  has({ stem }: Token): boolean {
    return this.byKey.has(stem);
  }

  mentionsIn(tokens: Token[]): Mention[] {
    const repeats = new Map<string, number>();
    const found: Mention[][] = [];
    for (let from = 0; from < tokens.length; from++) {
      const match = this.longestAt(tokens, from);
      if (!match) continue;
      const said = `${match.key} ${tokens[from]?.stance} ${tokens[from]?.quotation === undefined}`;
      repeats.set(said, (repeats.get(said) ?? 0) + 1);
      if ((repeats.get(said) ?? 0) <= MOST_REPEATS) found.push(readNames(match.names, tokens, { from, to: match.to }));
      from = match.to - 1;
    }
    return found.flat();
  }

  private longestAt(tokens: Token[], from: number): { key: string; names: Name[]; to: number } | undefined {
    let longest;
    let key = "";
    for (const [at, { word, stem, gap }] of tokens.slice(from, from + MOST_WORDS).entries()) {
      if (at > 0 && /[;!?\n]|[.,]\s/.test(gap)) break;
      if (at > 0 && ARTICLES.has(word)) continue;
      key = at === 0 ? stem : `${key} ${stem}`;
      const names = this.byKey.get(key);
      if (names) longest = { key, names, to: from + at + 1 };
    }
    return longest;
  }
}

/** Whether a verb opens a request, and is not just spoken of as in "I'm scared you'll delete it". */
function isRequested(tokens: Token[], from: number): boolean {
  if (tokens[from]?.gap.endsWith("--")) return true;
  for (let at = from; from - at < LONGEST_LEAD; at--) {
    const before = tokens[at - 1];
    if (!before || isBreak(tokens[at]) || /^(?:and|but|then|so)$/.test(before.word)) return true;
    if (!LEADS_A_REQUEST.has(before.word) && !before.word.endsWith("ly")) return false;
  }
  return false;
}

function readName(name: Name, tokens: Token[], span: Span): Mention | undefined {
  const { field, cues, value, words, isPart, isInverse } = name;
  const { from, to } = span;
  const [before, first, last, after] = [tokens[from - 1], tokens[from], tokens[to - 1], tokens[to]];
  if (!first || !last) return undefined;
  const isCued = cues.near(tokens, span) > (words.every((word) => /^\d/.test(word)) ? 1 : 0);
  const lead = ARTICLES.has(before?.word ?? "") ? tokens[from - 2] : before;
  const isPointedAt = isCued || POINTS_AT_A_VALUE.has(lead?.word ?? "");
  const isCapitals = first.word.length > 1 && field.shape.menu.find(first.word.toUpperCase()) !== undefined;
  if (words.every((word) => COMMON_WORDS.has(word) || /^\d|^.$/.test(word)) && !isCued && !(isCapitals && isPointedAt))
    return undefined;

  // A name with a "no" of its own is not negated by it.
  let stance = words.some((word) => NEGATING_PREFIXES.has(word))
    ? first.stance
    : lessWilling(first.stance, last.stance);
  if (first.quotation !== undefined) {
    const isWhole = before?.quotation !== first.quotation && after?.quotation !== first.quotation;
    if (!isWhole || !(isPointedAt || isNegated(stance))) return undefined;
    stance = lessWilling(stance, "hedged");
  }
  if (isInverse)
    return stance === "refused" ? { field, value, from, to, stance: "wanted", clarity: "pointed" } : undefined;
  const isInLongerWord = (isJoined(first) && !cues.has(before)) || (isJoined(after) && !cues.has(after));
  if (isInLongerWord && !isNegated(stance) && !/^[€£]$/.test(first.word)) return undefined;
  // No list holds every way to warn of a risk, so a verb is wanted only where it is plainly asked for.
  const isVerb = verbFor(words[0] ?? "") !== undefined;
  if (isVerb && !isCued && !POINTS_AT_A_VERB.has(lead?.word ?? "") && !isRequested(tokens, from))
    stance = lessWilling(stance, "hedged");

  // "Tasks created today" asks for nothing to be created, while "I want it merged" does ask.
  const onlyDescribes =
    /(?:ed|en)$/.test(last.word) && last.word !== words.at(-1) && !ASKS_FOR_A_STATE.has(before?.word ?? "");
  const isPointed = isPointedAt || words.length > 1 || field.shape.type === "boolean";
  return {
    field,
    value,
    from,
    to,
    stance,
    clarity: isPart || onlyDescribes ? "faint" : isPointed ? "pointed" : "plain",
  };
}

/** What one span means, where it may name several options or belong to several fields. */
function readNames(names: Name[], tokens: Token[], span: Span): Mention[] {
  const written = withoutArticles(tokens.slice(span.from, span.to).map(({ word }) => word)).join(" ");
  const read = names.flatMap((name) => {
    const mention = readName(name, tokens, span);
    return mention ? { name, mention } : [];
  });
  const negated = read.filter(({ mention }) => isNegated(mention.stance));
  const asked = read.filter(({ mention }) => !isNegated(mention.stance));
  const whole = leaders(asked, ({ name }) => Number(!name.isPart));
  const nearest = leaders(whole, ({ name }) => name.cues.near(tokens, span));
  const best = leaders(nearest, ({ name }) => Number(name.words.join(" ") === written)).map(({ mention }) => mention);
  const isAmbiguous = best.some(({ field, value }) => field !== best[0]?.field || value !== best[0].value);
  return [
    ...negated.map(({ mention }) => mention),
    ...best.map((mention): Mention => (isAmbiguous ? { ...mention, stance: "doubted" } : mention)),
  ];
}
