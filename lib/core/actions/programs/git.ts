import { posix } from "node:path";
import { losesNoCommit } from "@/lib/core/actions/branches";
import { canBeProject, zoneOf } from "@/lib/core/actions/paths";
import { mayBeDefault, pushOf } from "@/lib/core/actions/facts/pushes";
import { found } from "@/lib/core/actions/findings";
import type { Behaviour, ProgramCall, ProgramTable } from "@/lib/core/actions/shell/program-call";
import {
  both,
  builds,
  changes,
  deletes,
  discards,
  erases,
  files,
  oneOf,
  opaque,
  read,
  reveals,
  rewrites,
  sends,
  textsOf,
  touchAll,
} from "@/lib/core/actions/shell/behaviours";
import { Options } from "@/lib/core/actions/shell/options";
import { type Arg, fork, isHere, pathsOf } from "@/lib/core/actions/shell/scope";
import { runsSomewhereInside } from "@/lib/core/actions/shell/wrapping";
import { listOf } from "@/lib/core/actions/phrases";
import { wordSet } from "@/lib/core/actions/word-set";

const push: Behaviour = (call) => {
  const { rest, options } = call;
  const sends = pushOf(call);
  const [remote = "the remote", ...refspecs] = textsOf(rest);
  const branches =
    sends?.branch ||
    listOf(refspecs.map((refspec) => refspec.replace(/^\+?(?:.*:)?/, ""))) ||
    (options.has("--all") ? "all branches" : options.has("--tags") ? "all tags" : "the current branch");
  if (options.has("--mirror", "--prune")) return found("mirrors-to-remote", { remote });
  if (
    options.has("-f", "--force", "--force-with-lease", "--force-w*") ||
    refspecs.some((refspec) => refspec.startsWith("+"))
  ) {
    return found("force-pushes", { remote, branches });
  }
  if (options.has("-d", "--de*") || refspecs.some((refspec) => refspec.startsWith(":"))) {
    return found("deletes-remote-branch", { remote, branches });
  }
  if (/^(?:heroku|dokku|prod|production)$/.test(remote)) return found("pushes-to-deploy", { remote, branches });
  const place = sends && { address: sends.address, destination: sends.branch, mayBeDefault: mayBeDefault(sends) };
  return found("pushes-branch", { remote, branches, ...place });
};

/** A folder named `build` may hold committed source, and `test-results` may be a page of the app or hold notes. */
const OF_TEST_RUNS =
  /\/(?:test-results\/(?:\.last-run\.json|(?:[\w.-]+\/)?[\w.-]+\.(?:xml|webm|zip))|(?:playwright-report|htmlcov|\.nyc_output|__pycache__)\/(?:data\/)?[\w.-]+)$/;

const discardsChanges: Behaviour = (call) => {
  const { args, rest, scope } = call;
  const isReport = ({ text, known }: Arg): boolean =>
    known &&
    pathsOf(text, scope).every(
      (path) => zoneOf(path, scope.site) === "build" && OF_TEST_RUNS.test(path.slice(scope.site.project?.length)),
    );
  // What was taken for a commit may be a folder, unless `--` follows it.
  const dashes = args.findIndex(({ text }) => text === "--");
  const named = args.slice(Math.max(dashes, 0) + 1);
  const hasFlags = args.some(({ text }) => text.startsWith("-") && text !== "--");
  return rest.length > 0 && [...named, ...rest].every(isReport) && !hasFlags && isHere(scope)
    ? builds(call)
    : discards("Throws away the uncommitted changes in {all|files}.")(call);
};
const deletesBranch: Behaviour = (call) =>
  losesNoCommit(call) ? builds(call) : deletes("Deletes the branch {all}, merged or not.")(call);
const runsOtherCommands = opaque("Has git run another command, which Sayso can't follow.");

const runsFlagValues: Behaviour = ({ args, run, scope }) => {
  for (const [index, arg] of args.entries()) {
    const attached = /^--(?:exec|extcmd)=(.+)/s.exec(arg.text)?.[1];
    const isValue = /^(?:-x|--exec|--extcmd)$/.test(args[index - 1]?.text ?? "");
    if (attached !== undefined || isValue) run.script({ ...arg, text: attached ?? arg.text }, fork(scope));
  }
  return [];
};

