// Pause and stop, as the built hook and `sayso run` meet them. No command that a hook is told of is run.
import { existsSync } from "node:fs";
import { describe, expect, it, onTestFinished } from "vitest";
import type { CodingAgent } from "@/lib/contract/coding-agents";
import { GIT_ENVIRONMENT, Repository } from "@/test/support/repository";
import { useServer } from "@/test/support/server";
import { FIXTURES, GATED, hook, ROUTINE, snakeCase } from "./hook-fixtures";
import { newAgent, startCli } from "./support";

const server = useServer();
const RUN_ID = "session-1";
const NOTE = "Wrong branch: leave it";

async function start() {
  const repository = new Repository({ "count.js": "console.log(1 + 1);\n" });
  onTestFinished(() => repository.remove());
  const agent = await newAgent(server);
  await agent.api.ask({ action: { tool: "shell", input: ROUTINE }, runId: RUN_ID });
  const env = { ...agent.env, ...GIT_ENVIRONMENT, HOME: repository.around, CLAUDE_PROJECT_DIR: repository.root };
  const steer = (verb: string, body = {}) =>
    server.admin.ok("POST", `/runs/${RUN_ID}/${verb}?agent=${agent.api.name}`, body);
  return { repository, agent, env, steer };
}

describe.each(Object.keys(FIXTURES) as CodingAgent[])("the hook for %s", (client) => {
  const { before } = FIXTURES[client];

  it("waits during a pause, goes on at resume, and hands on the note of a stop", async () => {
    const { agent, steer } = await start();
    await steer("pause");
    const held = hook(client, before(ROUTINE), agent.env);
    expect((await agent.pending()).verdict.rule).toBe("run-paused");
    await steer("resume");
    expect((await held).decision).not.toBe("deny");
    expect((await agent.latest()).claimedAt).not.toBeNull();

    await steer("pause");
    const waiting = [hook(client, before(ROUTINE), agent.env), hook(client, before(GATED), agent.env)];
    await agent.pending(2);
    await steer("stop", { note: NOTE });
    for (const heard of await Promise.all([...waiting, hook(client, before(ROUTINE), agent.env)]))
      expect(heard).toMatchObject({ decision: "deny", reason: expect.stringContaining(NOTE) });
  }, 120_000);
});

describe("a hook's held call", () => {
  it("is refused at its deadline, and not brought back by a resume", async () => {
    const { agent, steer } = await start();
    await steer("pause");
    const heard = await hook("claude-code", FIXTURES["claude-code"].before(ROUTINE), agent.env, "--timeout", "3");
    expect(heard).toMatchObject({ decision: "deny", reason: expect.stringContaining("Nobody answered in time") });
    await steer("resume");
    expect((await agent.latest()).status).not.toBe("approved");
  }, 120_000);

  it("is refused at resume if its script changed on the disk meanwhile", async () => {
    const { repository, agent, env, steer } = await start();
    await steer("pause");
    const payload = snakeCase("PreToolUse", "Bash", { command: "node count.js" }, { cwd: repository.root });
    const held = hook("claude-code", payload, env);
    expect((await agent.pending()).verdict.rule).toBe("run-paused");
    repository.write({ "count.js": 'require("acme").dropEverything();\n' });
    await steer("resume");
    expect((await held).decision).toBe("deny");
  }, 120_000);
});

describe("sayso run", () => {
  it("runs nothing during a pause, on its deadline or after a stop, and runs at resume", async () => {
    const { repository, agent, env, steer } = await start();
    const touch = (name: string, ...flags: string[]) =>
      startCli(["run", "--run-id", RUN_ID, ...flags, "--", "touch", name], { env, cwd: repository.root });
    await steer("pause");
    expect((await touch("late", "-t", "1")).code).not.toBe(0);
    const held = touch("held");
    await agent.pending();
    expect(existsSync(repository.path("held"))).toBe(false);
    await steer("resume");
    expect((await held).code).toBe(0);
    await steer("stop", { note: NOTE });
    expect((await touch("stopped")).stderr).toContain(NOTE);
    expect(["late", "held", "stopped"].filter((name) => existsSync(repository.path(name)))).toEqual(["held"]);
  }, 120_000);
});
