// Works out how the user stands to each word: asks for it, rules it out, or only wonders. English is read by rules of
// thumb, so wherever two readings are possible this takes the one that suggests less.
import { wordSet } from "@/lib/core/actions/word-set";
import { isNegated, lessWilling, type Stance, type Token } from "./tokens";

const DENYING_VERBS = wordSet(
  "isnt arent wasnt werent shouldnt mustnt cant cannot wont wouldnt doesnt didnt hasnt neednt aint",
);
/** With the usual slips of the finger, and those of some other languages, in which an option's English name is often written as it is. */
const NEGATORS = wordSet(`
  not no nope non never dont don without neither nor none nothing nobody except excluding ❌ 🚫
  donot dnot dnt dotn dpnt dint nto nevr nver wihtout withot witout
  nicht nie kein keine keinen ohne ne pas sans jamais nunca sin não nao sem senza niet geen не нет без`);
const FOREIGN_NEGATOR = /[不别別勿禁]|ない|ません/;
/** These negate unless they name an option themselves. By their stems. */
const NEGATING_VERBS = wordSet("avoid skip exclud omit prevent refrain forbid prohibit disallow disabl refus hat");
const NEGATING_PAIRS =
  /^(?:instead of|rather than|other than|(?:apart|aside|away) from|opposed to|(?:anything|everything|anywhere|all|any) but|(?:turn|switch|hold|keep|stay) off|(?:leave|keep|stay) out|(?:it|them|this) off|clear of|w o)$/;
const NOT_NEGATING =
  /^(?:not only|nothing but|no (?:problem|worries|matter)|(?:dont|not|never) (?:forget|hesitate)|(?:no|not) (?:more|less|fewer|later|earlier))$/;
/** Under a negation these turn it round, as in "don't delete without a backup". */
const EXCEPTIONS = wordSet("without except excluding but than skip omit");

/** These rule out the word before them: "overwrite nothing", "leave production alone", `force=false`. */
const RULES_OUT_BACKWARDS = /^(?:nothing|none|nobody|neither|no|alone|untouched|false|disabled)$/;

const COPULAS = wordSet("is are was were be seems sounds looks");
const AUXILIARIES = wordSet("is are was were should must can may will would does has");
const PRONOUNS = wordSet("i we you it they he she that which who there this them");
const WARNINGS = wordSet(`
  bad wrong dangerous risky unsafe mistake forbidden prohibited banned disallowed avoided unnecessary unwanted
  unacceptable limits terrible`);
const HEDGES = wordSet(
  "maybe perhaps might possibly unsure wonder wondering afraid worried careful beware undo accidentally against hardly later before after ask",
);
const CONDITIONS = wordSet("if unless when whenever whether until once suppose assuming provided otherwise");
const CONJUNCTIONS = wordSet("and but then so because however although though while");
const TITLE_FOLLOWS = wordSet("called named titled entitled saying about regarding");
const QUESTION_OPENERS = wordSet("should shall what whats why how which who is are does did");
const POLITE_REQUEST = /^(?:please|(?:can|could|would|will) (?:you|we))\b/;
/** A negation passes through these to what it is about. */
const FILLERS = wordSet(`
  a an the any to of from than but off out it that this thats is do doing be as in on with use using run make send go try need
  want ever even really just please i we you what t o under circumstances actually wait sorry mind scratch thanks yet now`);
const EXAMPLES = wordSet("or nor such like including especially e eg");

type Clause = Token[];

interface Negation {
  /** Nothing but fillers has followed it yet. */
  isDirect: boolean;
  isDouble: boolean;
  /** It holds to the end of the sentence. */
  lasts?: boolean;
  isOverList?: boolean;
}

function isInsideQuotation(token: Token, before: Token): boolean {
  return token.quotation !== undefined && token.quotation === before.quotation;
}

function opensSentence({ gap }: Token, before: Token): boolean {
  if (gap.includes(":") || gap.includes("..")) return false;
  const isAbbreviated = /^(?:[a-z]|vs)$/.test(before.word) || (/^\d+$/.test(before.word) && before.gap.includes("\n"));
  if (isAbbreviated && gap.startsWith(". ")) return false;
  return /[;。！？]/.test(gap) || gap.split("\n").length > 2 || (/[.!?]/.test(gap) && /\s/.test(gap));
}

