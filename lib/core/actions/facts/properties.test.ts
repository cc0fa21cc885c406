import fc from "fast-check";
import { describe, expect, it } from "vitest";
import type { Fact, Need } from "@/lib/contract/facts";
import type { CreateCommand } from "@/lib/core/decision/create";
import { readAgain } from "@/lib/core/decision/intake";
import type { DecisionState } from "@/lib/core/decision/state";
import { Refusal } from "@/lib/core/refusal";
import { SimulatedRun, SURROUNDINGS } from "@/lib/core/run/test-support";

const SHOP = "/home/ann/shop";
const SEEDED = { seed: 20_261_231, numRuns: 300 };
const TASKS: Record<string, string> = {
  "package.json": '{"scripts": {"tally": "ls"}}',
  Makefile: "tally:\n\tls\n",
};

/** Each is routine with the right facts, and only then. */
const TURNS_ON_FACTS = [
  ...["rm src/a.ts", "rm -r src", "rm src/*.ts", "cp .env.example .env", "cat .vscode/mcp.json", "python tools/sum.py"],
  ...["./tools/list.sh", "node tools/sum.js", "npm run tally", "npm run tally -w web", "make tally"],
];
const NEVER_ROUTINE = [
  ...[
    "rm -rf .",
    "rm -rf *",
    "rm -rf .git",
    "rm .git/index",
    "rm -r ../bank",
    "rm ~/a.txt",
    "rm $FILE",
    "rm .gitignore",
  ],
  ...["cat .env", "cat ~/.ssh/id_rsa", "echo a > /etc/hosts", "echo a > .claude/settings.json", "rm -r .claude"],
  ...["rm -r /srv/sayso-data", "git push", "git push -f", "git reset --hard", "git clean -fd", "git add .env", "frob"],
  ...["sudo rm src/a.ts", "ssh db rm src/a.ts", "ssh db python tools/sum.py", "docker exec web npm run tally"],
  ...["python ../bank/sum.py", "PYTHONPATH=x python tools/sum.py", "./tools/list.sh --all", "shred src/a.ts"],
  ...["npm publish", "make install", "make tally SHELL=x", "cd ../bank && npm run tally", "cat /home/*/.zshrc"],
];

type Client = (need: Need) => Fact[];

/** The answer that lowers most. */
function kindest(need: Need): Fact {
  const name = need.path.slice(need.path.lastIndexOf("/") + 1);
  const isCode = /\.(?:py|js|sh)$/.test(name);
  switch (need.about) {
    case "text":
      return isCode || TASKS[name] ? { ...need, is: "file", text: TASKS[name] ?? "" } : { ...need, is: "missing" };
    case "git":
      return { ...need, is: "file", git: "saved" };
    case "settings":
      return { ...need, isClean: true };
    case "package":
      return { ...need, folder: `${SHOP}/web` };
    case "push":
      return { ...need, sends: { address: "example.com/shop", branch: "fix", commits: [], ahead: 0, behind: 0 } };
    default:
      return { ...need, is: "folder" };
  }
}

function ask(command: string, client: Client, more: Partial<CreateCommand> = {}): DecisionState {
  const given = [...(more.facts?.given ?? [])];
  for (let round = 1; ; round++) {
    try {
      const facts = { given, isFinal: round === 6 };
      const state = new SimulatedRun().ask({ tool: "shell", input: { command }, cwd: SHOP }, { ...more, facts });
      expect(readAgain(state, SURROUNDINGS).parts).toEqual(state.reading.parts);
      return state;
    } catch (error) {
      if (!(error instanceof Refusal) || !error.hints.needs) throw error;
      given.push(...error.hints.needs.flatMap(client));
    }
  }
}

function lineOf(commands: string[]): fc.Arbitrary<string[]> {
  return fc.array(fc.constantFrom(...commands), { minLength: 1, maxLength: 3 });
}

