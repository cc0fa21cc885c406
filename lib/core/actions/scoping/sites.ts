// What a scope for a site covers. The browser may be signed in there, so only what is described as a way
// to look about, and sounds harmless. No list could hold every word for a button that acts.
import type { Field } from "@/lib/core/actions/tools/arguments";
import { namesProduction, namesSecret, verbFor } from "@/lib/core/actions/verbs";
import { splitName, wordSet } from "@/lib/core/actions/word-set";

const NAMED_HOST = /^(?:[a-z\d-]+\.)+(?!localhost\b)[a-z]{2,}(?::\d+)?$/;
/** Nearly every button there moves money, changes a live system or shows a secret. */
const GRAVE_HOST =
  /bank|pay|stripe|wallet|coin|trad(?:e|ing)|broker|admin|(?:^|\.)(?:console|portal|dash(?:board)?|accounts?|login|auth|sso)\./;
const CLICKS = /^(?:(?:left|double)_)?click$/;
const ENTERS = /^(?:type(?: text)?|select option)$/;
/** Any other field may be a message or a setting. */
const NARROWS_A_VIEW = /\b(?:search|filter|query|sort|time range|date range)/i;
const MOVES_ABOUT =
  /\b(?:link|tab|menu|row|heading|breadcrumb|page|picker|selector|dropdown|editor|label|value|data source|view|mode radio|details|expand|collapse|zoom|last \d+ \w+)\b(?! ?item)/i;
const PRESSES = /^(?:press )?key$/;
/** Any other may be a site's shortcut for anything, and Enter presses whichever button it is on. */
const PLAIN_KEY = /^(?:Shift\+)?(?:Escape|Tab|Arrow(?:Up|Down|Left|Right)|Page(?:Up|Down)|Home|End)$/;
const ALARMING_WORDS = wordSet(`
  yes ok okay sure agree proceed continue done finish force merge push commit transfer grant share archive lock block
  book checkout cart sign logout run trigger sync import export generate resolve scale schedule comment card cvc cvv
  iban pin billing sudo reveal like follow vote star fork bid bet reserve live spam report request opt tip rate off`);
const LONGEST_TEXT = 500;

export function siteOf(host: string | undefined): string | undefined {
  const isPlain = host !== undefined && NAMED_HOST.test(host) && !GRAVE_HOST.test(host) && !namesProduction(host);
  return isPlain ? `site ${host}` : undefined;
}

function soundsHarmless(text: string): boolean {
  // The words that are listed are English ones.
  if (text.length > LONGEST_TEXT || /[^\x20-\x7e]|[$#]\s*\d/.test(text) || namesProduction(text)) return false;
  const words = splitName(text);
  const alarms = (word: string): boolean => {
    const verb = verbFor(word);
    const isMild = !verb || verb.kind === "read" || (verb.kind === "change" && verb.isAlsoNoun);
    return ALARMING_WORDS.has(word) || !(isMild || /^(?:up|down)$/.test(word));
  };
  return !words.some((word, at) => alarms(word) || namesSecret(words.slice(at, at + 2)) || namesSecret([word]));
}

/** `deed` is what a browser's tool does, such as `click`. One that goes by a position or an id alone could hit anything. */
export function isPlainGesture(deed: string, fields: Field[]): boolean {
  const texts = (key: RegExp): string[] =>
    fields.flatMap((field) => (key.test(field.key) && typeof field.value === "string" ? field.value : []));
  if (PRESSES.test(deed)) {
    const keys = texts(/^(?:key|text)$/);
    return keys.length === 1 && keys.every((key) => PLAIN_KEY.test(key));
  }
  const looksAbout = (label: string): boolean =>
    CLICKS.test(deed)
      ? NARROWS_A_VIEW.test(label) || MOVES_ABOUT.test(label)
      : ENTERS.test(deed) && NARROWS_A_VIEW.test(label);
  return texts(/^element$/).some(looksAbout) && texts(/^/).every(soundsHarmless);
}
