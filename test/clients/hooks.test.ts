import { once } from "node:events";
import { beforeAll, describe, expect, it } from "vitest";
import type { CodingAgent } from "@/lib/contract/coding-agents";
import { useServer } from "@/test/support/server";
import { FIXTURES, snakeCase } from "./hook-fixtures";
import { eventually, newAgent, startCli, stoppedServer } from "./support";

const server = useServer();
const ROUTINE = { command: "git status" };
const GATED = { command: "git push origin main" };

let stopped: Record<string, string>;
beforeAll(async () => {
  stopped = await stoppedServer();
});

function hook(client: CodingAgent, payload: object | string | null, env: Record<string, string>, ...flags: string[]) {
  const input = typeof payload === "string" || payload === null ? payload : JSON.stringify(payload);
  const running = startCli(["hook", client, "--timeout", "600", ...flags], { env, input });
  const heard = running.then(({ code, stdout }) => {
    expect(code).toBe(0);
    const output = JSON.parse(stdout || "{}");
    return { ...FIXTURES[client].hear(output), output };
  });
  return Object.assign(heard, { child: running.child });
}

describe.each(Object.keys(FIXTURES) as CodingAgent[])("the hook for %s", (client) => {
  const { before, failed } = FIXTURES[client];
  // Codex takes a bare `allow` for a broken hook. Silence is how it is told to go on.
  const allow = client === "codex" ? undefined : "allow";

  it("allows a routine call unasked, or stays silent with --keep-local-prompts", async () => {
    const agent = await newAgent(server);
    expect((await hook(client, before(ROUTINE), agent.env)).decision).toBe(allow);
    expect(await agent.latest()).toMatchObject({
      status: "approved",
      runId: "session-1",
      action: { input: ROUTINE, cwd: "/srv/shop" },
    });
    expect((await hook(client, before(ROUTINE), agent.env, "--keep-local-prompts")).output).toEqual({});
  });

  it("waits for a person, claims their approval, and reports the outcome afterwards", async () => {
    const agent = await newAgent(server);
    const [heard] = await Promise.all([hook(client, before(GATED), agent.env), agent.reply("1")]);
    expect(heard.decision).toBe(allow);
    expect((await hook(client, failed(GATED), agent.env)).output).toEqual({});
    expect(await agent.latest()).toMatchObject({ claimedAt: expect.any(String), outcome: { status: "failed" } });
  });

  it("denies with the person's note", async () => {
    const agent = await newAgent(server);
    const [heard] = await Promise.all([hook(client, before(GATED), agent.env), agent.deny("Open a pull request")]);
    expect(heard).toMatchObject({ decision: "deny", reason: expect.stringContaining("Open a pull request") });
  });

  it("hands over the person's edit", async () => {
    const agent = await newAgent(server);
    const edit = { command: "git push origin fix" };
    const [heard] = await Promise.all([hook(client, before(GATED), agent.env), agent.editAndApprove(edit)]);
    expect(heard).toMatchObject({ decision: "allow", input: edit });
  });

  it("denies even a routine call when the server is stopped or the key is bad or missing", async () => {
    const heard = await Promise.all([
      hook(client, before(ROUTINE), stopped),
      hook(client, before(ROUTINE), { SAYSO_URL: server.url, SAYSO_KEY: "sayso_wrong" }),
      hook(client, before(ROUTINE), { SAYSO_URL: server.url }),
      hook(client, before(ROUTINE), { SAYSO_URL: server.url }, "--connection", "/no/such/file.json"),
    ]);
    expect(heard).toMatchObject(
      [/Cannot reach/, /key/i, /No key/, /file\.json/].map((cause) => ({
        decision: "deny",
        reason: expect.stringMatching(cause),
      })),
    );
  });

  it("denies malformed input", async () => {
    const agent = await newAgent(server);
    const cutShort = JSON.stringify(before(ROUTINE)).slice(0, -5);
    for (const input of ["", "[]", "{}", cutShort, snakeCase("PreToolUse", "Bash", 7)]) {
      expect(await hook(client, input, agent.env)).toMatchObject({
        decision: "deny",
        reason: expect.stringContaining("input"),
      });
    }
    expect(await agent.decisions()).toEqual([]);
  });

  it("denies before the client's timeout, whether a person or the input is late", async () => {
    const agent = await newAgent(server);
    const heard = await Promise.all(
      [before(GATED), null].map((input) => hook(client, input, agent.env, "--timeout", "4")),
    );
    expect(heard).toMatchObject([1, 2].map(() => ({ decision: "deny", reason: expect.stringContaining("in time") })));
    await eventually(async () => expect(await agent.decisions("&status=pending")).toEqual([]));
  });
});

