import type { Action } from "@/lib/contract/request";
import { EDITS, type Found, found, READS } from "@/lib/core/judge/findings";
import type { Scope } from "@/lib/core/judge/shell/scope";
import { effectsOfVerb, namesProduction, namesSecret, thirdPerson, verbFor } from "@/lib/core/judge/verbs";
import { splitName } from "@/lib/core/judge/word-set";
import { brief, listOf } from "@/lib/core/judge/wording";
import { type Field, priceIn, textsAt } from "./arguments";
import { touchPaths } from "./built-in";
import { type DescriptionReading, type NameReading, readDescription, readName } from "./tool-name";

const LOCAL_GIT = /^git (?:add|commit|checkout|switch|init|create branch)$/;
/** Checking in a guest and ticking a box are changes. */
const CHECKS_SOMETHING_OFF = /\bcheck (?:in|out|off)\b|^(?:browser|page|element) check$/;
/** These verbs often name work that writes its results, so a description that speaks of a change is believed. */
const MAY_ALSO_WRITE = /^(?:check|analy[sz]e|inspect|audit|scan|review)$/;
/** A tool made from an OpenAPI document queries through that API, and takes no statement. */
const TAKES_A_STATEMENT = /^(?!api ).*\b(?:database|db|sql) (?:query|statement)$/;
const RETURNS_A_SECRET = /\b(?:kubeconfig|connection (?:string|uri)|private key|plain ?text|decrypted)\b/i;

/** One call of a tool that Sayso knows only by its name, description and arguments. */
export interface ToolCall {
  action: Action;
  name: string;
  /** The name as lower-case words with spaces between them. */
  phrase: string;
  server?: string;
  fields: Field[];
  scope: Scope;
}

/** "a pull request", "an issue", but "issues to backlog". */
function withArticle(nouns: string[]): string {
  const phrase = nouns.join(" ");
  const [head = ""] = ` ${phrase}`.split(/ (?:to|from|in|on|by|for|with|or|and|all|many|as)\b/, 1);
  if (head.trim() === "" || /(?:[^s]s|data|money)$/.test(head)) return phrase;
  return `${/^(?:[aeio]|u(?!s|ni))/.test(phrase) ? "an" : "a"} ${phrase}`;
}

export function describeChange({ action, name, server, fields }: ToolCall, { verb, nouns }: NameReading): Found[] {
  const effects = effectsOfVerb(verb, nouns);
  const isPayment = effects.includes("money") || (textsAt(fields, /^currency/).length > 0 && verb.kind !== "delete");
  const price = isPayment
    ? priceIn(fields, /stripe/i.test(`${server} ${action.tool}`) || fields.some(({ key }) => key === "payment_intent"))
    : undefined;
  const recipients = textsAt(fields, /^(?:to|cc|bcc|recipients?|channel|phone(?:_number)?|to_\w+)$/);
  const [target] = textsAt(fields, /^(?:name|title|id|key|path|\w+_(?:name|id|key))$/);
  const thing = [
    target && !price && recipients.length === 0 ? nouns.join(" ") : withArticle(nouns),
    price && nouns.length > 0 ? `of ${price}` : price,
  ]
    .filter(Boolean)
    .join(" ");
  const isSpelledOut = !verb.isAlsoNoun || splitName(name)[0] === verb.word;
  const sentence = [
    isSpelledOut
      ? `${thirdPerson(verb.word)} ${thing}`.trim()
      : `Makes a change with ${brief(name)}${price ? `, for ${price}` : ""}`,
    recipients.length > 0 ? `to ${listOf(recipients)}` : target && !price && `"${brief(target)}"`,
    server && `in ${brief(server)}`,
  ]
    .filter(Boolean)
    .join(" ");
  const isLive = textsAt(fields, /^(?:env|environment|stage|target|namespace|cluster|context|database)$/).some(
    namesProduction,
  );
  const all = new Set([
    ...effects,
    ...(price ? (["money"] as const) : []),
    ...(isLive ? (["production"] as const) : []),
  ]);
  return found([...all], `${sentence}.`, price ? { price } : {});
}

function reads(nouns: string[], verb?: string): Found[] {
  const listsNames = (verb === "list" || verb === "search") && !nouns.some((noun) => noun.startsWith("cookie"));
  return namesSecret(nouns) && !listsNames
    ? found("secrets", `Reads ${brief(nouns.join(" "))}, which may be secret.`)
    : READS;
}

function isDoubtfulRead({ phrase, fields }: ToolCall, { verb }: NameReading, description: DescriptionReading): boolean {
  const hidesItsStatement =
    TAKES_A_STATEMENT.test(phrase) &&
    textsAt(fields, /^(?:sql|query|statement)$/).length === 0 &&
    !/read-only/i.test(description.opening);
  return (
    hidesItsStatement ||
    CHECKS_SOMETHING_OFF.test(phrase) ||
    (MAY_ALSO_WRITE.test(verb.word) && description.mentionsChange)
  );
}

/** A description can always add a risk. It settles a name only if that has no verb of its own, and the two agree. */
export function readByName(call: ToolCall): Found[] {
  const { action, name, phrase, server, fields, scope } = call;
  const namesFiles = fields.some(({ key }) => /^(?:paths?|force)$/.test(key));
  if (LOCAL_GIT.test(phrase) && !(phrase === "git checkout" && namesFiles)) {
    return [...EDITS, ...touchPaths("append", textsAt(fields, /^repo_path$/), scope)];
  }
  const named = phrase === "query" ? undefined : readName(name);
  if (named && named.verb.kind !== "read") return describeChange(call, named);

  const description = readDescription(action.description ?? "");
  const { opening, verb, mentionsChange } = description;
  const quoted = `Uses ${brief(name)}, which says: "${brief(opening, 100)}".`;
  const grantKey = `tool ${server ? `${server}/` : ""}${name}`;
  const isPlainRead = named !== undefined && !isDoubtfulRead(call, named, description);
  const unknown = isPlainRead
    ? []
    : found("unknown", `Sayso doesn't know what the tool ${brief(name)} does.`, { grantKey });
  if (verb && verb.kind !== "read" && (!verb.isAlsoNoun || !named || named.verb.isAlsoNoun)) {
    return [...found(effectsOfVerb(verb, []), quoted), ...unknown];
  }
  if (named?.verb.isAlsoNoun && !verb && mentionsChange) return found("external", quoted);
  if (RETURNS_A_SECRET.test(opening)) return [...found("secrets", quoted), ...unknown];
  if (named) return isPlainRead ? reads(named.nouns, named.verb.word) : unknown;
  const words = splitName(name);
  const subject = words.at(-1)?.replace(/(?:ie|e)?s$/, "") ?? "";
  const isAboutIt =
    (subject.length > 2 && opening.toLowerCase().includes(subject)) ||
    words.some((word) => verbFor(word)?.kind === "read");
  const agrees = phrase === "query" ? /read-only/i.test(opening) : isAboutIt;
  return verb && agrees && !mentionsChange ? reads(words) : unknown;
}
