// Narrows what a scope covers of a program: a runner goes with its target, and an alarming argument is never covered.
import { posix } from "node:path";
import type { Found } from "@/lib/core/actions/findings";
import type { ProgramCall } from "@/lib/core/actions/shell/program-call";
import type { Arg } from "@/lib/core/actions/shell/scope";
import { namesProduction, namesSecret, verbFor } from "@/lib/core/actions/verbs";
import { splitName, wordSet } from "@/lib/core/actions/word-set";
import { destinationOf } from "./destinations";
import { programKey } from "./keys";

const RUNS = /^(?:run|r|runner|run-script|exec|execute|x|dlx|eval|script|call|invoke)$/;
const CODE_FILE =
  /\.(?:sh|bash|zsh|fish|nu|ps1|py|rb|php|pl|lua|r|jl|exs?|erl|[cm]?[jt]sx?|go|rs|java|jar|kts?|scala|sc|clj|groovy|swift|dart|hs|ml|tcl|[cf]sx|dll|wasm|sql|scpt|ipynb|ya?ml)$/i;
const GIVES_CODE = /^(?:-[ecmx]|--(?:eval|exec|execute|command|script|code))(?:=|$)/;
const PICKS_TARGET =
  /^(?:-p|-f|-jar|--(?:bin|example|package|project|manifest-path|file|filter|prefix|workspace))(?:=|$)/;
const ALARMING_WORDS = wordSet("force forced hard live push merge upload apply kill revoke shutdown reboot rotate");
const ALARMING_TEXT = /\b(?:drop|truncate|alter)\s+\w|\bdelete\s+from\b|\bupdate\s+\S+\s+set\b|\brm\s+-/i;
const LONGEST_WORD = 60;

function namesRisk(text: string): boolean {
  // The name of a file says little about what is done with it.
  const words = text.length <= LONGEST_WORD && /^[\w:=,-]+$/.test(text) ? splitName(text) : [];
  const isRisk = (word: string): boolean => !/^(?:read|change)$/.test(verbFor(word)?.kind ?? "read");
  return words.some((word) => ALARMING_WORDS.has(word) || isRisk(word)) || namesSecret(words);
}

/** The words of the class itself are in plain sight of whoever takes the scope. */
function isAlarming({ args, stdin, scope }: ProgramCall, ownWords: string[]): boolean {
  const alarms = ({ text, known }: Arg): boolean =>
    !known || namesRisk(text) || ALARMING_TEXT.test(text) || (!/\s/.test(text) && namesProduction(text));
  const isOwn = ({ text }: Arg): boolean => ownWords.includes(text) || ownWords.includes(posix.basename(text));
  const isSetToHarm = [...scope.variables].some(
    ([name, { text, isExported }]) => isExported && (/^(?:FORCE|CONFIRM|YES)$/.test(name) || namesRisk(text)),
  );
  return isSetToHarm || args.some((arg) => !isOwn(arg) && alarms(arg)) || ALARMING_TEXT.test(stdin?.text ?? "");
}

/** The arguments that say what it runs: up to the first that is no flag or flag's value, and later flags that pick. */
function targetOf({ args, options }: ProgramCall, words: string[]): string[] | undefined {
  const texts = args.map(({ text }) => text);
  const verb = words.slice(1).findLast((word) => RUNS.test(word));
  const code = options.operands.find(({ text }) => CODE_FILE.test(text));
  const givesCode = texts.some((text) => GIVES_CODE.test(text));
  if (verb === undefined && !code && !givesCode) return undefined;
  const from = verb === undefined ? 0 : texts.indexOf(verb) + 1;
  const first = options.operands.find(
    ({ index, after, text }) => index >= from && !after && (verb !== undefined || !words.includes(text)),
  );
  const dashes = texts.includes("--") ? texts.indexOf("--") : texts.length;
  // After `--` come the target's own arguments, unless nothing has named a target yet.
  const last = Math.min(first?.index ?? texts.length, dashes > from ? dashes - 1 : texts.length);
  const through = verb === undefined ? Math.max(last, code?.index ?? 0) : last;
  const picks = (at: number): boolean => [PICKS_TARGET, GIVES_CODE].some((flag) => flag.test(texts[at] ?? ""));
  return texts
    .filter((text, at) => !words.includes(text) && ((at >= from && at <= through) || picks(at) || picks(at - 1)))
    .map((text) => (/[\s"]|^$/.test(text) ? JSON.stringify(text) : text));
}

function programKeys(call: ProgramCall, grantKey: string, isTask: boolean): string[] {
  const texts = call.args.map(({ text }) => text);
  // What follows a runner's `--` is for its target, and no subcommand.
  const isPassedOn = (word: string): boolean => texts.includes("--") && texts.indexOf(word) > texts.indexOf("--");
  const all = grantKey.split(" ");
  const words = !isTask && all.some((word) => RUNS.test(word)) ? all.filter((word) => !isPassedOn(word)) : all;
  const name = words.join(" ");
  if (isAlarming(call, words)) return [];
  // `npm run frob` has named its target already, but for its package.
  const target = isTask && !RUNS.test(words.at(-1) ?? "") ? pickedPackages(call) : targetOf(call, words);
  if (!target) return [programKey(name)];
  const { folders, site } = call.scope;
  const [folder, ...others] = folders;
  if (!folder || others.length > 0) return [];
  const place = site.project === null ? folder : posix.relative(site.project, folder);
  return [programKey([name, ...target, ...(place === "" ? [] : [`(in ${place})`])].join(" "))];
}

function pickedPackages({ args }: ProgramCall): string[] {
  const texts = args.map(({ text }) => text);
  const picks = (text = ""): boolean => PICKS_TARGET.test(text) || /^-[wF]$/.test(text);
  return texts.filter((text, at) => picks(text) || (picks(texts[at - 1]) && !texts[at - 1]?.includes("=")));
}

function withKeys(finding: Found, call: ProgramCall, { isPackage }: Arg): Found {
  const { code, grantKey, scopeKeys, details } = finding;
  if (finding.effect === "external") {
    const place = destinationOf(finding, call);
    return place === undefined ? finding : { ...finding, place };
  }
  if (code === "runs-unread-script" || code === "runs-inline-code") {
    if ((scopeKeys ?? grantKey) === undefined) return finding;
    const script = call.options.operands[0]?.text;
    const ownWords = script !== undefined && script === (details.script ?? details.path) ? [script] : [];
    return isAlarming(call, ownWords) ? { ...finding, scopeKeys: [] } : finding;
  }
  if (grantKey === undefined || !/^unknown-(?:program|task|image)$/.test(code)) return finding;
  const keys = programKeys(call, grantKey, code !== "unknown-program");
  // Anyone can publish a package under the name of a team's own program.
  return { ...finding, scopeKeys: isPackage ? keys.map((key) => `${key} (as a package)`) : keys };
}

/** Says, of each of a program's own findings, which scopes could cover it. */
export function withScopeKeys(findings: Found[], call: ProgramCall, name: Arg): Found[] {
  const mayBeCovered = findings.some(({ effect }) => effect === "unknown" || effect === "external");
  return mayBeCovered ? findings.map((finding) => withKeys(finding, call, name)) : findings;
}
