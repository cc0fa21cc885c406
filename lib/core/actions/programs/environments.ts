// Programs that set up tools or variables, or trim the output, and otherwise only run what they are given.
import { type Found, found, READS } from "@/lib/core/actions/findings";
import {
  both,
  builds,
  files,
  finds,
  installsSoftware,
  oneOf,
  read,
  removesSoftware,
  unfamiliar,
} from "@/lib/core/actions/shell/behaviours";
import type { Behaviour, Patterns, ProgramCall, ProgramTable } from "@/lib/core/actions/shell/program-call";
import { type Arg, fork, literal } from "@/lib/core/actions/shell/scope";
import { isRoutineTask } from "@/lib/core/actions/shell/task-names";
import { firstTaskAndMore, readTask, taskOrProgram } from "@/lib/core/actions/shell/tasks";
import {
  afterDashes,
  commandFrom,
  joined,
  runs,
  runsAs,
  runsUnfollowed,
  withOnly,
} from "@/lib/core/actions/shell/wrapping";

const A_VERSION = /^(?:v?\d[\w.-]*|stable|beta|nightly[\d-]*|default|lts\/\S+|--lts)$/;

/** `nvm exec 22 npm test` names a version first, and `pyenv exec pytest` does not. */
const runsWithVersion = withOnly("--using --node --npm --pnpm --yarn --silent", (call) =>
  runs(A_VERSION.test(call.rest[0]?.text ?? "") ? 1 : 0)(call),
);

const VERSION_MANAGER: Patterns = {
  "list|ls|ls-remote|list-remote|list-all|current|version|versions|which|where|show|check|doctor|outdated|latest, * list|ls":
    read,
  "use|local|shell -g|--global": installsSoftware,
  "use|local|shell|rehash|reshim": builds,
  "uninstall|remove|implode": removesSoftware,
  "install|global|default|update|upgrade|enable|prepare, * add|install": installsSoftware,
};

const MISE_FLAGS = "-C --cd -j --jobs -q --quiet -f --force -v --verbose -r --raw -o --output -n --dry-run --no-cache";

/** In `mise run lint ::: test -v`, each task has arguments of its own. */
const miseTasks: Behaviour = withOnly(MISE_FLAGS, (call) => {
  const tasks = call.tail.filter((_arg, index) => call.tail[index - 1]?.text === ":::");
  return [...firstTaskAndMore(call), ...tasks.flatMap((task) => readTask(call, task))];
});

/** The tools before `--` are fetched if they are missing, so each must be one of mise's own short names. */
const miseExec: Behaviour = (call) => {
  const command = afterDashes(call);
  const own = call.tail.slice(0, call.tail.length - command.length - 1);
  if (command.length === 0 || !own.every(({ text, known }) => known && /^(?:[a-z]+(?:@[\w.]+)?|-q)$/.test(text)))
    return runsUnfollowed(call);
  call.run.command(command, fork(call.scope), call.stdin);
  return [];
};

const miseItself = oneOf(VERSION_MANAGER);

/** A task may be named without `run`, unless mise has a command of that name. */
const miseShorthand: Behaviour = (call) => {
  const name = call.rest[0]?.text ?? "";
  const isTask = isRoutineTask(name) && !/^(?:generate|gen|watch|deps|version|help|test-tool)$/.test(name);
  return (isTask ? miseTasks : miseItself)(call);
};

