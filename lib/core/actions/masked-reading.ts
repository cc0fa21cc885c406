// What is recorded about an action that holds secrets.
import type { Effect } from "@/lib/contract/effects";
import type { JsonObject } from "@/lib/contract/json";
import { MASK } from "@/lib/contract/mask";
import { type FoundSecret, withoutBystanders } from "@/lib/core/secrets";
import { effectsOf, isRoutine } from "./effects";
import { type Found, found } from "./findings";
import { couldBeCommand } from "./glob";
import { recordable } from "./parts";
import type { Part } from "./types";

const LEAVES_THE_MACHINE: readonly Effect[] = ["external", "production", "money"];
/** In an address, after a database client's `-h` and its like, or as a variable such as `PGHOST`. */
const HOST =
  /(?::\/\/(?:[^\s/]{0,300}@)?|(?:sql|cli|dump|restore|mongo|maria|ldap)[^;|&]{0,200}? -[hS] ?|\s--(?:host|hostname|server)[ =]|(?:[Hh]ost|HOST|[Ss]erver|SERVER)=|\b(?:ssh|curl|wget|https?) (?:\S{1,200} ){0,20}?(?:\w{1,60}@)?(?=[a-z\d-]{1,63}\.[a-z\d]))["']?([\w.$[\]:-]{1,255})/g;
const OWN_MACHINE =
  /^(?:localhost|127\.[\d.]+|0\.0\.0\.0|\[?::1\]?|host\.docker\.internal|[\w.-]+\.(?:localhost|test))(?::[\w$]*)?$/i;

function effectsIn(parts: Part[]): Effect[] {
  return effectsOf(parts.flatMap((part) => part.findings));
}

/** `API_URL=https://…` before a test or a build is one more setting, and not where the secret beside it goes. */
const ADDRESS_AS_SETTING = /\b[A-Z_]{1,60}=["']?https?:\/\/[\w.-]{1,255}(?![\w.-]|\S{0,300}\[masked\])/g;

function hostsIn(input: JsonObject, worksOnProject: boolean): string[] {
  const reached = typeof input.command === "string" ? { ...input, command: withoutBystanders(input.command) } : input;
  const text = JSON.stringify(reached).replaceAll("\\n", " ").replaceAll("\\", "");
  return [...(worksOnProject ? text.replace(ADDRESS_AS_SETTING, "") : text).matchAll(HOST)].map(
    ([, host = ""]) => host,
  );
}

export interface MaskedAction {
  /** The parts of the action as it was sent, and as it is recorded. */
  original: Part[];
  masked: Part[];
  secrets: FoundSecret[];
  /** Its arguments with their masks, if they got any. */
  input?: JsonObject;
  /** It is a command line or one of the agent's own tools, and not a call that hands its arguments to a server. */
  runsHere: boolean;
  /** The `command` globs of the restrictive rules. */
  globs: string[];
}

/** A password in a local edit or a local command is masked and no more. These are worth a person's look. */
function exposure({ original, secrets, input, runsHere }: MaskedAction): Found[] {
  if (!input) return [];
  const leaves = effectsIn(original).some((effect) => LEAVES_THE_MACHINE.includes(effect));
  const isOnlyWritten = secrets.length > 0 && secrets.every(({ file }) => file !== undefined);
  const goesElsewhere = (hosts: string[]): boolean =>
    hosts.length === 0 ? leaves : hosts.some((host) => !OWN_MACHINE.test(host));
  const isSent = isOnlyWritten
    ? leaves && !runsHere
    : !runsHere || goesElsewhere(hostsIn(input, effectsIn(original).includes("local_edit")));
  if (isSent) return found("sends-secret", {}, { excerpt: MASK });
  const isExposed = secrets.some(({ isToken, file }) => isToken && file !== "private");
  return isExposed ? found("contains-secret", {}, { excerpt: MASK }) : [];
}

/** Masking goes by the look of a text. Only the parsers can tell whether a mask covered a program after all. */
function hidesCode({ original, masked }: MaskedAction): boolean {
  const commandsOf = (parts: Part[]): string[] => parts.flatMap(({ command }) => command ?? []);
  const [before, after] = [commandsOf(original), commandsOf(masked)];
  return after.length < before.length || after.some((command) => /^(?:sudo )?[^\s=]*\[masked\]/.test(command));
}

function hiddenFindings(original: Part[], shown: Part[]): Found[] {
  const known = effectsIn(shown);
  const hidden = effectsIn(original).filter((effect) => !isRoutine(effect) && !known.includes(effect));
  return hidden.flatMap((effect) => found("mask-hides-effect", { effect }));
}

function isMatched({ command, spellings = [] }: Part, glob: string): boolean {
  if (command === undefined) return false;
  return [command, ...spellings].some((spelling) => couldBeCommand(glob, spelling));
}

/** A masked part, with the effects and the rules that only its original shows. */
function completed(part: Part, original: Part, globs: string[]): Part {
  const { grantKey, scopeKeys, ...rest } = part;
  const hasSameKeys = grantKey === original.grantKey && `${scopeKeys}` === `${original.scopeKeys}`;
  const hidden = hiddenFindings([original], [part]);
  // A glob matches itself, so it can stand for the words that it matched.
  const matched = globs.filter((glob) => isMatched(original, glob) && !isMatched(part, glob));
  return {
    // One answer must not cover every command whose secret is in the same place.
    ...(hasSameKeys && hidden.length === 0 ? part : rest),
    findings: [...part.findings, ...hidden.map(recordable)],
    ...(matched.length > 0 && { spellings: [...(part.spellings ?? []), ...matched.map(withSingleSpaces)] }),
  };
}

function withSingleSpaces(glob: string): string {
  return glob.replace(/\s+/g, " ");
}

/**
 * Sentences and details quote pieces of the action, and a piece of a secret would escape any mask. So all the words come from the
 * masked action, and the original adds whatever the masks hid.
 */
export function recordableParts(action: MaskedAction): Part[] {
  const { original, masked, globs } = action;
  const isAligned = original.length === masked.length;
  const parts = masked.map((part, index) => completed(part, (isAligned && original[index]) || { findings: [] }, globs));
  const isHiding = hidesCode(action);
  const added: Part = {
    findings: [
      ...(isHiding ? found("mask-hides-program", {}, { excerpt: MASK }) : []),
      ...exposure(action),
      ...hiddenFindings(original, parts),
    ].map(recordable),
  };
  const isLost = (has: (part: Part) => boolean | undefined): boolean => original.some(has) && !parts.some(has);
  // What no rule can be matched against takes the strictest that could match.
  if (isHiding || isLost(({ unread }) => unread) || globs.some((glob) => isLost((part) => isMatched(part, glob))))
    added.unread = true;
  if (isLost(({ opensShell }) => opensShell)) added.opensShell = true;
  return added.findings.length > 0 || added.unread || added.opensShell ? [...parts, added] : parts;
}