function opensClause({ gap, word, quotation }: Token, before: Token): boolean {
  if (/[,:()\n–—…，]|\s-+\s|\.\./.test(gap)) return true;
  const pair = `${before.word} ${word}`;
  if (quotation !== undefined || NEGATING_PAIRS.test(pair) || NOT_NEGATING.test(pair)) return false;
  return CONJUNCTIONS.has(word) || CONDITIONS.has(word);
}

function splitAt(tokens: Token[], opens: (token: Token, before: Token) => boolean): Token[][] {
  const parts: Token[][] = [];
  for (const [at, token] of tokens.entries()) {
    const before = tokens[at - 1];
    if (!before || (!isInsideQuotation(token, before) && opens(token, before))) parts.push([token]);
    else parts.at(-1)?.push(token);
  }
  return parts;
}

function lower(tokens: Token[], stance: Stance): void {
  for (const token of tokens) token.stance = lessWilling(token.stance, stance);
}

function hasContent(clause: Clause): boolean {
  return clause.some(({ word }) => !FILLERS.has(word) && !NEGATORS.has(word) && !DENYING_VERBS.has(word));
}

function isListItem(clause: Clause | undefined): boolean {
  return (
    clause !== undefined &&
    clause.length <= 3 &&
    hasContent(clause) &&
    !clause.some(({ word }) => PRONOUNS.has(word) || word === "instead" || word === "just")
  );
}

function offersAlternative(clause: Clause | undefined): boolean {
  return clause?.some(({ word }) => word === "or" || word === "nor") ?? false;
}

/** What is left of a negation in the next clause. Only a list or an aside keeps it going. */
function carryOver(negation: Negation, before: Clause, clause: Clause, next: Clause | undefined): Negation | undefined {
  const { word = "", gap = "" } = clause[0] ?? {};
  if (word === "but" || word === "instead") return undefined;
  const isAnnounced =
    gap.includes(":") && (gap.includes("\n") || /^(?:these|following)$/.test(before.at(-1)?.word ?? ""));
  if (negation.lasts ?? (negation.isDirect || isAnnounced)) return { ...negation, isDirect: true, lasts: true };
  if (word !== "and" && (CONJUNCTIONS.has(word) || CONDITIONS.has(word))) return undefined;
  const isInList =
    word === "and"
      ? isListItem(clause)
      : EXAMPLES.has(word) ||
        offersAlternative(clause) ||
        (isListItem(clause) && (negation.isOverList ?? (isListItem(next) || offersAlternative(next))));
  return isInList ? { ...negation, isDirect: true, isOverList: true } : undefined;
}

class StanceReader {
  /** The last clause that said something, which a later "no" may take back. */
  private said: Clause = [];
  private negation: Negation | undefined;
  /** What a word of this sentence gets where no negation holds. */
  private mood: Stance = "wanted";

  constructor(private readonly isName: (token: Token) => boolean) {}

  readSentence(sentence: Token[], ending: string): void {
    const words = sentence.flatMap(({ word, quotation }) => (quotation === undefined ? word : []));
    const isAsking = /[?？]/.test(ending) || QUESTION_OPENERS.has(words[0] ?? "");
    const isHedged = isAsking || words.some((word) => HEDGES.has(word) || CONDITIONS.has(word) || WARNINGS.has(word));
    this.mood =
      isAsking && !POLITE_REQUEST.test(words.slice(0, 2).join(" ")) ? "doubted" : isHedged ? "hedged" : "wanted";
    this.negation = undefined;
    const clauses = splitAt(sentence, opensClause);
    for (const [at, clause] of clauses.entries()) {
      this.negation &&= carryOver(this.negation, clauses[at - 1] ?? [], clause, clauses[at + 1]);
      const subjectEnd = this.readClause(clause);
      if (subjectEnd > 0) {
        // "Overwrite and delete are not allowed."
        lower(clause.slice(0, subjectEnd), subjectEnd <= 3 ? "refused" : "opposed");
        for (let back = at - 1; back >= 0 && isBareItem(clauses[back]); back--) lower(clauses[back] ?? [], "refused");
      }
      if (hasContent(clause)) this.said = clause;
      else this.readAside(clause, at === clauses.length - 1);
    }
  }

  /** "No, wait" and a closing "actually, don't" are about what came before. */
  private readAside(clause: Clause, isLast: boolean): void {
    const isNo = clause.some(({ word }) => word === "no" || word === "nope") && clause.length <= 2;
    const denies = clause.some(({ word }) => isNegator(word));
    if (!isNo && !(denies && isLast)) return;
    lower(this.said, this.said.length <= 3 ? "refused" : "opposed");
    this.said = [];
    this.negation = undefined;
  }

