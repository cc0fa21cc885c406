// A program that is built from the project's sources. They are not followed, so it is unknown unless it only describes itself.
import { type Found, READS } from "@/lib/core/actions/findings";
import { builds, isPlainWord, unfamiliar } from "@/lib/core/actions/shell/behaviours";
import type { Behaviour, ProgramCall } from "@/lib/core/actions/shell/program-call";
import { type Arg, pathsOf } from "@/lib/core/actions/shell/scope";
import { RISKY_WORDS } from "@/lib/core/actions/shell/task-names";
import { zoneOf } from "@/lib/core/actions/paths";
import { verbFor } from "@/lib/core/actions/verbs";
import { splitName } from "@/lib/core/actions/word-set";

const BUILT = /\/(?:target\/(?:debug|release)|\.build\/(?:debug|release)|zig-out\/bin)\/[\w-]+$/;

/** One without a parser for its arguments would go ahead, so neither its name nor its subcommand may name a change. */
function onlyDescribesItself(name: string, args: Arg[]): boolean {
  const subcommand = args.slice(0, -1);
  const namesChange = (word: string): boolean => RISKY_WORDS.has(word) || (verbFor(word)?.kind ?? "read") !== "read";
  return (
    /^--(?:help|version)$/.test(args.at(-1)?.text ?? "") &&
    subcommand.length <= 2 &&
    subcommand.every(isPlainWord) &&
    ![name, ...subcommand.map(({ text }) => text)].flatMap(splitName).some(namesChange)
  );
}

/** For `go run`, `cargo run` and their like. */
export const runsOwnProgram: Behaviour = (call) => {
  const { program, tail, options } = call;
  const start = program === "go" ? 1 : tail.findIndex(({ text }) => text === "--") + 1;
  const name =
    program === "go"
      ? tail[0]?.text
      : options
          .values("--bin", "-p", "--package")
          .map(({ text }) => text)
          .join(" ");
  const isLocal =
    program === "go"
      ? /^\.(?:\/cmd\/[\w-]+\/?)?$/.test(name ?? "")
      : program === "cargo" && !options.has("--example", "--manifest-path");
  return isLocal && start > 0 && onlyDescribesItself(name ?? "", tail.slice(start))
    ? builds(call)
    : unfamiliar({ ...call, rest: call.rest.slice(0, 1) });
};

/** Nothing unless it is where a compiler puts the project's program, and is only asked about itself. */
export function readBuiltProgram(call: ProgramCall, name: Arg): Found[] | undefined {
  if (!BUILT.test(`/${name.text}`) || !onlyDescribesItself(call.program, call.args)) return undefined;
  const { history, site } = call.scope;
  const isBuilt = (path: string): boolean => zoneOf(path, site) === "build" && !history.fileAt(path, call.scope);
  return pathsOf(name.text, call.scope).every(isBuilt) ? READS : undefined;
}
