import { type Found, worded } from "@/lib/core/actions/findings";
import type { Behaviour, Patterns, ProgramTable } from "@/lib/core/actions/shell/program-call";
import {
  both,
  builds,
  changes,
  files,
  installsSoftware,
  isPlainWord,
  oneOf,
  opaque,
  publishes,
  publishesPackage,
  read,
  removesSoftware,
  reveals,
  rewrites,
  signsIn,
  unfamiliar,
} from "@/lib/core/actions/shell/behaviours";
import { fork } from "@/lib/core/actions/shell/scope";
import { everyTask, firstTask } from "@/lib/core/actions/shell/tasks";
import { commandFrom, runsSomewhereInside, withOnly } from "@/lib/core/actions/shell/wrapping";
import { servesFiles } from "./file-servers";
import { runsJavaScript } from "./interpreters";

/** `npx prettier@3 …` runs prettier, wherever it has to be fetched from. */
export const runsPackage: Behaviour = (call) => {
  const [name, ...args] = commandFrom(call);
  const own = call.args.slice(0, call.rest[0]?.index);
  if (!name || own.some(({ text }) => /^(?:-c|--call|-p|--package|--from|--spec|--shell-mode)(?:=|$)/.test(text))) {
    return [
      ...worded("runs-unfollowed-code", `Sayso can't tell which program ${call.program} will run.`),
      ...runsSomewhereInside(call),
    ];
  }
  const program = name.text.replace(/(?<=.)(?:@|==)[\w.^~-]+$/, "");
  const mayMove = own.some(({ text }) =>
    /^-(?!(?:[ysq]|-|-yes|-no|-no-install|-silent|-quiet|-bun)$)|^workspaces?$/.test(text),
  );
  const aliased = PACKAGE_PROGRAMS.get(program) ?? program;
  call.run.command(
    [{ ...name, text: aliased, isPackage: true }, ...args.filter(({ text }, index) => index > 0 || text !== "--")],
    fork(call.scope, mayMove ? { mayHaveMoved: true } : {}),
    call.stdin,
  );
  return [];
};

const PACKAGE_PROGRAMS = new Map([
  ["@biomejs/biome", "biome"],
  ["@playwright/test", "playwright"],
  ["@angular/cli", "ng"],
  ["netlify-cli", "netlify"],
  ["firebase-tools", "firebase"],
  ["aws-cdk", "cdk"],
  ["@tailwindcss/cli", "tailwindcss"],
  ["@tauri-apps/cli", "tauri"],
  ["@ast-grep/cli", "ast-grep"],
  ["@dotenvx/dotenvx", "dotenvx"],
  ["dotenv-cli", "dotenv"],
]);

const PACKAGE_MANAGER: Patterns = {
  "publish|pack|unpublish --dry-run": read,
  "publish, npm publish": publishesPackage,
  unpublish: publishes("Withdraws {1|the package} from the registry, breaking whatever depends on it."),
  "owner|dist-tag|access|team|org ls|list": read,
  "deprecate|owner|dist-tag|access|team|org|star|hook": changes("Changes the package on the registry: {line}."),
  "login|logout|adduser": signsIn,
  "token, config get *auth*|*token*|*password*": reveals("Handles the registry's tokens."),
  "audit fix -g|--global": installsSoftware,
  "audit fix": builds,
  [`ls|list|ll|la|view|v|info|show|search|outdated|audit|why|explain|whoami|ping|doctor|root|prefix|bin|fund|help|query|
    licenses|sbom|diff|docs|repo, config get|list|ls, pkg get, cache ls|verify|dir|list, workspaces list|info, pm ls|bin, pm cache $,
    store path|status, version|run|run-script $`]: read,
  "uninstall|remove|rm|un -g|--global, global remove": removesSoftware,
  "-g|--global|--location, global|link|self-update|upgrade-self, config set|delete, set": installsSoftware,
  "exec|x|dlx": runsPackage,
  "run|run-script": firstTask,
  "create, init *": opaque("Downloads a project generator and runs it."),
  [`install|i|ci|add|uninstall|remove|rm|un|update|up|upgrade|dedupe|prune|rebuild|pack|init|version|test|t|import|fetch,
    pkg set|delete|fix, cache clean, store prune, $`]: builds,
};

/** yarn, pnpm and bun run a script or an installed program that is named without `run`. */
const scriptOrProgram: Behaviour = (call) =>
  /^(?:tsc|eslint|prettier|jest|vitest|playwright|prisma|next|vite|turbo|nx|biome|tsx|wrangler|vercel|drizzle-kit|changeset|lerna|knex|cdk|astro|nuxt|nuxi|ng|tauri|expo|cypress|react-router|concurrently|dotenv|cross-env|rollup|webpack|esbuild|tailwindcss|stylelint|svelte-check|vue-tsc|orval|shadcn)$/.test(
    call.rest[0]?.text ?? "",
  )
    ? runsPackage(call)
    : firstTask(call);

function fileOr(otherwise: Behaviour): Behaviour {
  return (call) => (/\.[cm]?[jt]sx?$/.test(call.rest[0]?.text ?? "") ? runsJavaScript : otherwise)(call);
}

const runsTask = oneOf({ ...PACKAGE_MANAGER, "...": scriptOrProgram });
const FOREACH_FLAGS =
  "-A --all -R --recursive -W --worktree -p --parallel -t --topological --topological-dev -i --interlaced -v --verbose -pt -Ap -At -Apt -Rpt";
