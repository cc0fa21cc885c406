import type { Json } from "@/lib/contract/json";
import { splitName } from "@/lib/core/actions/word-set";
import type { Field } from "@/lib/core/questions/model";
import { COMMON_WORDS, isBreak, type Span, type Stance, stemOf, type Token } from "./tokens";

/** Some words of the text, as a value of one field. */
export interface Mention extends Span {
  field: Field;
  value: Json;
  stance: Stance;
  /**
   * How surely the words are about this field. A `faint` one can only be suggested, a `plain` one can also put a given
   * value in doubt, and a `pointed` one can also bring up an optional field.
   */
  clarity: "faint" | "plain" | "pointed";
  /** The words set a limit, as "at least 2" does, which other values also keep. */
  bound?: "min" | "max";
  /** What a person should know of how it was read. */
  note?: string;
}

const REACH = 3;
const LONGEST_TITLE = 200;
/** The little words that point at a field with such a name. */
const POINTERS: [name: RegExp, pointers: string[]][] = [
  [/^(?:from|source|src|origin|old|start|begin|since|after)$/, ["from", "since", "after", "between", "starting"]],
  [/^(?:to|target|dest|destination|new|end|until|before)$/, ["to", "into", "until", "till", "through", "before"]],
  [/^(?:due|deadline|expires|expiry)$/, ["by", "due", "before", "until"]],
  [/^(?:min|minimum)$/, ["least", "min", "minimum"]],
  [/^(?:max|maximum|limit)$/, ["most", "max", "maximum", "top", "first"]],
];

/** The words by which a text refers to a field. */
export class Cues {
  readonly words: string[];
  private readonly stems: Set<string>;
  private readonly pointers: Set<string>;

  constructor({ path, shape }: Field) {
    const names = [path.at(-1) ?? "", shape.title].map((name) => name.slice(0, LONGEST_TITLE));
    this.words = [...new Set(names.flatMap(splitName))];
    this.stems = new Set(this.words.filter((word) => !COMMON_WORDS.has(word)).map(stemOf));
    const own = splitName(names[0] ?? "");
    this.pointers = new Set(
      POINTERS.flatMap(([name, pointers]) => (own.some((word) => name.test(word)) ? pointers : [])),
    );
  }

  has(token: Token | undefined): boolean {
    return token !== undefined && this.stems.has(token.stem);
  }

  /** How strongly the words around a span, within its clause, refer to the field. 0 if none does. */
  near(tokens: Token[], { from, to }: Span): number {
    let score = this.pointers.has(tokens[from - 1]?.word ?? "") ? 1 : 0;
    for (let step = 1; step <= REACH && !isBreak(tokens[from - step + 1]); step++) {
      if (/^\d/.test(tokens[from - step]?.word ?? "") && tokens[from - step - 1]?.word !== "from") break;
      if (this.has(tokens[from - step])) score += REACH + 1 - step;
    }
    for (let step = 1; step < REACH && !isBreak(tokens[to + step - 1]); step++) {
      if (COMMON_WORDS.has(tokens[to + step - 1]?.word ?? "")) break;
      if (this.has(tokens[to + step - 1])) score += REACH + 1 - step;
    }
    return score;
  }
}

/** Those with the highest score. */
export function leaders<Item>(items: Item[], scoreOf: (item: Item) => number): Item[] {
  const scores = items.map(scoreOf);
  const best = scores.reduce((most, score) => Math.max(most, score), -Infinity);
  return items.filter((_, at) => scores[at] === best);
}

/** A field that the text may speak of. */
export interface Listener {
  field: Field;
  cues: Cues;
}
