// Finds the numbers of a text, in digits or in words, with their units.
import { wordsOf } from "@/lib/core/actions/word-set";
import { isJoined, type Span, type Token } from "./tokens";
import { type Unit, unitNamed } from "./units";

export interface Amount extends Span {
  /** Absent if its spelling is ambiguous, as that of `1,5` and `1.000` is. */
  value?: number;
  unit?: Unit;
}

const SMALL = wordsOf(`zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen
  sixteen seventeen eighteen nineteen`);
const TENS = wordsOf("twenty thirty forty fifty sixty seventy eighty ninety");
const NUMBER_WORDS = new Map([
  ...SMALL.map((word, at): [string, number] => [word, at]),
  ...TENS.map((word, at): [string, number] => [word, 20 + 10 * at]),
]);
const SCALES = new Map(Object.entries({ dozen: 12, hundred: 100, k: 1e3, thousand: 1e3, million: 1e6, billion: 1e9 }));

function readDigits(word: string): number | undefined {
  if (/^[1-9]\d{0,2}\.000$/.test(word)) return undefined;
  return /^(?:\d+|[1-9]\d{0,2}(?:[,_]\d{3})+)(?:\.\d+)?$/.test(word) ? Number(word.replace(/[,_]/g, "")) : undefined;
}

function follows(token: Token | undefined): token is Token {
  return token !== undefined && /^[ \u00a0\u202f-]?$/.test(token.gap);
}

function inDigits(tokens: Token[], from: number): Amount {
  let digits = tokens[from]?.word ?? "";
  let to = from + 1;
  for (let next = tokens[to]; next && /^[ \u00a0\u202f'’]\d{3}$/.test(next.gap + next.word); next = tokens[++to]) {
    digits += `,${next.word}`;
  }
  const gap = tokens[from]?.gap.slice(-2) ?? "";
  const value = readDigits(/(?:^|\s)\.$/.test(gap) && !isJoined(tokens[from]) ? `0.${digits}` : digits);
  const next = tokens[to];
  const scale = follows(next) ? SCALES.get(next.word) : undefined;
  return { from, to: scale ? to + 1 : to, value: value && Number((value * (scale ?? 1)).toPrecision(15)) };
}

function inWords(tokens: Token[], from: number): Amount | undefined {
  const [first, second, third] = [0, 1, 2].map((ahead) => tokens[from + ahead]?.word ?? "");
  const isArticle = (word = ""): boolean => word === "a" || word === "an";
  if (first === "half" && isArticle(second) && unitNamed(third)) return { from, to: from + 2, value: 0.5 };
  if (isArticle(first) && unitNamed(second)?.kind === "time" && second !== "second")
    return { from, to: from + 1, value: 1 };
  let to = isArticle(first) && SCALES.has(second ?? "") ? from + 1 : from;
  let [total, group] = [0, to - from];
  for (let token = tokens[to]; token && (to === from || follows(token)); token = tokens[++to]) {
    const [number, scale] = [NUMBER_WORDS.get(token.word), SCALES.get(token.word)];
    const hasRoom = group % 100 === 0 || (group % 10 === 0 && group % 100 >= 20 && (number ?? 10) < 10);
    const joins =
      token.word === "and" && total + group >= 100 && hasRoom && NUMBER_WORDS.has(tokens[to + 1]?.word ?? "");
    if (number !== undefined && hasRoom) group += number;
    else if (scale && group > 0) [total, group] = scale < 1000 ? [total, group * scale] : [total + group * scale, 0];
    else if (!joins) break;
  }
  return to > from ? { from, to, value: total + group } : undefined;
}

function withSignAndUnit(amount: Amount, tokens: Token[]): Amount {
  let { from, to, value } = amount;
  const before = tokens[from - 1];
  let unit = /^[$€£]$/.test(before?.word ?? "") ? unitNamed(before?.word) : undefined;
  if (unit) from--;
  else if (follows(tokens[to]) && (unit = unitNamed(tokens[to]?.word))) to++;
  const first = tokens[from];
  const isMinus = /^(?:minus|negative)$/.test(tokens[from - 1]?.word ?? "");
  if (value && (isMinus || (/[-−]$/.test(first?.gap ?? "") && !isJoined(first)))) value = -value;
  return { from: isMinus ? from - 1 : from, to, value, unit };
}

export function findAmounts(tokens: Token[]): Amount[] {
  const amounts: Amount[] = [];
  for (let from = 0; from < tokens.length; from++) {
    const bare = /^\d/.test(tokens[from]?.word ?? "") ? inDigits(tokens, from) : inWords(tokens, from);
    if (!bare) continue;
    const amount = withSignAndUnit(bare, tokens);
    const last = amounts.at(-1);
    // "1 hour 30 minutes" is one length of time.
    const isRest = last?.unit && amount.unit?.kind === last.unit.kind && amount.unit.size < last.unit.size;
    const isAdjacent =
      last && (last.to === amount.from || (last.to + 1 === amount.from && tokens[last.to]?.word === "and"));
    if (isRest && isAdjacent && last.unit && amount.unit && last.value && amount.value) {
      const value = (last.value * last.unit.size) / amount.unit.size + amount.value;
      Object.assign(last, { to: amount.to, unit: amount.unit, value });
    } else {
      amounts.push(amount);
    }
    from = amount.to - 1;
  }
  return amounts;
}