/** `git checkout x` switches to a branch, or throws away the changes to a file of that name. */
export function looksLikeFile(name: string): boolean {
  if (/^(?:[A-Z][a-z]+file|README|LICENSE|CHANGELOG)$/.test(name)) return true;
  return /^\.|[*]|\/$|\.[a-z]{1,5}$(?<!\.x)|^(?:Makefile|Dockerfile|docs|tests?)$|^(?:src|lib|app|tests|packages)(?:\/|$)/i.test(
    name,
  );
}

const checkout: Behaviour = (call) => {
  const namesFiles =
    call.args.some(({ text }) => text === "--") ||
    call.rest.length > 1 ||
    call.rest.some(({ text, known }) => !known || looksLikeFile(text));
  if (!namesFiles) return builds(call);
  const [first, ...others] = call.rest;
  const dashes = call.args.findIndex(({ text }) => text === "--");
  const isCommit = first && others.length > 0 && (dashes < 0 ? !looksLikeFile(first.text) : first.index < dashes);
  return discardsChanges(isCommit ? { ...call, rest: others } : call);
};

/** `git show HEAD:.env` prints a file too. */
const showsFiles: Behaviour = (call) => [
  ...read(call),
  ...touchAll(
    "read",
    call.rest.map((arg) => ({ ...arg, text: arg.text.replace(/^[^:]*:/, "") })),
    call,
  ),
];

/** `git log -p .env` and `git grep KEY .env` print a file's lines, where a plain log does not. */
const showsHistory: Behaviour = (call) => {
  if (call.words[0] === "grep") return showsFiles({ ...call, rest: call.rest.slice(call.options.has("-e") ? 0 : 1) });
  return call.options.has("-p", "--patch", "-u") ? showsFiles(call) : read(call);
};

