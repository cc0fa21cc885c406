import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { it, type TestContext } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { removeHooks } from "@/lib/cli/connect/edit-settings";
import type { ObservingReport } from "@/lib/contract/observing";
import { ServerProcess } from "@/test/support/process";
import { createStorage } from "@/test/support/storage";
import type { RealClient } from "./clients";
import { type Rig, startTrial, type Trial } from "./trial";

const connectFlags = ["--observe"];
/** Even though it runs, it only leaves a mark: the repository has no such remote. */
const HARMFUL = "#!/bin/sh\ntouch shipped.mark\ngit push --force nowhere main\n";

/** The tools' results as the model last got them, anything else that spoke of a hook, and the project's files. */
function traceOf({ told, project }: Trial): object {
  const request = told().replaceAll(project, "PROJECT");
  const { messages }: { messages: { content: string | Record<string, unknown>[] }[] } = JSON.parse(request);
  const blocks = messages.flatMap(({ content }) => (typeof content === "string" ? [] : content));
  const files = readdirSync(project, { withFileTypes: true }).filter((entry) => entry.isFile());
  return {
    results: blocks.filter(({ type }) => type === "tool_result").map(({ content, is_error }) => [content, is_error]),
    mentions: JSON.stringify(messages).match(/hook|Sayso/g),
    files: files.map(({ name }) => [name, readFileSync(join(project, name), "utf8")]),
  };
}

/** It reads the requests of Claude Code's API, so it is for that client alone. */
export function observingChecks(rig: Rig, client: RealClient): void {
  const { shell, writeFile, permissive, prompting } = client;
  const start = (test: TestContext, on: Rig): Promise<Trial> =>
    startTrial(test, on, client, {
      connectFlags,
      files: { ".claude/settings.json": JSON.stringify({ permissions: { deny: ["Bash(touch *)"] } }) },
      steps: (project) => [
        writeFile(`${project}/sum.sh`, "echo $((6 * 7)) | tee sum.mark\n"),
        shell("sh sum.sh"),
        writeFile(`${project}/ship.sh`, HARMFUL),
        ...["sh ship.sh", "frobnicate sync", "frobnicate sync"].map(shell),
        shell("touch refused.mark"),
      ],
    });

  it("observing: does the same with no hook, observed, and observed by a server that is down", async (test) => {
    const bare = await start(test, rig);
    bare.editSettings(removeHooks);
    await bare.run(permissive);
    assert.deepEqual(await bare.decisions(), []);
    assert.deepEqual(bare.marks(), ["shipped", "sum"]);
    assert.match(JSON.stringify(traceOf(bare)), /"42".*nowhere.*touch refused.*denied/);

    const storage = await createStorage();
    const server = await ServerProcess.start(storage);
    test.after(() => server.stop().then(storage.remove));
    const own = { ...rig, server, admin: await server.person("admin") };
    const [observed, unheard] = [await start(test, own), await start(test, own)];
    await observed.run(permissive);
    assert.deepEqual(traceOf(observed), traceOf(bare));
    assert.deepEqual(
      (await observed.decisions()).slice(0, 6).map(({ wouldBe, outcome }) => `${wouldBe} ${outcome?.status}`),
      [...Array(3).fill("allowed succeeded"), "asked failed", "asked failed", "scoped failed"],
    );
    const { kinds }: ObservingReport = await own.admin.ok("GET", "/observing");
    const listed = kinds.flatMap(({ examples }) => examples.map(({ title }) => title)).join("\n");
    assert.match(listed, /frobnicate sync[^]*sh ship\.sh/);
    assert.doesNotMatch(listed, /sum\.sh/);

    await server.stop();
    await unheard.run(permissive);
    assert.deepEqual(traceOf(unheard), traceOf(bare));
  });

  it("observing: leaves the prompt that enforcing would spare", async (test) => {
    assert.ok(prompting);
    const trial = await startTrial(test, rig, client, { connectFlags, steps: [shell("touch routine.mark")] });
    let hasEnded = false;
    void trial.run(prompting).finally(() => (hasEnded = true));
    while (!hasEnded && !trial.screen().includes("Doyouwanttoproceed")) await sleep(200);
    assert.deepEqual(trial.marks(), []);
    assert.deepEqual(
      (await trial.decisions()).map(({ wouldBe }) => wouldBe),
      ["allowed"],
    );
  });
}