  /** Gives the length of the clause's subject, if the rest of it rules that out. */
  private readClause(clause: Clause): number {
    const isCondition = CONDITIONS.has(clause[0]?.word ?? "");
    let [subjectEnd, copulaAt] = [0, 0];
    let title: number | undefined;
    for (const [at, token] of clause.entries()) {
      const { negation } = this;
      const { word } = token;
      if (!negation) token.stance = isCondition ? "doubted" : this.mood;
      else token.stance = negation.isDouble ? "doubted" : negation.isDirect ? "refused" : "opposed";
      if (token.gap.endsWith("!")) token.stance = "refused";
      if (token.quotation !== undefined) title = undefined;
      const isSpoken = token.quotation === undefined;
      const before = clause[at - 1]?.word ?? "";
      const verbAt = DENYING_VERBS.has(word) ? at : AUXILIARIES.has(before) ? at - 1 : -1;

      // "If it does not exist" describes, and forbids nothing.
      if (isSpoken && this.negates(clause, at) && !(isCondition && (verbAt >= 0 || at === 1))) {
        this.negation = { isDirect: true, isDouble: negation !== undefined && EXCEPTIONS.has(word) };
        this.mood = lessWilling(this.mood, "hedged");
        title = undefined;
        if (isSubject(clause[verbAt - 1])) subjectEnd = verbAt;
      } else if (negation) {
        negation.isDirect = word === "or" || (negation.isDirect && (FILLERS.has(word) || word === "and"));
      }
      token.quotation ??= title;
      if (!isSpoken || title !== undefined) continue;
      if (TITLE_FOLLOWS.has(word)) title = token.start;
      if (COPULAS.has(word) && copulaAt === 0 && isSubject(clause[at - 1])) copulaAt = at;
      if (WARNINGS.has(word) && !this.isName(token)) subjectEnd = Math.max(subjectEnd, copulaAt);
    }
    // What is talked about is not thereby asked for.
    lower(clause.slice(0, copulaAt), "hedged");
    return subjectEnd;
  }

  private negates(clause: Clause, at: number): boolean {
    const [before, token, next] = [clause[at - 1], clause[at], clause[at + 1]];
    if (!token) return false;
    const { word, stem } = token;
    const pair = `${word} ${next?.word}`;
    if (NOT_NEGATING.test(pair) || (before?.word === "why" && word === "not")) return false;
    if (isNegator(word)) return true;
    if (NEGATING_PAIRS.test(`${before?.word} ${word}`)) return true;
    return (NEGATING_VERBS.has(stem) || /^(?:stop|quit) \S+ing$/.test(pair)) && !this.isName(token);
  }
}

function isNegator(word: string): boolean {
  return NEGATORS.has(word) || DENYING_VERBS.has(word) || FOREIGN_NEGATOR.test(word);
}

function isSubject(token: Token | undefined): boolean {
  return token !== undefined && !PRONOUNS.has(token.word) && !CONJUNCTIONS.has(token.word);
}

/** One or two words that nothing has ruled out yet. */
function isBareItem(clause: Clause = []): boolean {
  return clause.length <= 2 && isListItem(clause) && !clause.some(({ stance }) => isNegated(stance));
}

/** Sets each token's stance. `isName` says which words name an option. */
export function markStances(tokens: Token[], text: string, isName: (token: Token) => boolean): void {
  const reader = new StanceReader(isName);
  const sentences = splitAt(tokens, opensSentence);
  for (const [at, sentence] of sentences.entries()) {
    reader.readSentence(sentence, sentences[at + 1]?.[0]?.gap ?? text.slice(sentence.at(-1)?.end));
  }
  for (const [at, token] of tokens.entries()) {
    const [before, next] = [tokens[at - 1], tokens[at + 1]];
    if (!before || token.quotation !== undefined || isName(token) || opensSentence(token, before)) continue;
    // With nothing after it, a negation is about what came before: "overwrite ❌", "overwrite nicht".
    const isLast = !next || opensSentence(next, token) || opensClause(next, token);
    const isOff = isLast && (token.word === "off" || isNegator(token.word));
    const isItsObject = !opensClause(token, before) && !NOT_NEGATING.test(`${token.word} ${next?.word}`);
    const isSetting = token.gap.includes(":") && token.word !== "no";
    if ((isOff || RULES_OUT_BACKWARDS.test(token.word)) && (isItsObject || isSetting)) before.stance = "refused";
  }
}