const FILTERS = "--filter -F --workspace --registry --tag --otp --access";
/** A formatter leaves the tasks in a `package.json` as they are, so it counts only as a build does. */
const formats: Behaviour = (call) => {
  let findings: Found[] = [];
  call.scope.history.during("keeps", () => (findings = rewrites(call)));
  return findings;
};
const fixesOrReads = oneOf({ "--fix|--write|-w|--apply|--fix-type": formats, "...": read });

export const JAVASCRIPT: ProgramTable = {
  npm: { valueFlags: `${FILTERS} -w`, folderFlags: "--prefix", does: PACKAGE_MANAGER },
  "pnpm yarn": {
    valueFlags: FILTERS,
    folderFlags: "-C --dir --cwd",
    does: { "workspace *": runsTask, "workspaces foreach": withOnly(FOREACH_FLAGS, runsTask), "...": runsTask },
  },
  bun: {
    valueFlags: `${FILTERS} -e --eval -p --print`,
    folderFlags: "--cwd",
    does: {
      "-e|--eval|-p|--print": runsJavaScript,
      run: fileOr(firstTask),
      "...": fileOr(runsTask),
    },
  },
  "npx pnpx bunx": { namesOwnFiles: true, does: runsPackage },
  deno: {
    does: {
      "publish --dry-run, info|doc|check|lint|types|outdated": read,
      publish: publishesPackage,
      "install -g|--global": installsSoftware,
      "fmt|test|bench|compile|cache|add|install|coverage|init|bundle": builds,
      task: firstTask,
      "run|eval|repl": opaque("Runs code that Sayso can't see."),
    },
  },
  "turbo nx lage moon": {
    valueFlags: "--filter -t --target --targets -p --projects --base",
    does: {
      "ls|graph|show|list|report": read,
      "run-many|affected": (call) =>
        everyTask({
          ...call,
          rest: [
            ...call.options.values("-t", "--target", "--targets").map((task) => ({ ...task, index: 0 })),
            ...call.rest,
          ],
        }),
      run: everyTask,
      "...": (call) => (call.program === "nx" ? firstTask(call) : everyTask(call)),
    },
  },
  "rimraf del-cli": { namesOwnFiles: true, does: files("delete-tree") },
  "gulp grunt npm-run-all run-s run-p": everyTask,
  "eslint stylelint oxlint prettier standard xo markdownlint markdownlint-cli2 tslint": {
    outputFlags: "-o --output-file",
    does: fixesOrReads,
  },
  "biome dprint": both(builds, oneOf({ "*": fixesOrReads, "...": read })),
  "ultracite syncpack manypkg": { does: { "check|lint|list|list-mismatches|fix|format": builds } },
  tauri: { does: { "-r|--runner|-c|--config": unfamiliar, "dev|build|icon": builds, info: read } },
  "wait-on": read,
  shadcn: {
    folderFlags: "-c --cwd",
    does: {
      "view|search|list|info|diff": read,
      // An address or a namespace picks another registry than its own.
      add: (call) =>
        (call.rest.every(isPlainWord) && !call.options.has("-o", "--overwrite", "-p", "--path") ? builds : unfamiliar)(
          call,
        ),
    },
  },
  "electron-vite wxt": { does: { "$, dev|build|preview|prepare|zip": builds } },
  vp: { does: { "test|check|lint|fmt|build|dev|install": builds, run: firstTask } },
  "lingui api-extractor": { does: { "extract|compile|run": builds } },
  "react-native": { does: { "doctor|info|config": read, "start|run-ios|build-ios|build-android": builds } },
  "serve http-server": { valueFlags: "-p --port -l --listen -a", does: servesFiles },
  "sort-package-json": formats,
  "depcruise dependency-cruiser": { outputFlags: "-f --output-to", does: builds },
  jscpd: { outputFlags: "-o --output", does: builds },
  "knip depcheck madge publint attw cspell license-checker ts-prune npm-check-updates ncu size-limit tsd type-coverage expo-doctor sherif":
    builds,
  [`tsc tsgo vue-tsc svelte-check jest vitest mocha ava tap jasmine karma webpack rollup esbuild swc babel parcel tsup tsdown
    rspack postcss tailwindcss sass lessc terser uglifyjs typedoc jsdoc graphql-codegen openapi-typescript eleventy orval tsc-alias`]:
    {
      outputFlags: "--outDir --outdir --outFile --outfile --out-dir --output-path -o",
      does: builds,
    },
  "vite next nuxt nuxi astro remix react-router gatsby ng nest svelte-kit react-scripts vue-cli-service storybook docusaurus vitepress":
    {
      valueFlags: "--port -p --mode --config",
      does: {
        "$, dev|start|serve|preview|build|lint|test|check|sync|generate|g|new|info|typecheck|typegen|export|e2e|prepare|develop|clean":
          builds,
        "...": firstTask,
      },
    },
  "playwright cypress": {
    does: {
      "install --with-deps, install-deps": installsSoftware,
      "test|run|install|show-report|show-trace|merge-reports|verify": builds,
    },
  },
  "vsce ovsx jsr": {
    does: { "publish --dry-run, ls|show": read, package: builds, "publish|unpublish": publishesPackage },
  },
};