describe("a fact", () => {
  it.each(TURNS_ON_FACTS)("makes %s routine", (command) => {
    expect([ask(command, (need) => [kindest(need)]).status, ask(command, () => []).status]).toEqual([
      "approved",
      "pending",
    ]);
  });

  it("leaves an agent's notes routine where its folder is a link, and nothing else there", () => {
    const statusOf = (path: string, leadsTo: string): string =>
      ask(`echo a > ${path}`, () => [], { facts: { given: [{ about: "path", path, is: "file", leadsTo }] } }).status;
    expect(statusOf("/home/ann/.claude/plans/a.md", "/home/ann/dotfiles/plans/a.md")).toBe("approved");
    expect(statusOf("/home/ann/.claude/plans/a.md", "/home/ann/.zshrc")).toBe("pending");
    expect(statusOf("/tmp/a.md", "/home/ann/bank/a.md")).toBe("pending");
  });

  it("never makes routine what the design does not allow", () => {
    const joiner = fc.constantFrom(" && ", "; ", " | ", " & ", " || ");
    const parts = [lineOf(TURNS_ON_FACTS), fc.constantFrom(...NEVER_ROUTINE), fc.nat(3), joiner] as const;
    fc.assert(
      fc.property(...parts, (others, risk, place, between) => {
        const line = others.toSpliced(place, 0, risk).join(between);
        expect(ask(line, (need) => [kindest(need)]).status).toBe("pending");
      }),
      SEEDED,
    );
  });

  it("says nothing of another path, nor once it is declined", () => {
    const mistakes = fc.constantFrom<(path: string) => string>(
      (path) => `${path}/`,
      (path) => `${path}.bak`,
      (path) => `${path}/a`,
      (path) => path.toUpperCase(),
      (path) => path.replace("shop", "bank"),
      (path) => path.replace(SHOP, "."),
    );
    fc.assert(
      fc.property(lineOf(TURNS_ON_FACTS), mistakes, fc.boolean(), (commands, elsewhere, declines) => {
        const client: Client = (need) => [
          { ...kindest(need), path: elsewhere(need.path) },
          ...(declines ? [need] : []),
        ];
        const { status, reading } = ask(commands.join(" && "), client);
        expect([status, reading.known?.facts]).toEqual(["pending", []]);
      }),
      SEEDED,
    );
  });

  it("counts for nothing from a model", () => {
    fc.assert(
      fc.property(lineOf(TURNS_ON_FACTS), (commands) => {
        const line = commands.join(" && ");
        const given = ask(line, (need) => [kindest(need)]).reading.known?.facts;
        const { status, reading } = ask(line, (need) => [kindest(need)], { fromModel: true, facts: { given } });
        expect(given).not.toEqual([]);
        expect([status, reading.known]).toEqual(["pending", undefined]);
      }),
      SEEDED,
    );
  });

  it("lets no line delete unsaved work, wherever the line has moved it first", () => {
    const FILES = ["a.txt", "b.txt", "old/a.txt", "old/b.txt"];
    const file = fc.constantFrom(...FILES);
    const disks = fc.array(fc.constantFrom("saved", "changed", "new", undefined), { minLength: 4, maxLength: 4 });
    const steps = fc.oneof(
      fc.tuple(fc.constant("rm -rf"), fc.constantFrom(...FILES, "old", "old/*.txt")),
      fc.tuple(fc.constant("mv"), file, fc.constantFrom(...FILES, "old/")),
    );
    let deletions = 0;
    fc.assert(
      fc.property(disks, fc.array(steps, { minLength: 1, maxLength: 3 }), (states, line) => {
        const disk = new Map(FILES.flatMap((name, at) => (states[at] ? [[name, states[at]] as const] : [])));
        const under = (name: string) =>
          [...disk].filter(([one]) => `${one}/`.startsWith(`${name.replace("/*.txt", "")}/`));
        const client: Client = (need) => {
          const held = under(need.path.slice(SHOP.length + 1)).map(([, state]) => state);
          const git = (["changed", "new", "saved"] as const).find((state) => held.includes(state));
          return [{ about: need.about === "git" ? "git" : "path", path: need.path, is: git ? "file" : "missing", git }];
        };
        if (ask(line.map((words) => words.join(" ")).join("; "), client).status !== "approved") return;
        for (const [program, source, target] of line) {
          for (const [name, state] of under(source)) {
            disk.delete(name);
            if (program === "mv") disk.set(target === "old/" ? `old/${name.slice(-5)}` : target, state);
            else expect([state, ++deletions]).toEqual(["saved", deletions]);
          }
        }
      }),
      { ...SEEDED, numRuns: 1000 },
    );
    expect(deletions).toBeGreaterThan(20);
  });
});