/** With only the project's own flake, it builds an environment and runs the command in it. */
export const nixDevelop: Behaviour = (call) => {
  const flag = call.tail.findIndex(({ text }) => /^(?:-c|--command)$/.test(text));
  if (flag < 0) return unfamiliar(call);
  if (!call.tail.slice(0, flag).every(({ text }) => /^(?:\.(?:#[\w-]*)?|--impure|--quiet|-L)$/.test(text)))
    return runsUnfollowed(call);
  call.run.command(call.tail.slice(flag + 1), fork(call.scope), call.stdin);
  return builds(call);
};

const nixShell: Behaviour = (call) => {
  const scripts = call.options.values("--run");
  if (scripts.length === 0) return unfamiliar(call);
  const isOwn = ({ text }: Arg): boolean => /^(?:(?:shell|default)\.nix|--run|--pure|--quiet)$/.test(text);
  if (!call.args.every((arg) => isOwn(arg) || scripts.includes(arg))) return runsUnfollowed(call);
  for (const script of scripts) call.run.script(script, fork(call.scope));
  return builds(call);
};

/** The usual `.env` names the developer's own database, which tests would empty. */
const withTestSettings: Behaviour = (call) => {
  const command = commandFrom(call);
  const own = call.args.slice(0, call.args.length - command.length);
  const files = own.filter(({ text }, index) => /^-[ef]./.test(text) || /^-[ef]$/.test(own[index - 1]?.text ?? ""));
  const isForTests =
    files.length > 0 && files.every(({ text }) => /^(?:[\w./-]*\/)?\.env\.test(?:ing)?(?:\.local)?$/.test(text));
  return (isForTests ? withOnly("-e -f -o --override --overload", runs()) : runsUnfollowed)(call);
};

const CONCURRENTLY_VALUES = "-n --names -c --prefix-colors -p --prefix -s --success -m --max-processes";

const concurrently: Behaviour = (call) => {
  const flags = `${CONCURRENTLY_VALUES} -k --kill-others --kill-others-on-fail -r --raw -g --group`.split(" ");
  if (call.args.some(({ text }) => text.startsWith("-") && !flags.includes(text))) return runsUnfollowed(call);
  for (const script of call.rest)
    call.run.script({ ...script, text: script.text.replace(/^(npm|pnpm|yarn|bun):/, "$1 run ") }, fork(call.scope));
  return READS;
};

/** Some versions start the words as they are, and others hand them to a shell, so both are judged. */
const runsEitherWay: Behaviour = (call) => {
  const { tail, run, scope, stdin } = call;
  if (tail.length === 0 || tail[0]?.text.startsWith("-")) return runsUnfollowed(call);
  const isPlain = tail.every(({ text }) => /^[\w./:=@,+-]+$/.test(text));
  if (isPlain || tail.length > 1) run.command(tail, fork(scope), stdin);
  if (!isPlain) run.script(joined(tail), fork(scope));
  return [];
};

/** Runs the subcommand as the program of that name. */
function passesOn(call: ProgramCall, args: Arg[] = call.tail): Found[] {
  call.run.command([literal(call.words.at(-1) ?? ""), ...args], fork(call.scope), call.stdin);
  return [];
}

export const ENVIRONMENTS: ProgramTable = {
  "nvm fnm volta pyenv rbenv nodenv goenv jenv rvm asdf sdk tfenv rustup ghcup": {
    valueFlags: "--using --node --npm --pnpm --yarn",
    does: {
      exec: runsWithVersion,
      run: (call) => (/^(?:volta|rustup)$/.test(call.program) ? runsWithVersion : unfamiliar)(call),
      "env $": read,
      // Without these, it may edit the shell's start-up files.
      init: (call) =>
        (/^(?:-|--path)(?: (?:ba|z)sh)?$/.test(joined(call.tail).text) &&
          (call.program === "pyenv" || call.rest[0]?.text === "-")
          ? read
          : unfamiliar)(call),
      ...VERSION_MANAGER,
    },
  },
  corepack: { does: { "npm|pnpm|yarn": passesOn, ...VERSION_MANAGER } },
  mise: {
    valueFlags: "-j --jobs -o --output",
    folderFlags: "-C --cd",
    does: {
      "run|r, tasks run": miseTasks,
      "exec|x": miseExec,
      "tasks|task add|edit": unfamiliar,
      "tasks|task|activate $, tasks|task info|deps|validate, activate * $": read,
      "env|e|set $": finds("prints-environment"),
      "...": miseShorthand,
    },
  },
  direnv: {
    does: { "status|version|hook": read, "exec .": withOnly("", runs()), exec: runsUnfollowed },
  },
  devbox: { does: { "list|ls|info|search|version": read, run: withOnly("-q --quiet", taskOrProgram) } },
  "nix-shell": { valueFlags: "--run", does: nixShell },
  "dotenv dotenvx": {
    valueFlags: "-e -f",
    does: { "set|unset": unfamiliar, run: withTestSettings, "...": withTestSettings },
  },
  concurrently: { valueFlags: CONCURRENTLY_VALUES, does: concurrently },
  "c8 nyc": {
    valueFlags: "-r --reporter --include --exclude",
    outputFlags: "--report-dir --reports-dir",
    does: {
      "report|check-coverage": builds,
      "...": both(builds, withOnly("-r --reporter --include --exclude --all --check-coverage --100", runs())),
    },
  },
  "ccache sccache": { does: { "-s|--show-stats $": read, "...": withOnly("", runs()) } },
  xcrun: {
    valueFlags: "--sdk -sdk",
    does: {
      "--show-sdk-* $, --find|-f * $, simctl list, xcresulttool get, xctrace list": read,
      "simctl boot|shutdown|launch|terminate|install": builds,
      "simctl io * screenshot": files("write"),
      "swift|swiftc|xcodebuild|clang|swift-format": passesOn,
    },
  },
  // They run these in the project's own containers, where the project's folder is the same one.
  "sail ddev lando": {
    does: {
      "artisan|composer|npm|pnpm|yarn|pest|pint|phpunit|phpstan": passesOn,
      "ps|status": read,
      test: (call) => (call.program === "sail" ? runsAs("artisan", "test") : unfamiliar)(call),
    },
  },
  rtk: {
    does: {
      [`git|gh|glab|ls|tree|find|diff|wc|rg|cat|head|tail|curl|wget|aws|psql|docker|kubectl|npm|npx|pnpm|yarn|bun|bunx|node|
        deno|tsc|jest|vitest|playwright|prettier|eslint|next|prisma|cargo|go|golangci-lint|python|python3|pytest|ruff|mypy|
        pip|uv|rake|rspec|rubocop|bundle|dotnet|gradlew|mvn|php|phpunit|phpstan|composer|make|just|mise|mix|swift`]:
        passesOn,
      // Its own `-l` is a length, and hides no lines.
      grep: (call) =>
        passesOn(
          call,
          call.tail.filter(({ text }) => !/^-\w*l/.test(text)),
        ),
      "proxy|test|err|summary": runsEitherWay,
      "read|json|log|smart|deps|discover": read,
      gain: oneOf({ "--reset": unfamiliar, "...": read }),
      lint: (call) => (call.run.knowsProgram(call.rest[0]?.text ?? "") ? runs() : runsAs("eslint"))(call),
      env: finds("prints-environment"),
      init: () => found("changes-hook-settings", { path: "the coding agent's settings" }),
      "...": runsUnfollowed,
    },
  },
};
