// What a push would send, and where.
import type { Decision } from "@/lib/contract/decision";
import type { Push } from "@/lib/contract/facts";
import { isRoutine } from "@/lib/core/actions/effects";
import { hasOwnEnvironment } from "@/lib/core/actions/shell/environment";
import type { ProgramCall } from "@/lib/core/actions/shell/program-call";
import { isHere } from "@/lib/core/actions/shell/scope";
import type { Part, Reading } from "@/lib/core/actions/types";
import { isPlainPath, isStraight } from "./places";

/** With any other, more may be sent than one branch, or to another place. */
const PLAIN_FLAG = /^(?:-[uqvf]+|--(?:set-upstream|quiet|verbose|porcelain|progress|no-verify|force[\w-]*(?:=.*)?))$/;
const PLAIN_NAME = /^\+?\w[\w./@+-]{0,100}(?::\w[\w./@+-]{0,100})?$/;
const KEEPS_BRANCHES =
  /^git (?:-C \S+ |--no-pager )?(?:(?:add|commit|rm|mv|push|status|diff|log|show|rev-parse|rev-list|ls-files)(?: |$)|(?:branch|remote|fetch)(?: -v+| --show-current| origin)?$)/;
const COMMITS = /^git (?:-C \S+ )?commit\b/;
export const USUAL_DEFAULT = /^(?:main|master|trunk)$/i;

/** Whether the branch, and where it is pushed to, are sure to be the same afterwards. */
function keepsDestination({ command = "", findings }: Part): boolean {
  if (findings.some(({ effect, code }) => !isRoutine(effect) && code !== "pushes-branch")) return false;
  return KEEPS_BRANCHES.test(command) || !/^(?:\S*\/)?(?:git|gh|glab|jj|sl)(?: |$)/.test(command);
}

/** Undefined unless it pushes one branch, from the repository as the client sees it now. */
export function pushOf({ args, rest, scope, run }: ProgramCall): Push | undefined {
  const { history, folders } = scope;
  const [path] = folders;
  if (!history.known.facts || !isHere(scope) || folders.length > 1 || !path || !isPlainPath(path)) return undefined;
  const start = args.findIndex(({ text }) => text === "push");
  const isFromFolder = start === 2 && args[0]?.text === "-C" && isStraight(args[1]?.text ?? "", scope);
  const isPlain =
    (start === 0 || isFromFolder) &&
    rest.length <= 2 &&
    args.slice(start + 1).every(({ text, known }) => known && (PLAIN_FLAG.test(text) || PLAIN_NAME.test(text)));
  if (!isPlain || hasOwnEnvironment(scope) || !run.parts.every(keepsDestination)) return undefined;
  // By the time that it starts, the run may be on another branch.
  const isLate = (history.lingers || history.known.facts.isInBackground) && run.parts.length > 0;
  if (isLate && /^\+?HEAD(?::|$)/.test(rest[1]?.text ?? "HEAD")) return undefined;
  const sends = history.known.facts.ask({ about: "push", path, remote: rest[0]?.text, refspec: rest[1]?.text })?.sends;
  // In a loop, or in the background, it may run after what follows it.
  if (sends) history.relyOn(`${path}/.git`);
  return sends;
}

/** An agent can change which branch git takes for the default, so the usual names count whatever git says. */
export function mayBeDefault({ branch, defaultBranch }: Push): boolean {
  return branch === defaultBranch || USUAL_DEFAULT.test(branch);
}

/** Commits that the action itself makes did not exist when the client looked. */
export function pushesIn({ known, parts }: Reading): Decision["pushes"] {
  const pushes = (known?.facts ?? []).flatMap((fact) => (fact.about === "push" && fact.sends) || []);
  return pushes.map((push) => ({ ...push, commitsFirst: parts.some(({ command = "" }) => COMMITS.test(command)) }));
}
