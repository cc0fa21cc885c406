// Which files define the tasks of which programs.
import { wordsOf } from "@/lib/core/actions/word-set";

const RUNNERS = {
  npm: { files: "package.json", programs: "npm pnpm yarn bun turbo nx lerna lage npm-run-all run-s run-p" },
  make: { files: "makefile gnumakefile", programs: "make gmake" },
  just: { files: "justfile .justfile", programs: "just" },
  mise: { files: "mise.toml .mise.toml mise.local.toml .mise.local.toml", programs: "mise" },
  task: { files: "taskfile.yml taskfile.yaml", programs: "task" },
  deno: { files: "deno.json deno.jsonc", programs: "deno" },
  mix: { files: "mix.exs", programs: "mix" },
  rake: { files: "rakefile rakefile.rb", programs: "rake" },
  composer: { files: "composer.json", programs: "composer" },
};

export type TaskRunner = keyof typeof RUNNERS;

function runnersBy(column: "files" | "programs"): Map<string, TaskRunner> {
  return new Map(
    Object.entries(RUNNERS).flatMap(([runner, row]) =>
      wordsOf(row[column]).map((name) => [name, runner as TaskRunner]),
    ),
  );
}

const BY_FILE = runnersBy("files");
const BY_ENDING = new Map<string, TaskRunner>([
  [".mk", "make"],
  [".just", "just"],
  [".rake", "rake"],
]);
const BY_PROGRAM = runnersBy("programs");

export const TASK_FILE_NAMES = [...BY_FILE.keys()];

export function runnerOfFile(path: string): TaskRunner | undefined {
  const name = path.slice(path.lastIndexOf("/") + 1).toLowerCase();
  return BY_FILE.get(name) ?? BY_ENDING.get(name.slice(name.lastIndexOf(".")));
}

export function runnerOfProgram(program: string): TaskRunner | undefined {
  return BY_PROGRAM.get(program);
}
