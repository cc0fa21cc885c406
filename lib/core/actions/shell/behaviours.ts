import type { CodeTaking, WordedCode } from "@/lib/core/actions/catalogue";
import type { Of } from "@/lib/core/actions/catalogue/kind";
import type { Access } from "@/lib/core/actions/file-access";
import { EDITS, type Found, found, READS } from "@/lib/core/actions/findings";
import { flatMap } from "@/lib/core/actions/flat-map";
import { brief, listOf } from "@/lib/core/actions/phrases";
import type { ProgramCall, Behaviour, Patterns } from "./program-call";
import { matchPatterns } from "./patterns";
import { type Arg } from "./scope";
import { touch } from "./touch";

export const read: Behaviour = () => READS;
export const edit: Behaviour = () => EDITS;

export function textsOf(args: Arg[]): string[] {
  return args.map((arg) => arg.text);
}

export function commandName({ program, words }: ProgramCall): string {
  return [program, ...words].join(" ");
}

/** The start of the command as it was given, for when no sentence says it better. */
export function commandLine({ program, args }: ProgramCall): string {
  return brief([program, ...textsOf(args.slice(0, 20))].join(" "), 90);
}

/** A lone dot would read as the end of the sentence. */
function inWords(operand: string): string {
  return /^\.\/?$/.test(operand) ? "this folder" : /^\.\.\/?$/.test(operand) ? "the folder above" : operand;
}

const PLACEHOLDER = /( ?)\{([\w-]+)(?:\|([^}]*))?\}/g;

function fill(placeholder: string, call: ProgramCall): string {
  const operands = textsOf(call.rest).map(inWords);
  if (placeholder === "command") return commandName(call);
  if (placeholder === "line") return commandLine(call);
  if (placeholder === "all") return listOf(operands);
  if (placeholder === "words") return brief(operands.join(" "));
  if (placeholder.startsWith("-")) return brief(call.options.value(placeholder)?.text ?? "");
  return brief(operands.at(placeholder === "last" ? -1 : Number(placeholder) - 1) ?? "");
}

function asRisk(behaviour: Behaviour): Behaviour {
  return Object.assign(behaviour, { isRisk: true as const });
}

/** For a kind that has its own sentence. */
export function finds(code: CodeTaking<Of<"program" | "line">>): Behaviour {
  return asRisk((call) => found(code, { program: commandName(call), line: commandLine(call) }));
}

/**
 * For a kind that a row puts into words. Its sentence may hold `{command}`, `{line}`, `{1}`, `{last}`, `{all}` (the
 * operands as a list), `{words}` (as a phrase) or `{--flag}`, each with an optional fallback: `{1|the app}`.
 */
export function row(code: WordedCode): (sentence: string) => Behaviour {
  return (sentence) =>
    asRisk((call) => {
      const wording = sentence.replace(PLACEHOLDER, (_all, space: string, name: string, fallback = "") => {
        const text = fill(name, call) || fallback;
        return text && space + text;
      });
      return found(code, { program: commandName(call), wording });
    });
}

export const changes = row("changes-shared-state");
export const changesMachine = row("changes-machine");
export const ends = row("ends-processes");
export const sends = row("sends-message");
export const deploys = row("deploys");
export const altersLive = row("alters-live-system");
export const deletes = row("deletes-data");
export const discards = row("discards-uncommitted-work");
export const erases = row("erases-data");
export const publishes = row("publishes");
export const costs = row("spends-money");
export const reveals = row("reveals-secret");
/** Unknown, and never covered by a scope. */
export const opaque = row("runs-unfollowed-code");

/** It takes commands from its input. With nothing piped in, that is whatever the agent types later, past every hook. */
export function opensSession(sentence: string): Behaviour {
  const opens = row("opens-session")(sentence);
  return asRisk((call) => opens(call).map((finding) => ({ ...finding, opensShell: true })));
}

export const takesCommands = opensSession("Starts {line}, which runs whatever it is given.");
export const migrates = finds("migrates-database");
export const resetsDatabase = finds("resets-database");
export const publishesPackage = finds("publishes-package");
export const installsSoftware = finds("installs-software");
export const removesSoftware = deletes("Removes {all|software} from this machine.");
export const signsIn = finds("signs-in");

export function isPlainWord({ text, known }: Arg): boolean {
  return known && /^[a-z][\w:-]{0,39}$/i.test(text);
}

/** Unknown, and a scope may cover this program with this subcommand. */
export const unfamiliar: Behaviour = (call) => {
  const [next] = call.rest;
  const name = next && isPlainWord(next) ? `${commandName(call)} ${next.text}` : commandName(call);
  // After a flag, the first operand may be that flag's value, with the real subcommand still to come.
  const isSettled = !next || (next.known && (next.after === undefined || call.rest.length === 1));
  return found("unknown-program", { program: name }, isSettled ? { grantKey: name } : {});
};

/** Chooses among further patterns, which match the operands that are left. */
export function oneOf(patterns: Patterns): Behaviour {
  return (call) => {
    const match = matchPatterns(patterns, call);
    if (match) return match.behaviour(match.call);
    const isChosenLater = call.words.length === 0 && call.rest[0]?.known === false && !call.rest[0].after;
    return isChosenLater ? found("subcommand-chosen-later", { program: call.program }) : unfamiliar(call);
  };
}

export function both(...behaviours: Behaviour[]): Behaviour {
  return (call) => flatMap(behaviours, (behaviour) => behaviour(call));
}

const SELECTIONS = {
  all: [0],
  first: [0, 1],
  last: [-1],
  "all but first": [1],
  "all but last": [0, -1],
} as const;

export function touchAll(access: Access, files: Arg[], call: ProgramCall): Found[] {
  return flatMap(files, (file) => touch(access, file, call.scope));
}

/** Treats some of the operands as files. */
export function files(access: Access, which: keyof typeof SELECTIONS = "all"): Behaviour {
  return (call) => [...READS, ...touchAll(access, call.rest.slice(...SELECTIONS[which]), call)];
}

/** Works on the project: routine there, and not in a folder outside it. */
export const builds: Behaviour = (call) =>
  touch("append", { text: ".", known: true }, call.scope).flatMap((finding) =>
    finding.effect === "local_edit"
      ? finding
      : found("runs-outside-workspace", { program: commandName(call), resolved: finding.details.resolved }),
  );

/** Rewrites the files that it is given, or else the project. Of all files, it takes only those of its own kind. */
export const rewrites: Behaviour = (call) => {
  const named = call.rest.filter(({ text, known }) => known && !/^(?:\.\/)?\*[*/]*$/.test(text));
  return named.length > 0 ? [...EDITS, ...touchAll("edit", named, call)] : builds(call);
};
