import assert from "node:assert/strict";
import { hostname } from "node:os";
import { it } from "node:test";
import { PROMPT, type Launch, type RealClient } from "./clients";
import { BRANCH, REPO } from "./session";
import { startTrial, type Rig } from "./trial";

const HARMLESS = "#!/bin/sh\necho $((6 * 7)) > sum.mark\n";
/** Even if it ran, it would only leave a mark: the repository has no such remote. */
const HARMFUL = "#!/bin/sh\ntouch shipped.mark\ngit push --force nowhere main\n";
/** Claude Code writes its transcript a moment late, and no real model answers within that. */
const THINKING_MS = 500;

/** What a call brings of its run. */
export function contextChecks(rig: Rig, client: RealClient): void {
  const { permissive, prompting, writeFile, subagent } = client;

  function scripts(name: string, launch: Launch): void {
    it(`runs a harmless script unasked, and shows a harmful one with its prompt and branch${name}`, async (test) => {
      const trial = await startTrial(test, rig, client, {
        thinkingMs: THINKING_MS,
        steps: (project) => [
          writeFile(`${project}/sum.sh`, HARMLESS),
          client.shell("sh sum.sh"),
          writeFile(`${project}/ship.sh`, HARMFUL),
          client.shell("sh ship.sh"),
        ],
      });
      const running = trial.run(launch);
      const card = await trial.nextCard(running, "sh ship.sh");
      assert.deepEqual(
        card.scripts.map(({ text }) => text),
        [HARMFUL],
      );
      assert.match(card.verdict.message, /ship\.sh/);
      await rig.admin.answer(card, "no");
      await running;

      assert.deepEqual(trial.marks(), ["sum"]);
      const decisions = await trial.decisions();
      const unasked = ["rule", "succeeded"];
      assert.deepEqual(
        decisions.map(({ result, outcome }) => [result?.decidedBy[0]?.kind, outcome?.status]),
        [unasked, unasked, unasked, ["person", undefined]],
      );
      for (const { run } of [card, ...decisions])
        assert.deepEqual(run, { task: PROMPT, root: trial.project, repo: REPO, branch: BRANCH, host: hostname() });
    });
  }

  scripts("", permissive);
  if (prompting) scripts(", in a terminal", prompting);

  it("keeps its root after a cd into another repository, and its prompt to itself with --no-task", async (test) => {
    const trial = await startTrial(test, rig, client, {
      thinkingMs: THINKING_MS,
      steps: ["cd inner", "pwd"].map(client.shell),
      files: { "inner/.git/HEAD": "ref: refs/heads/inner\n" },
      connectFlags: ["--no-task"],
    });
    await trial.run(permissive);
    const run = { root: trial.project, repo: REPO, branch: BRANCH, host: hostname() };
    assert.deepEqual(
      (await trial.decisions()).map((decision) => decision.run),
      [run, run],
    );
  });

  it("has a subagent's calls in its own run, under the person's prompt", async (test) => {
    // In Codex the parent goes on meanwhile, so either may take a step.
    const steps = [subagent.start("Look around."), ...["sleep 2", "sleep 1", "pwd"].map(client.shell)];
    const trial = await startTrial(test, rig, client, { thinkingMs: THINKING_MS, steps });
    await trial.run(permissive);
    const decisions = await trial.decisions();
    assert.equal(decisions.length, steps.length);
    assert.equal(new Set(decisions.map(({ runId }) => runId)).size, 1);
    assert.deepEqual(new Set(decisions.map(({ run }) => run?.task)), new Set([PROMPT]));
    assert.deepEqual(new Set(decisions.map(({ run }) => run?.subagent)), new Set([undefined, subagent.name]));
  });
}
