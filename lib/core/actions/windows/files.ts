// What PowerShell's cmdlets, cmd's built-ins and Windows' own programs share in handling files.
import { posix } from "node:path";
import { type Found, READS, worded } from "@/lib/core/actions/findings";
import { zoneOf } from "@/lib/core/actions/paths";
import type { Runner } from "@/lib/core/actions/shell/program-call";
import { type Arg, literal, pathsOf, type Scope } from "@/lib/core/actions/shell/scope";
import { brief } from "@/lib/core/actions/phrases";
import { touch } from "@/lib/core/actions/shell/touch";

const SAME_JOB = [
  ["rm", "remove-item", "del", "erase", "rd", "rmdir"],
  ["cp", "copy-item", "copy"],
  ["mv", "move-item", "move"],
  ["cat", "get-content", "type"],
  ["kill", "stop-process"],
  ["curl", "invoke-webrequest", "invoke-restmethod"],
];

/** The command under bash's name and PowerShell's, so that a restrictive rule on either holds in every shell. */
export function otherShellsNames(name: string, rest: string): string[] {
  const own = name.toLowerCase();
  const names = SAME_JOB.find((job) => job.includes(own))?.slice(0, 2) ?? [];
  return names.filter((other) => other !== own).map((other) => other + rest);
}

export function slashed<Path extends Arg>(path: Path): Path {
  return { ...path, text: path.text.replaceAll("\\", "/") };
}

/** `name` in the folder that holds `path`. */
export function beside(path: Arg, name: Arg): Arg {
  const text = slashed(name).text;
  const folder = posix.dirname(slashed(path).text);
  return {
    text: folder === "." || /^(?:\/|\w:)/.test(text) ? text : `${folder}/${text}`,
    known: path.known && name.known,
  };
}

/** What a POSIX program would do to these files. Going through its table keeps one judgement for every shell. */
export function likeProgram(line: string, files: Arg[], scope: Scope, run: Runner): Found[] {
  return run.findingsOf([...line.split(" ").map(literal), literal("--"), ...files.map(slashed)], scope);
}

/** If the target is not a folder, each file that is moved takes its name, and replaces the one before. */
export function movesOntoOneName(sources: Arg[], target: Arg, overwrites: boolean): Found[] {
  const isEverything = sources.some(({ text }) => /^(?:\.[\\/])?\*(?:\.\*)?$/.test(text));
  const areMany = sources.length > 1 || sources.some(({ text }) => /[*?]/.test(text));
  const isSurelyFolder = /(?:[\\/]|^\.\.?)$/.test(target.text);
  return isEverything || (areMany && overwrites && !isSurelyFolder)
    ? worded(
        "loses-file-contents",
        `Moves many files to ${brief(target.text)}. If that is not a folder, they replace each other.`,
      )
    : [];
}

/** On Windows a dot hides nothing, so `*` takes in `.env` as `grep -r` does. */
export function searchFiles(patterns: Arg[], files: Arg[], scope: Scope, run: Runner): Found[] {
  if (files.length === 0) return READS;
  const paths = files.map(slashed).map((file) => ({ ...file, text: file.text.replace(/\*\.\*$/, "*") }));
  const flagged = patterns.flatMap((pattern) => [literal("-e"), pattern]);
  return [
    ...paths.flatMap((path) => touch("read", path, scope)),
    ...run.findingsOf([literal("grep"), literal("-r"), ...flagged, literal("--"), ...paths], scope),
  ];
}

/** For a command that prints whole files. */
export function printsFiles(files: Arg[], scope: Scope): Found[] {
  const isEverything = files.some(
    ({ text }) =>
      text.endsWith("*") &&
      pathsOf(text.replace(/\*\.\*$/, "*"), scope).some((path) => zoneOf(path, scope.site) === "whole-project"),
  );
  return isEverything
    ? worded("reveals-secret", "Prints every file in the project's folder, and on Windows that includes .env.")
    : [];
}
