import { spawnSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { join } from "node:path";
import { describe, expect, it, onTestFinished } from "vitest";
import { installedHooks } from "@/lib/cli/connect/edit-settings";
import { CODING_AGENTS, type CodingAgent } from "@/lib/contract/coding-agents";
import { useServer } from "@/test/support/server";
import { ATTENDED, FIXTURES, GATED, ROUTINE, snakeCase } from "./hook-fixtures";
import { eventually, newAgent, startCli, stoppedServer, temporaryFolder } from "./support";

const server = useServer();
const CLIENTS = Object.keys(CODING_AGENTS) as CodingAgent[];

async function observe(
  client: string,
  payload: object | string | null,
  env: Record<string, string>,
  ...flags: string[]
) {
  const input = typeof payload === "string" || payload === null ? payload : JSON.stringify(payload);
  const ended = await startCli(["hook", client, "--observe", ...flags], { env: { ...ATTENDED, ...env }, input });
  expect(ended).toEqual({ stdout: "", stderr: "", code: 0, signal: null });
}

describe("an observing hook", () => {
  it.each(CLIENTS)("says nothing to %s, and records its calls and their outcomes", async (client) => {
    const agent = await newAgent(server);
    const latestIs = (shape: object) => eventually(async () => expect(await agent.latest()).toMatchObject(shape));
    await observe(client, FIXTURES[client].before(ROUTINE), agent.env);
    await latestIs({ status: "cancelled", observed: true, wouldBe: "allowed" });
    await observe(client, FIXTURES[client].before(GATED), agent.env);
    await latestIs({ status: "cancelled", observed: true, wouldBe: "asked", action: { input: GATED } });
    await observe(client, FIXTURES[client].failed(GATED), agent.env);
    await latestIs({ wouldBe: "asked", outcome: { status: "failed" } });
  });

  it("leaves a question and a prompt to the client", async () => {
    const agent = await newAgent(server);
    const mode = { permission_mode: "default" };
    const questions = [{ question: "Which region?", options: [{ label: "Frankfurt" }, { label: "Dublin" }] }];
    await observe("claude-code", snakeCase("PreToolUse", "AskUserQuestion", { questions }, mode), agent.env);
    await observe("claude-code", snakeCase("PermissionRequest", "Bash", GATED, mode), agent.env);
    await eventually(async () =>
      expect(await agent.decisions()).toMatchObject([{ title: "Which region?", wouldBe: "asked" }]),
    );
  });

  it("stays silent whatever goes wrong", async () => {
    const { env } = await newAgent(server);
    const call = FIXTURES["claude-code"].before(GATED);
    await Promise.all([
      observe("claude-code", call, await stoppedServer()),
      observe("claude-code", call, { ...env, SAYSO_KEY: "not-a-key" }),
      observe("claude-code", call, { SAYSO_URL: env.SAYSO_URL }),
      observe("claude-code", call, env, "--connection", join(temporaryFolder(), "gone.json")),
      observe("claude-code", call, env, "--no-such-flag"),
      observe("no-such-client", call, env),
      observe("claude-code", "{ not JSON", env),
      observe("cursor", {}, env),
      observe("claude-code", null, env),
    ]);
  });

  it("gives up on a server that hangs, and does not wait for it at the next call", async () => {
    let connections = 0;
    const hung = createServer((socket) => void (connections++, socket.on("error", () => {}))).listen(0, "127.0.0.1");
    onTestFinished(() => void hung.close());
    await once(hung, "listening");
    const file = join(temporaryFolder(), "connection.json");
    writeFileSync(
      file,
      JSON.stringify({ url: `http://127.0.0.1:${(hung.address() as AddressInfo).port}`, key: "key" }),
    );
    for (const input of [GATED, ROUTINE])
      await observe("codex", FIXTURES.codex.before(input), {}, "--connection", file);
    expect(connections).toBe(1);
  });
});

describe("sayso connect --observe", () => {
  it.each(CLIENTS)("gives %s nothing that could block, until it is connected without the flag", async (client) => {
    const agent = await newAgent(server);
    const [env, cwd] = [{ HOME: temporaryFolder() }, temporaryFolder()];
    const connect = async (flags: string[], more = {}) =>
      (await startCli(["connect", client, ...flags], { env: { ...env, ...more }, cwd })).stdout;
    const { settings, mode, warnings } = JSON.parse(await connect(["--observe", "--json"], agent.env));
    expect(mode).toBe("observing");
    expect(warnings.join()).not.toMatch(/yolo|allow-all-tools/);
    const text = readFileSync(settings, "utf8");
    expect(text).not.toMatch(/onFailure|failClosed|exit 2/);
    expect(await agent.latest()).toMatchObject({ observed: true });
    expect(await connect(["--check"])).toContain("It only observes");
    for (const { command } of installedHooks(JSON.parse(text))) {
      const withoutNode = command.replace(process.execPath, join(cwd, "removed-node"));
      expect(spawnSync("sh", ["-c", withoutNode], { env, encoding: "utf8" })).toMatchObject({
        status: 0,
        stdout: "",
        stderr: "",
      });
    }

    expect(await connect([])).toContain("It was observing, and now begins enforcing");
    expect(readFileSync(settings, "utf8")).not.toContain("--observe");
    expect(await agent.latest()).toMatchObject({ status: "approved" });
  });
});
