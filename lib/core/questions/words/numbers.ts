// Gives each number of a text to the field that it is about, if that is beyond doubt.
import { verbFor } from "@/lib/core/actions/verbs";
import { wordSet } from "@/lib/core/actions/word-set";
import type { Shape } from "@/lib/core/questions/model";
import { type Amount, findAmounts } from "./amounts";
import { leaders, type Listener, type Mention } from "./mention";
import { COMMON_WORDS, isBreak, isJoined, lessWilling, type Token } from "./tokens";
import { convert, unitOfField } from "./units";

/** A text with more is a table, and not a request. */
const MOST_AMOUNTS = 100;
/** A field with such a name counts whatever the text counts. */
const COUNTS_ANYTHING = wordSet("count limit quantity qty amount number many n");
const MONTH =
  /^(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)$/;
const LABELS_A_NUMBER = wordSet("issue ticket pr bug version v room port line page step chapter id order invoice at");
const INEXACT = /(?:^| )(?:than|over|under|above|below|or|between|another)$/;
const CHANGES_BY = /\b(?:increase|decrease|raise|lower|reduce|bump|extend|cut|grow|shrink|up|down)\b.* by$/;
const AT_LEAST = /\b(?:at least|(?:no|not) (?:less|fewer) than)$/;
const AT_MOST = /\b(?:at most|(?:no|not) more than)$/;

function fits(value: number, { min = -Infinity, max = Infinity, integer }: Shape): boolean {
  return (
    value >= min && value <= max && Math.abs(value) <= Number.MAX_SAFE_INTEGER && (!integer || Number.isInteger(value))
  );
}

/** Part of a title, a date, a time of day or a name such as `ENG-12`. */
function isNoQuantity({ from, to, unit }: Amount, tokens: Token[]): boolean {
  const [before, first, after] = [tokens[from - 1], tokens[from], tokens[to]];
  const isDigits = (token: Token | undefined): boolean => /^\d/.test(token?.word ?? "");
  return (
    first?.quotation !== undefined ||
    isJoined(first) ||
    (isJoined(after) && (after?.gap !== "-" || isDigits(after))) ||
    (first?.gap === ":" && isDigits(before)) ||
    (after?.gap === ":" && isDigits(after)) ||
    (!unit &&
      (MONTH.test(before?.word ?? "") ||
        MONTH.test(after?.word ?? "") ||
        /^(?:am|pm|oclock)$/.test(after?.word ?? ""))) ||
    after?.word === "ago"
  );
}

function wordsAt(tokens: Token[], from: number, to: number): string {
  return tokens
    .slice(Math.max(0, from), to)
    .map(({ word }) => word)
    .join(" ");
}

function boundOf({ from }: Amount, tokens: Token[]): Mention["bound"] {
  const before = wordsAt(tokens, from - 3, from);
  return AT_LEAST.test(before) ? "min" : AT_MOST.test(before) ? "max" : undefined;
}

/** "More than 5", "3 or 4", "two and a half" and "2 more" name no one value. */
function isInexact(amount: Amount, tokens: Token[]): boolean {
  const { from, to } = amount;
  const before = wordsAt(tokens, from - 5, from);
  const isRangeEnd = /(?<!from )\b\d+ (?:to|and)$/.test(before);
  return (
    (INEXACT.test(before) && !boundOf(amount, tokens)) ||
    isRangeEnd ||
    CHANGES_BY.test(before) ||
    /^(?:or|point|and a half|more|fewer|less|extra|additional)\b/.test(wordsAt(tokens, to, to + 3))
  );
}

/** Whether a number that no word ties to a field may still be the field's. */
function mayBeBare(amount: Amount, tokens: Token[], { cues }: Listener): boolean {
  const { from, to, unit } = amount;
  const [before, first, after] = [tokens[from - 1], tokens[from], tokens[to]];
  if (LABELS_A_NUMBER.has(before?.word ?? "") || first?.gap.endsWith("#") || first?.word === "one") return false;
  const countsSomething = !unit && after?.gap === " " && !COMMON_WORDS.has(after.word);
  if (countsSomething) return cues.words.some((word) => COUNTS_ANYTHING.has(word));
  // After a noun it names a thing, as in "refund booking 4471".
  const followsNoun =
    before &&
    from > 1 &&
    !isBreak(before) &&
    !isBreak(first) &&
    !COMMON_WORDS.has(before.word) &&
    !verbFor(before.word);
  return Boolean(unit ?? boundOf(amount, tokens)) || !followsNoun;
}

export function numberMentions(tokens: Token[], listeners: Listener[]): Mention[] {
  if (listeners.length === 0) return [];
  const amounts = findAmounts(tokens).filter((amount) => !isNoQuantity(amount, tokens));
  if (amounts.length > MOST_AMOUNTS) return [];
  const fields = listeners.map((one) => ({ ...one, unit: unitOfField(one.cues.words, one.field.shape.description) }));
  return amounts.flatMap((amount, at): Mention[] => {
    const { from, to } = amount;
    // In "from 2 to 5", 2 is how things stand.
    if (tokens[from - 1]?.word === "from" && tokens[to]?.word === "to" && amounts[at + 1]?.from === to + 1) return [];
    const scoreOf = ({ cues, unit }: (typeof fields)[number]): number =>
      cues.near(tokens, amount) + (unit && unit.kind === amount.unit?.kind ? 2 : 0);
    const fitting = leaders(fields, scoreOf).flatMap((one) => {
      const value = amount.value === undefined ? undefined : convert(amount.value, amount.unit, one.unit);
      return value !== undefined && fits(value, one.field.shape) ? { ...one, value } : [];
    });
    const [only, rival] = fitting;
    if (!only || rival) return [];
    const score = scoreOf(only);
    if (score === 0 && !(amounts.length === 1 && mayBeBare(amount, tokens, only))) return [];
    const stance = lessWilling(tokens[from]?.stance ?? "doubted", isInexact(amount, tokens) ? "doubted" : "wanted");
    // "In 10 minutes" more often says when than for how long.
    const isPlain = score > 1 && tokens[from - 1]?.word !== "in";
    const clarity = only.cues.near(tokens, amount) > 1 ? "pointed" : isPlain ? "plain" : "faint";
    return [{ field: only.field, value: only.value, from, to, stance, clarity, bound: boundOf(amount, tokens) }];
  });
}