const stages: Behaviour = (call) => {
  const { options, rest, words } = call;
  const isForced = words[0] === "update-index" || (words[0] !== "commit" && options.has("-f", "--force"));
  const named = rest.map((file) => ({ ...file, text: file.text.replace(/^\d{6},\w+,|^:(?:\/|\(top\))/, "") }));
  const files = named.length > 0 || options.has("-u", "--update") ? named : [{ text: "every file", known: false }];
  const included = files.filter(({ text }) => !/^:(?:[!^]|\(exclude)/.test(text));
  return [...builds(call), ...touchAll(isForced ? "force-stage" : "stage", included, call)];
};

/** Git takes only a folder that is missing or empty, so one beside the project replaces nothing. */
const addsCheckout: Behaviour = (call) => {
  const folder = call.rest.find(({ after }) => after !== "-b" && after !== "--reason");
  if (!folder || call.options.has("-B")) return deletes("Overwrites a branch, and may lose its commits.")(call);
  const { site } = call.scope;
  const above = posix.dirname(site.project ?? "/");
  const isBeside = (path: string): boolean =>
    above !== "/" &&
    path.startsWith(`${above}/`) &&
    canBeProject(path) &&
    /^\/(?:[\w.-]*worktrees\/(?:[\w.-]+\/)?)?\w[\w.-]*$/.test(path.slice(above.length));
  const findings = touchAll("append", [folder], call);
  const isHarmless = pathsOf(folder.text, call.scope).every(isBeside);
  return [...builds(call), ...findings.filter(({ code }) => !isHarmless || code !== "changes-outside-workspace")];
};

/** `git diff | git apply -R` is `git restore` by another name. */
export const undoesChanges: Behaviour = (call) =>
  call.stdin?.origin?.kind === (call.options.has("-R", "--reverse") ? "diff" : "reverse-diff") &&
  !call.options.has("--check", "--cached")
    ? discards("Throws away the uncommitted changes that are piped in.")(call)
    : [];

const HARMLESS_SETTING =
  /^(?:user\.|color\.|advice\.|init\.defaultbranch|pull\.|push\.(?:default|autosetupremote)|fetch\.prune|commit\.gpgsign|rerere\.|rebase\.auto|merge\.(?:ff|conflictstyle)|log\.|diff\.(?:algorithm|renames|noprefix)|core\.(?:autocrlf|eol|filemode|ignorecase|quotepath|longpaths|sparsecheckout)|(?:core\.(?:pager|editor)|sequence\.editor)=(?:cat|true|less|)$|safe\.directory)/i;

const configures: Behaviour = (call) => {
  if (call.options.has("--global", "--system", "-f", "--file"))
    return changes("Changes git's setting {1} for every repository.")(call);
  return HARMLESS_SETTING.test(call.rest[0]?.text ?? "")
    ? builds(call)
    : opaque("Changes git's setting {1}, which can change what git runs.")(call);
};

const subcommands = oneOf({
  "--upload-pack|--receive-pack|--exec|--exec-path|--open-files-in-pager|--extcmd|--config-env, grep -O, rebase|difftool -x, clone -u|--config|--template":
    both(runsOtherCommands, runsFlagValues),
  "push --dry-run|-n, clean --dry-run|-n, prune|rm|mv|add|filter-repo --dry-run, prune|rm|mv|add -n, remote|worktree|lfs prune --dry-run|-n":
    read,
  push,
  "show|cat-file|blame|annotate|diff": showsFiles,
  "log|grep": showsHistory,
  "add|stage|commit, update-index --add, hash-object -w": stages,
  apply: both(builds, undoesChanges),
  "mv -f|--force": discards("Moves {1} over {last}, whose uncommitted changes are lost."),
  [`status|shortlog|whatchanged|describe|rev-parse|rev-list|ls-files|ls-tree|ls-remote|show-ref|show-branch|
    for-each-ref|name-rev|merge-base|merge-tree|cherry|count-objects|check-ignore|check-attr|check-ref-format|
    check-mailmap|diff-tree|diff-files|diff-index|range-diff|verify-commit|verify-tag|verify-pack|fsck|var|version|
    help|request-pull|hash-object|show-index|patch-id|stripspace|difftool|summary|authors|effort|count|info|root`]:
    read,
  "reflog expire|delete|drop, prune, gc --prune": erases(
    "Erases git's record of lost commits, which is the last way to get them back.",
  ),
  "reflog, stash list|show, worktree|notes|sparse-checkout list, notes show, submodule status|summary, bundle verify|list-heads":
    read,
  "remote $, remote show|get-url, submodule $, bisect log|visualize|view, lfs ls-files|status|env|version|locks": read,
  "filter-branch|filter-repo": erases("Rewrites the whole history of the repository."),
  "reset --hard|--merge|--har*": discards("Throws away all uncommitted changes and moves to {1|the last commit}."),
  clean: deletes("Deletes files that git doesn't track, which have no other copy."),
  "checkout|switch -f|--force|--discard-changes, checkout-index -f|--force, submodule update -f|--force, read-tree --reset":
    discards("Throws away all uncommitted changes."),
  "checkout -B, switch -C|--force-create, branch -M|-C|-f|--force": deletes(
    "Overwrites a branch, and may lose its commits.",
  ),
  "checkout -p|--patch|--ours|--theirs|--pathspec-from-file, restore -W|--worktree": discardsChanges,
  "checkout -b|--orphan|--track|-t, restore --staged|-S": builds,
  checkout,
  restore: (call) =>
    discardsChanges({ ...call, rest: call.rest.filter(({ after }) => after !== "-s" && after !== "--source") }),
  "fetch|pull * +*:*, fetch * *:* -f|--force": deletes("Overwrites a local branch, and may lose its commits."),
  "branch -D, branch -d|--delete -r|--remotes": deletesBranch,
  "branch|tag $, branch|tag -l|--list|--contains|--merged|--no-merged|--points-at": read,
  "tag -d|--delete|-f|--force": deletes("Deletes or moves the tag {all}."),
  "fetch -P|--prune-tags": deletes("Deletes the tags that the remote doesn't have."),
  "stash drop|clear": deletes("Deletes stashed changes."),
  "update-ref|replace -d, notes prune|remove": deletes("Deletes {all} from git's records."),
  "worktree remove -f|--force, submodule deinit -f|--force": discards(
    "Deletes the checkout {all} with its uncommitted changes.",
  ),
  "rm --cached": builds,
  "rm -f|--force": discards("Deletes {all}, with any uncommitted changes."),
  "config *token|*password|*secret|*extraheader|*extraHeader $, config get *token|*password|*secret|*extraheader|*extraHeader":
    reveals("Prints a token or a password from git's settings."),
  "config --get|--get-all|--get-regexp|-l|--list, config get|list": read,
  "config --unset|--unset-all|--remove-section|-e|--edit": configures,
  "config * $": read,
  "config set, config": configures,
  "credential|credential-*": reveals("Handles git's stored passwords."),
  "send-email|imap-send": sends("Sends patches by email."),
  "svn dcommit, p4 submit, lfs|subtree push, lfs lock|unlock, send-pack, review": changes(
    "Sends changes to the remote with {command}.",
  ),
  "submodule foreach, bisect run": both(runsOtherCommands, runsSomewhereInside),
  "remote set-url|remove|rm": changes("Changes where the remote {1} points."),
  "worktree add": addsCheckout,
  "clone *": both(builds, files("append", "first")),
  "init|mv, bundle create": rewrites,
  [`switch|branch|tag|merge|rebase|cherry-pick|revert|reset|stash|fetch|pull|am|rm|bisect|notes|
    format-patch|archive|gc|repack|pack-refs|mergetool|rerere|sparse-checkout|update-index|write-tree|commit-tree|
    commit-graph|symbolic-ref|absorb, remote add|rename|update|prune|set-head|set-branches, maintenance run,
    submodule add|init|update|sync, worktree prune|remove|lock|unlock|repair|move, subtree add|pull|merge|split,
    lfs install|track|untrack|fetch|pull|checkout`]: builds,
});

const VALUE_FLAGS =
  "-c -m --message -F --git-dir --work-tree --author --grep --depth --format --since --until -e --exclude --push-option --repo";
const OUTPUT_FLAGS = "--output --output-directory -o";
const TAKES_A_VALUE = wordSet(`${VALUE_FLAGS} ${OUTPUT_FLAGS} -C`);

/** Before the subcommand, `-C` names a folder. Only after it does it force a branch over another. */
function withoutFolders(call: ProgramCall, own: Arg[]): ProgramCall {
  const others = call.args.filter((_arg, index) => own[index]?.text !== "-C" && own[index - 1]?.text !== "-C");
  return { ...call, options: new Options(others, TAKES_A_VALUE) };
}

const git: Behaviour = (call) => {
  // Before the subcommand, `-c` sets configuration. After it, it means something else.
  const own = call.args.slice(0, call.rest[0]?.index);
  const settings = own.filter((_arg, index) => own[index - 1]?.text === "-c");
  const changesWhatRuns = settings.some(({ text }) => !HARMLESS_SETTING.test(text));
  const elsewhere = call.options.values("--git-dir", "--work-tree");
  const findings = subcommands(call.options.has("-C") ? withoutFolders(call, own) : call);
  const writes = findings.some(({ effect }) => effect === "local_edit");
  return [
    ...(changesWhatRuns ? runsOtherCommands(call) : []),
    ...findings,
    ...(writes ? touchAll("append", elsewhere, call) : []),
  ];
};

export const GIT: ProgramTable = {
  git: {
    valueFlags: VALUE_FLAGS,
    outputFlags: OUTPUT_FLAGS,
    folderFlags: "-C",
    namesOwnFiles: true,
    does: git,
  },
  gt: {
    does: {
      "log|ls|ll|info|parent|children|trunk": read,
      "submit|ss": changes("Pushes the stack, and opens its pull requests."),
    },
  },
  "tig gitk git-sizer gitleaks onefetch": read,
  "bfg git-filter-repo": erases("Rewrites the whole history of the repository."),
  "hg sl": {
    valueFlags: "-m -r",
    does: {
      "status|st|log|diff|annotate|blame|cat|heads|branches|tags|summary|id|identify|incoming|outgoing|paths|root|grep|files":
        read,
      push: changes("Pushes commits to the remote."),
      "purge|strip|revert|rollback, update|up -C|--clean": discards("Throws away changes with {command}."),
      add: stages,
      "addremove|commit|ci|pull|update|up|merge|branch|bookmark|tag|init|clone|shelve|unshelve|forget|remove": builds,
    },
  },
  svn: {
    valueFlags: "-m -r",
    does: {
      "status|st|log|diff|di|info|list|ls|cat|blame|propget|proplist": read,
      "commit|ci|import|lock": changes("Sends changes to the shared repository."),
      "revert|delete|del|rm": discards("Throws away {all} with {command}."),
      add: stages,
      "update|up|checkout|co|resolve": builds,
    },
  },
  jj: {
    valueFlags: "-m -r",
    does: {
      "status|st|log|diff|show|evolog|root, op log, bookmark|file list, file show": read,
      "git push": changes("Pushes commits to the remote."),
      "restore|abandon": discards("Throws away changes with {command}."),
      "new|describe|desc|commit|squash|split|rebase|edit|next|prev|undo, git fetch|init|clone, bookmark create|set|move":
        builds,
    },
  },
  "pre-commit prek lefthook husky lint-staged commitlint git-cliff": builds,
};
