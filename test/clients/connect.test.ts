import { spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, lstatSync, mkdirSync, readFileSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { describe, expect, it, onTestFinished } from "vitest";
import { useServer } from "@/test/support/server";
import { newAgent, startCli, stoppedServer, temporaryFolder } from "./support";

const server = useServer();

async function setUp(settingsText?: string) {
  const agent = await newAgent(server);
  const home = join(temporaryFolder(), "Dana's home");
  const settings = join(home, ".claude/settings.json");
  mkdirSync(join(home, ".claude"), { recursive: true });
  if (settingsText !== undefined) writeFileSync(settings, settingsText);
  const connect = (args: string[], env: Record<string, string> = agent.env, cwd = temporaryFolder()) =>
    startCli(["connect", ...args], { env: { HOME: home, ...env }, cwd });
  return { agent, home, settings, connect, read: (file = settings) => readFileSync(file, "utf8") };
}

describe("sayso connect", () => {
  it.each([
    ["claude-code", ".claude/settings.json", /"PreSkillShellCommand"[^]+"timeout": 86400,\s+"onFailure": "block"/],
    ["codex", ".codex/hooks.json", /"timeout": 86400,\s+"onFailure": "block"/],
    // These two run the tool when they stop waiting, so they are told to wait for 24 days.
    ["gemini", ".gemini/settings.json", /--timeout 86400 [^]+"timeout": 2073600000/],
    ["copilot", ".copilot/hooks/sayso.json", /"version": 1[^]+--timeout 86400 [^]+"timeoutSec": 2073600/],
    ["cursor", ".cursor/hooks.json", /"version": 1[^]+"failClosed": true/],
  ])("installs a checked hook for %s, with the key kept out of its settings", async (client, file, shape) => {
    const { agent, home, connect, read } = await setUp();
    const { code, stdout } = await connect([client, "--json"]);
    expect(code).toBe(0);
    const { settings, connection } = JSON.parse(stdout);
    expect(settings).toBe(join(home, file));
    expect(read(settings)).toMatch(shape);
    expect(read(settings) + stdout).not.toContain(agent.api.key);
    expect(statSync(connection).mode & 0o777).toBe(0o600);
    expect(await agent.latest()).toMatchObject({ status: "approved", action: { input: { command: "pwd" } } });
  });

  it("keeps the rest of the file, changes nothing when repeated, and can be undone", async () => {
    const theirs = { matcher: "Edit", hooks: [{ type: "command", command: "./format.sh" }] };
    const json = JSON.stringify({ model: "opus", hooks: { PreToolUse: [theirs] } }, null, "\t");
    const original = `// Mine\n${json}\n`.replaceAll("\n", "\r\n");
    const { connect, read } = await setUp(original);

    const { connection, warnings } = JSON.parse((await connect(["claude-code", "--json"])).stdout);
    expect(warnings).toEqual([expect.stringContaining("a comment")]);
    const connected = read();
    expect(JSON.parse(connected.replace("// Mine", ""))).toMatchObject({
      model: "opus",
      hooks: { PreToolUse: [theirs, { matcher: "*" }] },
    });
    expect((await connect([" Claude-Code"], {})).code).toBe(0);
    expect(read()).toBe(connected);

    await connect(["claude-code", "--undo"], {});
    expect(read()).toBe(original);
    expect(existsSync(connection)).toBe(false);
  });

  it("writes through a link, as dotfile managers need", async () => {
    const { home, settings, connect, read } = await setUp();
    writeFileSync(join(home, "real.json"), "\uFEFF{}");
    symlinkSync(join(home, "real.json"), settings);
    await connect(["claude-code"]);
    expect(lstatSync(settings).isSymbolicLink()).toBe(true);
    expect(read(join(home, "real.json"))).toContain("hook claude-code");
  });

  it("with --here, touches only this folder's settings", async () => {
    const { agent, settings, connect, read } = await setUp();
    const folder = temporaryFolder();
    await connect(["claude-code", "--here", "--keep-local-prompts", "--no-task", "--timeout", "2h"], agent.env, folder);
    expect(read(join(folder, ".claude/settings.local.json"))).toContain(
      "--timeout 7200 --keep-local-prompts --no-task",
    );
    expect(await connect(["claude-code", "--check"], agent.env, folder)).toMatchObject({ code: 0 });
    expect(existsSync(settings)).toBe(false);
  });

  it("installs a command that blocks if Sayso is later removed", async () => {
    const { connect, read } = await setUp();
    await connect(["claude-code"]);
    const { command } = JSON.parse(read()).hooks.PreToolUse[0].hooks[0];
    const { status, stderr } = spawnSync(command.replace("sayso.cjs", "gone.cjs"), { shell: true, encoding: "utf8" });
    expect({ status, stderr }).toEqual({ status: 2, stderr: expect.stringContaining("Not approved") });
  });

  it("leaves settings alone that it cannot read, and names the line", async () => {
    const broken = '{\n  "model": "opus"\n  "theme": "dark"\n}';
    const { connect, read } = await setUp(broken);
    expect(await connect(["claude-code"])).toMatchObject({ code: 1, stderr: expect.stringContaining("line 3") });
    expect(read()).toBe(broken);
  });

  it("installs nothing with a person's key, a bad key, no key or a stopped server", async () => {
    const { settings, connect } = await setUp();
    const withKey = (key: string) => ({ SAYSO_URL: server.url, SAYSO_KEY: key });
    const results = await Promise.all(
      [withKey(server.admin.key!), withKey("wrong"), withKey(""), await stoppedServer()].map((env) =>
        connect(["claude-code"], env),
      ),
    );
    expect(results).toMatchObject(
      [/answer for them/, /key/i, /No key/, /Cannot reach/].map((cause) => ({
        code: 1,
        stderr: expect.stringMatching(cause),
      })),
    );
    expect(existsSync(settings)).toBe(false);
  });

  it("never sends a saved key to another server", async () => {
    const { connect } = await setUp();
    await connect(["claude-code"]);
    const received: unknown[] = [];
    const elsewhere = createServer(({ url, headers }, response) => {
      received.push([url, headers.authorization]);
      response.end("<html>");
    }).listen(0, "127.0.0.1");
    onTestFinished(() => void elsewhere.close());
    await once(elsewhere, "listening");
    const url = `http://127.0.0.1:${(elsewhere.address() as AddressInfo).port}`;
    expect((await connect(["claude-code", "--url", url], {})).stderr).toContain("not as Sayso does");
    expect(received).toEqual([["/api/v1/connect/code", undefined]]);
  });
});
