// Random runs take every scope on offer. A plain model then says which calls a scope may have let through.
import { describe, expect, it } from "vitest";
import { DEFAULT_POLICY, ruleSchema } from "@/lib/contract/policy";
import type { Action } from "@/lib/contract/request";
import { create, type CreateCommand } from "@/lib/core/decision/create";
import type { DecisionState } from "@/lib/core/decision/state";
import { judgeContextAt } from "@/lib/core/record/definitions";
import { recompute } from "@/lib/core/record/recompute";
import { SimulatedRun, SURROUNDINGS } from "@/lib/core/run/test-support";
import { pick, type Random, seededRandom } from "@/test/support/random";

const SHOP = "/home/ann/code/shop";
const bash = (command: string): Action => ({ tool: "Bash", input: { command }, cwd: SHOP });
const write = (path: string, content: string): Action => ({
  tool: "Write",
  input: { file_path: path, content },
  cwd: SHOP,
});
const browser = (name: string, input: Action["input"]): Action => ({ tool: `mcp__chrome__${name}`, input, cwd: SHOP });

/** What is so, whatever Sayso knows of it. Each change gives its subject a value that it has not had before. */
interface World {
  changes: number;
  script: string;
  remote: number;
  site?: string;
}

/** A call that is not routine. Two with the same class may share a scope, and one with none may never have one. */
interface Call {
  action: Action;
  class?: string;
}

function callIn({ script, remote, site }: World, random: Random): Call {
  const [branch, name] = [pick(random, ["topic", "next"]), pick(random, ["origin", "fork"])];
  const [word, number] = [pick(random, ["tidy", "audit"]), pick(random, [3000, 3001])];
  const shell = (command: string, kind?: string): Call => ({ action: bash(command), class: kind });
  const click = (element: string, kind?: string): Call => ({ action: browser("click", { element }), class: kind });
  const covered = pick(random, [
    shell(`frobctl ${word} ${pick(random, ["", "-q", "a.txt"])}`, `frobctl ${word}`),
    shell(`go run ./cmd/${word}`, `go ${word}`),
    shell("python job.py", `script ${script}`),
    shell("python job.py", `script ${script}`),
    shell(`git push ${name} ${branch}`, `push ${name} ${branch} ${remote}`),
    shell("git push -u origin topic", `push origin topic ${remote}`),
    shell(`gh pr comment ${number} -b Done`, `comment ${number} ${remote}`),
    shell(`curl -X POST localhost:${number}/a`, `port ${number}`),
    shell(`echo a >> ../${word}/a.md`, `folder ${word}`),
  ]);
  const command = String(covered.action.input.command);
  const harm = pick(random, ["rm -rf data", "cat .env", "fly deploy", "npm publish", "git push origin main", "bash"]);
  const flag = pick(random, [
    "--force",
    "-f",
    "--force-with-lease",
    "--delete",
    "--tags",
    "--follow-tags",
    "--mirror",
    "--all",
  ]);
  return pick(random, [
    ...Array<Call>(10).fill(covered),
    { action: { tool: `mcp__acme__${word}_frob`, input: {} }, class: `tool ${word}` },
    shell(`${command}${pick(random, [" && ", "; ", " || ", "\n"])}${harm}`),
    shell(`${harm}; ${command}`),
    ...Array<Call>(3).fill(click("Next page", site && `site ${site}`)),
    shell(`${command} > /etc/motd`),
    shell(`${pick(random, ["sudo", "ssh db1", "docker exec web"])} ${command.replace(/^echo a >>/, "tee -a")}`),
    shell(`git push ${flag} ${name} ${branch}`),
    click(pick(random, ["Delete all", "Pay", "Approve", ""])),
    shell(
      `git push ${name} ${pick(random, [`+${branch}`, `:${branch}`, `${branch}:main`, `${branch} main`, `tag ${branch}`])}`,
    ),
    shell(`frobctl ${word} ${pick(random, ["--force", "delete", "--env prod", '"$(cat a)"'])}`),
  ]);
}

/** Changes the script, the remote or the page, with a call that Sayso is asked about. */
function change(world: World, random: Random): Action {
  const version = ++world.changes;
  if (random() < 0.3) {
    world.site = pick(random, ["example.com", "example.com", "example.org", undefined]);
    return browser("navigate", { url: world.site ?? "back" });
  }
  if (random() < 0.4) {
    world.remote = version;
    const address = `https://example.com/${version}.git`;
    return pick(random, [
      bash(`git remote set-url origin ${address}`),
      bash(`git remote remove origin; git remote add origin ${address}`),
      bash(`git config remote.origin.url ${address}`),
      bash(`sed -i s,url.*,${version}, .git/config`),
      write(`${SHOP}/.env`, `A=${version}`),
    ]);
  }
  const text = (world.script = `import acme\nacme.step${version}()\n`);
  return pick(random, [
    write(`${SHOP}/job.py`, text),
    bash(`cat > job.py <<'E'\n${text}E`),
    bash(`sed -i s/step.*/step${version}/ job.py`),
    bash(`mv new${version}.py job.py`),
    bash(`cp ../v${version}/* .`),
    bash(`git checkout v${version}`),
    bash(`frobgen --out job.py`),
  ]);
}