describe("any hook", () => {
  it("withdraws the request when the client interrupts it", async () => {
    const agent = await newAgent(server);
    const running = hook("claude-code", FIXTURES["claude-code"].before(GATED), agent.env);
    await agent.pending();
    running.child.kill("SIGTERM");
    expect((await running).decision).toBe("deny");
    expect((await agent.latest()).status).toBe("cancelled");
  });

  it("withdraws the request when the client dies without a word", async () => {
    const agent = await newAgent(server);
    const running = startCli(["hook", "claude-code"], {
      env: agent.env,
      input: JSON.stringify(FIXTURES["claude-code"].before(GATED)),
    });
    running.catch(() => "Its output is no longer read");
    await agent.pending();
    running.child.stderr.destroy();
    await eventually(async () => expect((await agent.latest()).status).toBe("cancelled"));
  });

  it("blocks when its ruling cannot be delivered", async () => {
    const running = startCli(["hook", "claude-code"], { env: {}, input: null });
    running.catch(() => "Its output is no longer read");
    await once(running.child.stdout.destroy(), "close");
    running.child.stdin.end("{}");
    expect(await once(running.child, "exit")).toEqual([2, null]);
  });

  it.each([[["vim"]], [["codex", "--timeout", "soon"]], [["codex", "--nonsense"]]])(
    "blocks when it is set up as %j",
    async (args) => {
      expect(await startCli(["hook", ...args], { env: {} })).toMatchObject({
        code: 2,
        stdout: "",
        stderr: expect.stringContaining("Not approved"),
      });
    },
  );

  it("reads input that begins with a byte-order mark", async () => {
    const { env } = await newAgent(server);
    expect((await hook("cursor", `\uFEFF${JSON.stringify(FIXTURES.cursor.before(ROUTINE))}\r\n`, env)).decision).toBe(
      "allow",
    );
  });
});

describe("Claude Code", () => {
  const atTerminal = (tool: string, input: object) =>
    snakeCase("PreToolUse", tool, input, { permission_mode: "default" });

  it("falls back to its own prompt when the server is unreachable, but not for a bad key", async () => {
    expect((await hook("claude-code", atTerminal("Bash", ROUTINE), stopped)).decision).toBe("ask");
    expect(
      (await hook("claude-code", atTerminal("Bash", ROUTINE), { SAYSO_URL: server.url, SAYSO_KEY: "wrong" })).decision,
    ).toBe("deny");
  });

  it("keeps its plan mode against routine work that does more than read", async () => {
    const { env } = await newAgent(server);
    const planning = (command: string) => snakeCase("PreToolUse", "Bash", { command }, { permission_mode: "plan" });
    const heard = await Promise.all(
      [planning("git status"), planning("touch notes.txt")].map((call) => hook("claude-code", call, env)),
    );
    expect(heard.map(({ decision }) => decision)).toEqual(["allow", undefined]);
  });

  it("has its questions answered from a numbered menu", async () => {
    const agent = await newAgent(server);
    const options = (...labels: string[]) => labels.map((label) => ({ label, description: `About ${label}` }));
    const questions = [
      { question: "Which region?", header: "Region", multiSelect: false, options: options("Frankfurt", "Virginia") },
      { question: "Which checks?", header: "Checks", multiSelect: true, options: options("Lint", "Types", "Tests") },
      { question: "Add a changelog?", header: "Log", multiSelect: false, options: options("Yes", "No") },
    ];
    const [heard] = await Promise.all([
      hook("claude-code", atTerminal("AskUserQuestion", { questions }), agent.env),
      agent.reply("2,1+3,2"),
    ]);
    expect(heard.decision).toBe("allow");
    expect(heard.input).toEqual({
      questions,
      answers: { "Which region?": "Virginia", "Which checks?": "Lint, Tests", "Add a changelog?": "No" },
    });
  });

  it("has its plan shown as a gate", async () => {
    const agent = await newAgent(server);
    const input = { plan: "# Plan\n1. Rename the module" };
    const heard = hook("claude-code", atTerminal("ExitPlanMode", input), agent.env);
    expect(await agent.pending()).toMatchObject({ details: input.plan, stage: { kind: "gate" } });
    await agent.reply("1");
    expect(await heard).toMatchObject({ decision: "allow", input });
  });

  it("answers Cursor in Cursor's format when Cursor loads these settings", async () => {
    const { output } = await hook("claude-code", FIXTURES.cursor.before(ROUTINE), { SAYSO_URL: server.url });
    expect(output.permission).toBe("deny");
  });
});

describe("Codex's own prompt", () => {
  const prompt = async (input: object, env: Record<string, string>) =>
    (await hook("codex", snakeCase("PermissionRequest", "Bash", input), env)).output.hookSpecificOutput?.decision;

  it("is answered for a call that a person has just approved, and for no other", async () => {
    const agent = await newAgent(server);
    await Promise.all([hook("codex", FIXTURES.codex.before(GATED), agent.env), agent.reply("1")]);
    expect(await prompt({ ...GATED, description: "Needs the network" }, agent.env)).toEqual({ behavior: "allow" });
    expect(await prompt({ command: "git push origin other" }, agent.env)).toBeUndefined();

    await Promise.all([hook("codex", FIXTURES.codex.before(GATED), agent.env), agent.deny("Not again")]);
    expect(await prompt(GATED, agent.env)).toBeUndefined();
  });

  it("stays when the approval was never claimed", async () => {
    const agent = await newAgent(server);
    await agent.api.ask({ action: { tool: "Bash", input: GATED, cwd: "/srv/shop" }, runId: "session-1" });
    await agent.reply("1");
    expect(await prompt(GATED, agent.env)).toBeUndefined();
  });

  it("stays when a routine call wants to leave the sandbox", async () => {
    const agent = await newAgent(server);
    await hook("codex", FIXTURES.codex.before(ROUTINE), agent.env);
    expect(await prompt(ROUTINE, agent.env)).toBeUndefined();
  });
});

it("denies an edit that Gemini CLI would merge into something that nobody approved", async () => {
  const agent = await newAgent(server);
  const call = FIXTURES.gemini.before({ ...GATED, dir_path: "live" });
  const [heard] = await Promise.all([hook("gemini", call, agent.env), agent.editAndApprove(GATED)]);
  expect(heard).toMatchObject({ decision: "deny", reason: expect.stringContaining('removes "dir_path"') });
});
