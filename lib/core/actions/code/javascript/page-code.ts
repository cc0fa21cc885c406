// Code that a browser tool runs in a page, or against one.
import {
  argumentsIn,
  dottedAt,
  inside,
  isOperator,
  plainString,
  runsIn,
  type Token,
  UnclearCode,
} from "@/lib/core/actions/code/tokens";
import { READ_LIMITS } from "@/lib/core/actions/limits";
import { wordSet } from "@/lib/core/actions/word-set";
import { tokenizeJavaScript } from "./tokenize";

/** What may stand before round brackets in code that only looks. */
const LOOKS = wordSet(`
  if for while return async await typeof of in else catch
  querySelector querySelectorAll getElementById getElementsByClassName getElementsByTagName closest matches contains
  getAttribute hasAttribute getBoundingClientRect getComputedStyle getPropertyValue elementFromPoint matchMedia
  scrollTo scrollBy scrollIntoView getEntriesByType
  map filter find findIndex some every forEach reduce slice join split trim includes indexOf startsWith endsWith substring
  toLowerCase toUpperCase toFixed toString match test push sort from keys values entries stringify parse round floor ceil min max
  abs log String Number Boolean parseInt parseFloat Set Promise all setTimeout resolve
  locator getByRole getByText getByLabel getByPlaceholder getByTestId first last nth count textContent innerText innerHTML
  allTextContents inputValue isVisible isEnabled isChecked boundingBox title url hover setViewportSize waitFor waitForTimeout
  waitForSelector waitForLoadState waitForEvent`);
/** An answer that a page gets may hold more than the page shows, so reading one is more than a look. */
const ACTS = wordSet(`
  click dblclick fill type press check uncheck selectOption focus blur dispatchEvent Event
  waitForResponse status ok text json`);
/** Any other name that the code does not declare belongs to the app, and could do anything. */
const GIVEN = wordSet(`
  const let var true false null undefined try break continue new document window location performance console page
  Array Object JSON Math`);
const OF_THE_WINDOW =
  /^(?:(?:inner|outer)(?:Width|Height)|scroll(?:[XY]|To|By)|devicePixelRatio|getComputedStyle|matchMedia|location|document|performance)$/;
const UPLOADS = /^set(?:Input)?Files$/;
/** They reach beyond the page, show what signs it in, or lead to something that does. Even to name one is too much. */
const REFUSED = wordSet(`
  fetch XMLHttpRequest WebSocket EventSource sendBeacon open eval Function constructor prototype __proto__ import require
  process globalThis Reflect cookie cookies cookieStore localStorage sessionStorage indexedDB clipboard credentials goto
  context request route assign submit history opener`);

/** Code that names none of these is no likelier to leave its page than a click is. */
const MAY_LEAVE =
  /location|^(?:href|src|srcdoc|action|open|opener|top|parent|frames|history|navigation|defaultView|close|browser|context|eval|constructor|import|require|Reflect|set(?:Content|Attribute\w*)|write(?:ln)?|bringToFront)$|navigate|rout(?:er|ing)|redirect|submit|logout|^go(?:to|Back|Forward)?$|evaluate|^\$+eval$|html$|script|createElement/i;
const OF_ANY_PAGE = wordSet(`
  function this throw fetch localStorage sessionStorage FormData Blob File Headers URL URLSearchParams XMLHttpRequest Date
  Error Map Uint8Array TextEncoder TextDecoder atob btoa`);

function isCallee(token: Token | undefined): token is Token {
  return token !== undefined && token.kind !== "operator";
}

/** Variables and parameters. A default value or a pattern declares more than it should, and nothing that is refused. */
function declaredIn(runs: Token[][]): Set<string> {
  const targets = runs.flatMap((run) =>
    run.filter(
      (_token, at) =>
        isOperator(run[at + 1], "=>") || /^(?:const|let|var|catch|function)$/.test(run[at - 1]?.text ?? ""),
    ),
  );
  return new Set(targets.flatMap((target) => target.items ?? target).map(({ text }) => text));
}

function isPlainName(run: Token[], index: number, declared: Set<string>): boolean {
  const [before, { text } = { text: "" }, next] = [run[index - 1], run[index], run[index + 1]];
  const isKey = isOperator(next, ":") && (before === undefined || isOperator(before, ","));
  if (next?.kind === "string" && !/^(?:return|typeof|in|of)$/.test(text)) return false;
  if (isKey || isOperator(before, ".")) return text !== "defaultView";
  if (text === "window") return OF_THE_WINDOW.test(run[index + 2]?.text ?? "");
  return GIVEN.has(text) || LOOKS.has(text) || text === "Event" || declared.has(text);
}

