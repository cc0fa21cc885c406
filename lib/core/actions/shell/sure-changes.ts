// Which of a line's changes to files have surely happened.
import type { Command } from "unbash";
import type { ChangeLog, Done, Step } from "./change-log";
import { replacesItsOutput } from "./program-changes";
import { type Arg, isHere, type Scope } from "./scope";

/** A `mkdir` that fails leaves a folder that was there before. */
export function evenIfFailed(done: Done | undefined): Done | undefined {
  return done?.filter(({ change }) => change.does !== "mkdir");
}

/** Of the steps from `start` on, those that leave only what the command has put there. */
export function madeBy([name]: Arg[], steps: Step[], start: number): Step[] {
  const does = name?.text === "mkdir" ? "mkdir" : replacesItsOutput(name?.text ?? "") ? "write" : undefined;
  return does ? steps.slice(start).filter(({ change }) => change.does === does) : [];
}

/** Notes what a command has surely done: the files that it wrote its output to, and those that it made. */
export function noteSureChanges(
  { name, args, redirects }: Command,
  output: Arg,
  written: Step[],
  made: Step[],
  scope: Scope,
  history: ChangeLog,
): void {
  if (written.length + made.length === 0) return;
  const [only, ...others] = redirects.filter((redirect) => redirect.type === "Redirect");
  const isWholeOutput =
    /^>>?$/.test(only?.operator ?? "") && others.length === 0 && !redirects.some((one) => one.descriptor);
  const hasPattern = args.some((word) => word.type !== "Word" || word.parts?.some(({ type }) => type === "Glob"));
  // `echo` is read without the line's end that it may add, which matters once more text follows.
  const isExact = only?.operator === ">" || (name?.text === "cat" && redirects.some(({ type }) => type === "HereDoc"));
  if (isWholeOutput && isExact && !hasPattern && output.known && redirects.length <= 2)
    for (const { change } of written) change.text = output.text;
  if (!history.isOutOfOrder && isHere(scope)) scope.done = [...(scope.done ?? []), ...written, ...made];
}
