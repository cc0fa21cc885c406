// Gives each number of a text to the field that it is about, if that is beyond doubt.
import { wordSet } from "@/lib/core/actions/word-set";
import type { Shape } from "@/lib/core/questions/model";
import { type Amount, findAmounts } from "./amounts";
import { leaders, type Listener, type Mention } from "./mention";
import { COMMON_WORDS, isJoined, lessWilling, type Token } from "./tokens";
import { convert, unitOfField } from "./units";

/** A text with more is a table, and not a request. */
const MOST_AMOUNTS = 100;
/** A field with such a name counts whatever the text counts. */
const COUNTS_ANYTHING = wordSet("count limit quantity qty amount number many n");
const MONTH =
  /^(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)$/;
const LABELS_A_NUMBER = wordSet("issue ticket pr bug version v room port line page step chapter id order at");
const INEXACT = /(?:^| )(?:than|over|under|above|below|or|between)$/;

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

/** "More than 5", "3 or 4" and "two and a half" name no one value. */
function isInexact({ from, to }: Amount, tokens: Token[]): boolean {
  const wordsAt = (start: number, end: number): string =>
    tokens
      .slice(Math.max(0, start), end)
      .map(({ word }) => word)
      .join(" ");
  const before = wordsAt(from - 3, from);
  const isRangeEnd = /(?<!from )\b\d+ (?:to|and)$/.test(before);
  const isBound = /\b(?:no|not) (?:more|less|fewer) than$/.test(before);
  return (INEXACT.test(before) && !isBound) || isRangeEnd || /^(?:or|point|and a half)\b/.test(wordsAt(to, to + 3));
}

/** Whether a number that no word ties to a field may still be the field's. */
function mayBeBare({ from, to, unit }: Amount, tokens: Token[], { cues }: Listener): boolean {
  const [before, first, after] = [tokens[from - 1], tokens[from], tokens[to]];
  if (LABELS_A_NUMBER.has(before?.word ?? "") || first?.gap.endsWith("#") || first?.word === "one") return false;
  const countsSomething = !unit && after?.gap === " " && !COMMON_WORDS.has(after.word);
  return !countsSomething || cues.words.some((word) => COUNTS_ANYTHING.has(word));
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
    const clarity = only.cues.near(tokens, amount) > 1 ? "pointed" : score > 1 ? "plain" : "faint";
    return [{ field: only.field, value: only.value, from, to, stance, clarity }];
  });
}