/** Undefined if the token leads to anything that is not listed. */
function deedAt(run: Token[], index: number, declared: Set<string>): "looks" | "acts" | undefined {
  const [before, token] = [run[index - 1], run[index]];
  if (!token || (token.kind === "name" && (REFUSED.has(token.text) || !isPlainName(run, index, declared))))
    return undefined;
  if (token.text === "location" && token.kind === "name")
    return /^(?:href|origin|host|pathname|search|hash)$/.test(run[index + 2]?.text ?? "") ? "looks" : undefined;
  if (isOperator(token, "=") && inside(before, "[") && /^(?:const|let)$/.test(run[index - 2]?.text ?? ""))
    return "looks";
  if (token.kind === "operator" && /^(?:[-+*/|&?]*=|\+\+|--)$/.test(token.text))
    return before?.kind === "name" && !isOperator(run[index - 2], ".") ? "looks" : undefined;
  const key = inside(token, "[");
  const isMember = isOperator(before, ".") || (isCallee(before) && !/^(?:return|const|let|of|in)$/.test(before.text));
  if (key && isMember) return key.length === 1 && /^(?:\d+|[ij])$/.test(key[0]?.text ?? "") ? "looks" : undefined;
  const given = inside(token, "(");
  if (!given || !(isCallee(before) || isOperator(before, "."))) return "looks";
  // A function that is written out and called at once is read where it stands.
  if (inside(before, "(")?.some((item) => isOperator(item, "=>"))) return "looks";
  if (before?.kind !== "name" || (before.text === "setTimeout" && given[0]?.kind === "string")) return undefined;
  if (UPLOADS.test(before.text)) return plainString(given) === undefined ? undefined : "acts";
  return LOOKS.has(before.text) ? "looks" : ACTS.has(before.text) ? "acts" : undefined;
}

export interface PageCode {
  /** It clicks or types, and does not only look. */
  acts: boolean;
  texts: string[];
  /** Those that it hands to the page. */
  files: string[];
}

function runsOf(source: string): Token[][] | undefined {
  try {
    return source.length > READ_LIMITS.characters ? undefined : runsIn(tokenizeJavaScript(source));
  } catch (error) {
    if (error instanceof UnclearCode) return undefined;
    throw error;
  }
}

function textsIn(runs: Token[][]): string[] {
  return runs.flatMap((run) => run.flatMap((token) => plainString([token]) ?? []));
}

/** Nothing if it may do more than a person could do on the page. */
export function readPageCode(source: string): PageCode | undefined {
  const runs = runsOf(source);
  if (!runs) return undefined;
  const declared = declaredIn(runs);
  const deeds = runs.flatMap((run) => run.map((_token, index) => deedAt(run, index, declared)));
  const files = runs.flatMap((run) =>
    run.flatMap(({ text }, index) => (UPLOADS.test(text) && plainString(argumentsIn(run[index + 1])?.[0])) || []),
  );
  return deeds.includes(undefined) ? undefined : { acts: deeds.includes("acts"), texts: textsIn(runs), files };
}

function staysAt(run: Token[], index: number, declared: Set<string>): boolean {
  const [before, token] = [run[index - 1], run[index]];
  const key = inside(token, "[");
  if (key && (isOperator(before, ".") || (isCallee(before) && !/^(?:return|const|let|of|in)$/.test(before.text))))
    return key.length === 1 && (key[0]?.kind === "literal" || !MAY_LEAVE.test(plainString(key) ?? "location"));
  if (token?.kind !== "name") return true;
  if (MAY_LEAVE.test(token.text) || token.text === "Function") return false;
  if (token.text === "setTimeout") return inside(run[index + 1], "(")?.[0]?.kind !== "string";
  if (token.text !== "window") return OF_ANY_PAGE.has(token.text) || isPlainName(run, index, declared);
  // It may read what the app keeps there, and not call it.
  const { names, end } = dottedAt(run, index);
  return names.length > 1 && (OF_ANY_PAGE.has(names[1] ?? "") || !inside(run[end], "("));
}

/** Its strings, if it shows no way to another page and calls none of the app's functions by name. */
export function textsOfStayingCode(source: string): string[] | undefined {
  const runs = runsOf(source);
  if (!runs) return undefined;
  const declared = declaredIn(runs);
  return runs.every((run) => run.every((_token, index) => staysAt(run, index, declared))) ? textsIn(runs) : undefined;
}
