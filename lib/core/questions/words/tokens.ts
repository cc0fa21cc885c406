import { wordSet } from "@/lib/core/actions/word-set";

/**
 * How the user stands to a word, from the most willing down. `hedged` is enough to suggest anything but a risk, and
 * `doubted` only makes a rival. `opposed` is somewhere under a negation, and `refused` is the very thing negated.
 */
const STANCES = ["wanted", "hedged", "doubted", "opposed", "refused"] as const;
export type Stance = (typeof STANCES)[number];

export interface Token {
  /** In lower case and without apostrophes. */
  word: string;
  stem: string;
  start: number;
  end: number;
  /** What stands between the token before and this one. */
  gap: string;
  stance: Stance;
  /** The same for all the tokens of one quotation or title. */
  quotation?: number;
}

/** Some tokens in a row. `to` is the place after the last. */
export interface Span {
  from: number;
  to: number;
}

/** Any sign may stand for the apostrophe of "n't", since missing that one would turn a sentence round. */
const TOKEN =
  /\d+(?:[.,_]\d+)*|\p{L}[\p{L}\p{N}\p{M}\p{Cf}]*(?:['’‘´`′]\p{L}+|(?<=[nN])[\p{P}\p{S}][tT]\b)*(?:\+\+|#)?|[$€£%❌🚫]/gu;
const QUOTATION =
  /["“„«][^"“”«»\n]{1,300}["“”»]|`[^`\n]{1,300}`|(?<![\p{L}\p{N}])['‘](?:[^'‘’\n]|['’](?=\p{L})){1,300}['’](?!\p{L})/gu;
/** Other forms of a word, and its usual short ones. */
const OTHER_FORMS = new Map(
  Object.entries({
    people: "person",
    overwritten: "overwrite",
    written: "write",
    sent: "send",
    built: "build",
    deletion: "delete",
    removal: "remove",
    prod: "production",
    dev: "development",
    euro: "eur",
    euros: "eur",
    "€": "eur",
    "£": "gbp",
  }),
);

export const ARTICLES = wordSet("a an the my our any");
/** Too common to name an option or a field by themselves. */
export const COMMON_WORDS = wordSet(`
  a an the i me my we us our you your it its this that these those is are be was do does to of in on off at by for from
  with as and or not no yes ok all any none some other new now one up out so if what which how many much should
  will can true false please`);

/** The same for a word's plural, its tenses and its adverb. It need not be a word itself. */
export function stemOf(word: string): string {
  return (OTHER_FORMS.get(word) ?? word)
    .replace(/(?<=..)ie[sd]$/, "y")
    .replace(/(?<=..(?:ive|ate|ic|ent|ful|ose|al))ly$/, "")
    .replace(/(?<=..[^su])s$/, "")
    .replace(/(?<=...)(?:ing|ed|e)$/, "")
    .replace(/(?<=..)([b-df-hj-np-tv-z])\1$/, "$1");
}

export function tokenize(text: string): Token[] {
  let last = 0;
  return [...text.matchAll(TOKEN)].map(({ 0: written, index: start }) => {
    const word = written
      .replace(/['’‘ʼ´`′\p{Cf}]|[\p{P}\p{S}](?=[tT])/gu, "")
      .normalize("NFKC")
      .toLowerCase();
    const gap = text.slice(last, start);
    last = start + written.length;
    return { word, stem: stemOf(word), start, end: last, gap, stance: "wanted" };
  });
}

/** Marks what stands in quotation marks, unless they only wrap the whole text. */
export function markQuotations(tokens: Token[], text: string): void {
  let at = 0;
  for (const { 0: quoted, index } of text.matchAll(QUOTATION)) {
    if (quoted.length === text.trim().length) return;
    for (let token = tokens[at]; token && token.start < index + quoted.length; token = tokens[++at]) {
      if (token.start > index) token.quotation = index;
    }
  }
}

/** Whether a token is written in one piece with the one before it, as in `pre-production` or `src/delete.ts`. */
export function isJoined(token: Token | undefined): boolean {
  return token !== undefined && token.start > token.gap.length && /^[-‑_./\\@]?$/.test(token.gap);
}

/** Whether a token stands after a comma or the end of a sentence, joins two clauses, or is missing. */
export function isBreak(token: Token | undefined): boolean {
  // A gap can be as long as the text, and this is asked for each field.
  return !token || /[,;\n]|[.!?]\s/.test(token.gap.slice(0, 3)) || token.word === "and" || token.word === "but";
}

export function lessWilling(left: Stance, right: Stance): Stance {
  return STANCES.indexOf(left) > STANCES.indexOf(right) ? left : right;
}

export function isNegated(stance: Stance): boolean {
  return stance === "opposed" || stance === "refused";
}
