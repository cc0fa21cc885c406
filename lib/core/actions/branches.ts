// Deleting a branch is routine when no commit goes with it.
import { changesNothing, isRoutine } from "./effects";
import { isPlainPath } from "./facts/places";
import { hasOwnEnvironment } from "./shell/environment";
import type { ProgramCall } from "./shell/program-call";
import { isHere } from "./shell/scope";
import type { Part } from "./types";

const NAME = String.raw`\w[\w./-]{0,100}`;
const PLAIN_NAME = new RegExp(`^${NAME}$`);
const USUAL_DEFAULT = "(?:main|master|trunk)";
const MAY_RUN_GIT = /(?:^|[ /\\])(?:git|gh|glab|gt|jj|sl|cz|lerna|changeset)(?:\.\w+)?["']?(?: |$)| version(?: |$)/i;
/** What these put on a branch is on the remote too. */
const ADDS_NO_COMMIT = new RegExp(
  String.raw`^git (?:add .*|stash(?: pop| apply)?|(?:checkout|switch)(?: -[bc])? ${NAME}(?: ${NAME})?|(?:pull|fetch)(?: --[a-z-]+)*(?: origin(?: ${NAME})?)?(?: --[a-z-]+)*)$`,
);
/** A prune drops what may have held a branch's commits, and nothing may hold a commit that is checked out by its id. */
const MAY_STRAND_COMMITS = /^git (?:(?:pull|fetch) .*--prune|(?:checkout|switch) [\da-f]{7,64}$)/;
const GOES_TO_DEFAULT = new RegExp(`^git (?:checkout|switch) ${USUAL_DEFAULT}$`);
/** From any other start, it may be the only way to some commits. */
const STARTS_A_BRANCH = new RegExp(
  String.raw`^git (?:checkout -b|switch -c) (${NAME})( (?:origin/${NAME}|${USUAL_DEFAULT}))?$`,
);
/** With none of these, a line succeeds only if each of its steps does. */
const HIDES_A_FAILURE = /[;\n\\'"`$(){}#!]|\|\||(?<![&>])&(?!&)/;

export function branchKey(folder: string, name: string): string {
  return `${name} ${folder}`;
}

/** Whether every branch is sure to hold no more unshared commits afterwards. */
export function addsNoCommit({ command = "", findings }: Part): boolean {
  if (findings.every(changesNothing)) return true;
  const isKnown = findings.every(({ effect, code }) => isRoutine(effect) || code === "deletes-in-workspace");
  return isKnown && !MAY_STRAND_COMMITS.test(command) && (!MAY_RUN_GIT.test(command) || ADDS_NO_COMMIT.test(command));
}

/**
 * The branch that a line has made in its own folder if it succeeds. Git refuses to make one that is there.
 * With `mayBeDetached`, the commits that are checked out may be on no branch, so it must start elsewhere.
 */
export function branchMadeBy(line: string, mayBeDetached: boolean): string | undefined {
  if (!/git (?:checkout -b|switch -c) /.test(line) || HIDES_A_FAILURE.test(line)) return undefined;
  const steps = line.split("&&").map((step) => step.trim());
  const at = steps.findIndex((step) => STARTS_A_BRANCH.test(step));
  const staysPut = at >= 0 && steps.slice(0, at).every((step) => ADDS_NO_COMMIT.test(step));
  const [, name, start] = STARTS_A_BRANCH.exec(steps[at] ?? "") ?? [];
  const lastCheckout = steps.slice(0, at).findLast((step) => /^git (?:checkout|switch) /.test(step));
  const startsHeld = !mayBeDetached || start !== undefined || GOES_TO_DEFAULT.test(lastCheckout ?? "");
  return staysPut && startsHeld ? name : undefined;
}

/** For `git branch -D`. The client's word beats the run's history, which cannot know what a person has committed. */
export function losesNoCommit({ args, scope, run }: ProgramCall): boolean {
  const [verb, flag, ...names] = args;
  const [path, ...otherFolders] = scope.folders;
  const { known, isOutOfOrder } = scope.history;
  const isPlain =
    verb?.text === "branch" &&
    flag?.text === "-D" &&
    names.length > 0 &&
    names.every(
      (name) => name.known && PLAIN_NAME.test(name.text) && !new RegExp(`^${USUAL_DEFAULT}$`).test(name.text),
    );
  if (!isPlain || !path || otherFolders.length > 0 || !isHere(scope) || hasOwnEnvironment(scope)) return false;
  if (isOutOfOrder || !run.parts.every(addsNoCommit)) return false;
  const { facts } = known;
  if (!facts) return names.every(({ text }) => known.isEmptyBranch(branchKey(path, text)));
  // An earlier command of the line could make the branch anew.
  const isAsFound = run.parts.every(({ command = "" }) => !/^git .* -[bc] /.test(command));
  if (!isAsFound || !isPlainPath(path) || facts.isInBackground) return false;
  return names.map(({ text: name }) => facts.ask({ about: "branch", path, name })?.isHeld).every(Boolean);
}