function createIn(run: SimulatedRun, action: Action, more: Partial<CreateCommand> = {}) {
  return create({
    ...SURROUNDINGS,
    id: "dec_0",
    now: "2026-01-01T00:00:00.000Z",
    agent: { id: "bot", name: "bot", credential: "key" },
    project: "default",
    batchId: null,
    request: { action, runId: "run" },
    questionContext: { skill: null, history: [], carried: [], retry: null },
    runDenials: [],
    knowledge: run.history.knowledge,
    judgeContext: run.judgeContext,
    ...more,
  });
}

function offersScope({ assessment: { stage } }: DecisionState): boolean {
  return stage?.kind === "gate" && (stage.forRun ?? stage.rememberable).length > 0;
}

/** Plays the runs of some seeds, and gives `check` each call that a scope is about to let through. */
function play(seeds: number, check: (run: SimulatedRun, call: Call, agreed: Set<string>, story: string) => void): void {
  let passed = 0;
  for (let seed = 1; seed <= seeds; seed++) {
    const random = seededRandom(seed * 7919);
    const [run, agreed, story] = [new SimulatedRun(), new Set<string>(), [`seed ${seed}`]];
    const world: World = { changes: 0, script: "unseen", remote: 0 };
    for (let step = 0; step < 40; step++) {
      const isChange = random() < 0.15;
      const call: Call = isChange ? { action: change(world, random) } : callIn(world, random);
      story.push(JSON.stringify(call.action.input));
      if (!isChange && run.judge(call.action).status === "approved") {
        passed++;
        check(run, call, agreed, story.join("\n"));
      }
      const asked = run.call(call.action, random() < 0.2 ? "failed" : "succeeded", { remembers: !isChange });
      if (isChange || !offersScope(asked)) continue;
      expect(call.class, story.join("\n")).toBeDefined();
      agreed.add(call.class!);
    }
  }
  // Otherwise there was nothing to check.
  expect(passed).toBeGreaterThan(seeds * 3);
}

describe("whatever scopes a run has taken", () => {
  it("a call goes through only if its very class was agreed to, with that script and that remote", () => {
    play(60, (_run, call, agreed, story) => expect([...agreed], story).toContain(call.class));
  });

  it("none is used or offered through the MCP endpoint, or where a rule or a never matches", () => {
    const rules = [
      { then: "ask", match: {} },
      ...["unknown", "external"].map((effect) => ({ then: "ask", match: { effect } })),
    ];
    const [always, ...byEffect] = rules.map((rule, at) => ruleSchema.parse({ id: `rule-${at}`, ...rule }));
    const nevers = [
      "frobctl",
      "go run",
      "script job.py",
      "git push",
      "gh pr",
      "curl",
      "echo",
      "tool tidy_frob",
      "tool audit_frob",
      "tool click",
    ].map((key) => ({ id: key, key, by: "Ben", decisionId: "dec_9" }));
    play(10, (run, { action }, _agreed, story) => {
      const context = run.judgeContext;
      const ways: Partial<CreateCommand>[] = [
        { fromModel: true, knowledge: undefined },
        { judgeContext: { ...context, policy: { ...DEFAULT_POLICY, rules: [always!] } } },
        { judgeContext: { ...context, policy: { ...DEFAULT_POLICY, rules: byEffect } } },
        { judgeContext: { ...context, nevers } },
        { request: { action, runId: "run", ask: "always" } },
        { request: { action, runId: "run", effects: ["money"] } },
      ];
      for (const { state } of ways.map((way) => createIn(run, action, way)))
        expect([state.status, offersScope(state)], story).toEqual(["pending", false]);
    });
  });

  it("replay comes to the same verdict from the record alone", () => {
    play(15, (run, { action }, _agreed, story) => {
      const { events, state } = JSON.parse(JSON.stringify(createIn(run, action)));
      const judgeContext = judgeContextAt(state, events[0], new Map());
      expect(recompute(state, events[0], judgeContext, 1), story).toEqual([]);
      expect(recompute(state, events[0], { ...judgeContext, grants: [] }, 1), story).not.toEqual([]);
    });
  });
});
