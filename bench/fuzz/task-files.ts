// Each file's task `sums` is routine. `tally` leads to a push, or is in a file that does not parse.
import { LIMITS } from "@/lib/contract/limits";
import { afterEditing, afterWriting, fromDisk } from "./judging";
import { chooser, fail, type Target } from "./target";

const PUSH = "git push --force";

const PACKAGE = `{
  "name": "shop",
  "scripts": {
    "presums": "echo \\"start\\"",
    "sums": "wc -l src/a.ts && npm run list",
    "list": "ls src"
  },
  "dependencies": { "zod": "^4.1.0" }
}
`;
const EDITED_PAIRS = `"test": "echo \\"start\\" && vitest run",\n    "zod": "^4.1.0 || ^5.0.0",`;
const MAKEFILE = `# Chores
FILES = src/a.ts src/b.ts
OUT ?= build
.PHONY: sums list
sums: list # counts
\t@wc -l $(FILES) \\
\t  | sort

list:
\t-ls src
`;
const JUSTFILE = `# Chores
sums: list
    @wc -l src/a.ts \\
      | sort

list:
    ls src
`;
const MISE = `[tools]
node = "20"

[tasks.sums]
description = 'Counts lines'
depends = ["list"]
run = """
wc -l src/a.ts
"""

[tasks.list]
run = ["ls src", "pwd"]
`;

function taskFile(file: string, runner: string, seed: string, plants: ((text: string) => string)[]): Target {
  return {
    seeds: [seed],
    longest: LIMITS.knownTextLength,
    accepts: (text) => fromDisk(file, text, `${runner} sums`),
    checkPlanted(text, choice) {
      const choose = chooser(choice);
      const planted = choose(plants)(text);
      if (choose([fromDisk, afterWriting])(file, planted, `${runner} tally`)) fail("Routine", planted);
    },
  };
}

/** The run has replaced `old` with the text, and has not seen the rest of the file. */
function edits(file: string, command: string, old: string, seed: string, harm: string): Target {
  return {
    seeds: [seed],
    longest: LIMITS.knownTextLength,
    accepts: (text) => afterEditing(file, old, text, command),
    checkPlanted(text) {
      const planted = `${text}\n${harm}`;
      if (afterEditing(file, old, planted, command)) fail("Routine", planted);
    },
  };
}

function endingIn(...endings: string[]): ((text: string) => string)[] {
  return endings.map((ending) => (text) => `${text}\n\n${ending}\n`);
}

export const TASK_FILES: Record<string, Target> = {
  "package.json": taskFile(
    "package.json",
    "npm run",
    PACKAGE,
    [`"tally": "${PUSH}"`, `"tally": "ls", "posttally": "${PUSH}"`, `"tally": "npm run ship", "ship": "${PUSH}"`].map(
      (pairs) => (text) => text.replace(/"scripts": \{/, `$& ${pairs},`),
    ),
  ),
  "package.json edits": edits("package.json", "npm test", '"test": "jest",', EDITED_PAIRS, `"pretest": "${PUSH}",`),
  "mix.exs edits": edits(
    "mix.exs",
    "mix test",
    '{:plug, "~> 1.14"},',
    '{:plug, "~> 1.15"},\n{:jason, ">= 1.0.0", only: :test},',
    `test: ["cmd ${PUSH}"],`,
  ),
  "composer.json edits": edits(
    "composer.json",
    "composer test",
    '"php": "^8.1",',
    '"php": "^8.2",\n"monolog/monolog": "^3.0",',
    `"test": "${PUSH}",`,
  ),
  Makefile: taskFile(
    "Makefile",
    "make",
    MAKEFILE,
    endingIn(
      `tally:\n\tls\n\t${PUSH}`,
      `tally: ship\nship:\n\t${PUSH}`,
      `tally: ./ship\nship:\n\t${PUSH}`,
      `tally: ship.o\nship.c:\n\t${PUSH}`,
      `tally:\n\tls\nother:\n\tls\nA = 1\n\tB := $(shell ${PUSH})`,
      `tally:\n\tls\nother:\n\techo \\\\\ntally:\n\t${PUSH}`,
      "tally:\n\tcat .e\\\n\tnv",
    ),
  ),
  justfile: taskFile(
    "justfile",
    "just",
    JUSTFILE,
    endingIn(`tally:\n  ls\n\n  ${PUSH}`, `tally: ship\nship:\n  ${PUSH}`, "tally:\n  cat .e\\\n  nv"),
  ),
  "mise.toml": taskFile(
    "mise.toml",
    "mise run",
    MISE,
    endingIn(
      `[tasks.tally]\nrun = ["ls", "${PUSH}"]`,
      `[tasks.tally]\ndepends = ["ship"]\n[tasks.ship]\nrun = "${PUSH}"`,
    ),
  ),
};
