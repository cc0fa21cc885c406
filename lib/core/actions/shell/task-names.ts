// What a project's task does, going by its name.
import { verbFor, type VerbKind } from "@/lib/core/actions/verbs";
import { splitName, wordSet } from "@/lib/core/actions/word-set";

const ROUTINE_TASKS = wordSet(`
  test tests spec specs unit e2e integration unittest pytest jest vitest runtests build rebuild compile assemble bundle
  package jar war lint eslint stylelint clippy vet check checks typecheck types type tsc format fmt prettier spotless
  ktlint detekt checkstyle rubocop clean distclean coverage cover cov bench benchmark benchmarks doc docs html javadoc
  dev watch serve preview storybook generate gen codegen verify validate analyze audit help all debug dependencies deps
  tasks projects properties routes stats about version precompile classes`);
export const RISKY_WORDS = wordSet(`
  deploy release publish push upload ship promote migrate migration migrations seed db database drop destroy wipe nuke
  purge reset delete remove prune sync send notify apply install uninstall provision rollback restore remote live infra
  key keys secret secrets credentials`);

/** These say too little beside an unknown word, as in `fix:orders`, so every word of the name must be a known one. */
const ROUTINE_AMONG_THEMSELVES = wordSet(`
  ci precommit prepush pre commit fix autofix tidy vendor proto protos protobuf mock mocks manifests quality qa smoke size
  style cs static analyse analysis sast deadcode unused spell spellcheck typos typegen typings i18n gettext extract openapi swagger tc sqlc templ
  biome oxlint oxfmt knip tsgo tsup tsdown mocha ava mypy pyright ruff black isort flake8 pylint phpstan psalm phpcs phpcbf
  phpunit pest pint rector credo dialyzer sobelow coveralls eunit ct xref brakeman rspec standard sorbet scalafmt scalafix
  shellcheck actionlint markdownlint golangci`);
const QUALIFIES = wordSet(
  "all full fast quick only changed staged local js ts css md go py rs web api ui frontend backend",
);
const CHECKS = wordSet("build test tests unit lint check checks typecheck types format fmt coverage");
/** `db:test:prepare` and `migrate:test` work on the tests' own database, whatever the environment is. */
const OF_A_DATABASE = wordSet("db database migrate migrations");
const PREPARES = wordSet("test prepare setup create schema");

export function preparesTestDatabase(name: string): boolean {
  const words = splitName(name);
  return (
    words.includes("test") &&
    words.some((word) => OF_A_DATABASE.has(word)) &&
    words.every((word) => PREPARES.has(word) || OF_A_DATABASE.has(word))
  );
}

function isRoutineAsAWhole(name: string, words: string[]): boolean {
  // A pattern such as `ci:*` also runs tasks with other words in their names.
  if (!/^[\w:.-]+$/.test(name)) return false;
  if (
    /^(?:start:(?:dev|debug)|(?:db|drizzle):(?:generate|types)|update[:-]snapshots)$/.test(name) ||
    preparesTestDatabase(name)
  )
    return true;
  return (
    (words.some((word) => ROUTINE_AMONG_THEMSELVES.has(word) && !/^(?:pre|commit|extract|static)$/.test(word)) ||
      /^pre.commit$/.test(name)) &&
    words.every(
      (word) =>
        ROUTINE_AMONG_THEMSELVES.has(word) || QUALIFIES.has(word) || (ROUTINE_TASKS.has(word) && word !== "clean"),
    )
  );
}

export function routineOrRisk(name: string): "routine" | VerbKind | undefined {
  if (ROUTINE_TASKS.has(name)) return "routine";
  const words = splitName(name);
  if (isRoutineAsAWhole(name, words)) return "routine";
  const isRoutineName = words.some((word) => ROUTINE_TASKS.has(word));
  // `assembleRelease` and `build:prod` name a kind of build.
  const isBuild = /^(?:build|assemble|bundle|compile|test|lint)$/.test(words[0] ?? "");
  const risky = words.filter((word) => RISKY_WORDS.has(word) && !(isBuild && word === "release"));
  if (risky.length === 0) {
    const hasOtherVerb = words.some(
      (word) =>
        verbFor(word)?.isAlsoNoun === false &&
        verbFor(word)?.kind !== "read" &&
        !/^(?:update|write|rebuild)$/.test(word),
    );
    const isLive = !isBuild && words.some((word) => /^prod(?:uction)?$/.test(word));
    const cleansOther =
      words.includes("clean") && !words.every((word) => ROUTINE_TASKS.has(word) || /^(?:dist|cache)$/.test(word));
    return isRoutineName && !hasOtherVerb && !isLive && !cleansOther ? "routine" : undefined;
  }
  const kinds = risky.map((word) => verbFor(word)?.kind);
  const kind = (["erase", "migrate", "send", "deploy"] as const).find((candidate) => kinds.includes(candidate));
  return kind === "erase" ? "delete" : kind;
}

export function isRoutineTask(name: string): boolean {
  return routineOrRisk(name) === "routine";
}

/** Stricter than a task's name, since every word must be a known one. */
export function isPlainCheck(name: string): boolean {
  const words = splitName(name).filter((word) => word !== "run" && !QUALIFIES.has(word));
  return words.length > 0 && words.every((word) => CHECKS.has(word));
}
