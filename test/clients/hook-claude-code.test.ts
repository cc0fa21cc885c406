import { describe, expect, it } from "vitest";
import { LIMITS } from "@/lib/contract/limits";
import { useServer } from "@/test/support/server";
import { ATTENDED, FIXTURES, GATED, hook, ROUTINE, snakeCase } from "./hook-fixtures";
import { newAgent, stoppedServer } from "./support";

const server = useServer();
const EDIT = { command: "touch notes.txt" };

const inMode = (mode: string | undefined, input: object, event = "PreToolUse") =>
  snakeCase(event, "Bash", input, { permission_mode: mode });
const atTerminal = (tool: string, input: object) =>
  snakeCase("PreToolUse", tool, input, { permission_mode: "default" });

describe("Claude Code is told to allow only where that spares a prompt", () => {
  it.each([
    ["default", "allow"],
    ["acceptEdits", "allow"],
    ["plan", undefined],
    ["dontAsk", undefined],
    ["auto", undefined],
    ["aModeToCome", undefined],
    [undefined, undefined],
  ])("in mode %s, a read, an edit and a person's yes each get %s", async (mode, expected) => {
    const agent = await newAgent(server);
    const heard = Promise.all(
      [ROUTINE, EDIT, GATED].map((input) => hook("claude-code", inMode(mode, input), { ...agent.env, ...ATTENDED })),
    );
    await agent.reply("1");
    expect((await heard).map(({ decision }) => decision)).toEqual([expected, expected, expected]);
  });

  it("and never with nobody at the terminal, where a prompt is a refusal", async () => {
    const { env } = await newAgent(server);
    const heard = await hook("claude-code", inMode("default", EDIT), { ...env, CLAUDE_CODE_SESSION_ATTENDED: "0" });
    expect(heard.output).toEqual({});
  });

  it("nor for a command that adds hosts to its sandbox", async () => {
    const { env } = await newAgent(server);
    const call = inMode("default", { ...ROUTINE, allowed_domains: ["example.com"] });
    expect((await hook("claude-code", call, { ...env, ...ATTENDED })).output).toEqual({});
  });

  it("nor for routine calls with --keep-local-prompts", async () => {
    const agent = await newAgent(server);
    const heard = Promise.all(
      [ROUTINE, GATED].map((input) =>
        hook("claude-code", inMode("default", input), { ...agent.env, ...ATTENDED }, "--keep-local-prompts"),
      ),
    );
    await agent.reply("1");
    expect((await heard).map(({ decision }) => decision)).toEqual([undefined, "allow"]);
  });
});

describe("Claude Code's own prompt", () => {
  it("is answered by a person's yes, unless it is planning, unattended or told not to ask", async () => {
    const agent = await newAgent(server);
    const env = { ...agent.env, ...ATTENDED };
    const prompt = async (mode: string, input: object, settings: Record<string, string> = env) =>
      (await hook("claude-code", inMode(mode, input, "PermissionRequest"), settings)).output.hookSpecificOutput
        ?.decision;
    await hook("claude-code", inMode("default", ROUTINE), env);
    await Promise.all([hook("claude-code", inMode("default", GATED), env), agent.reply("1")]);

    const kept = [
      prompt("default", ROUTINE),
      prompt("plan", GATED),
      prompt("dontAsk", GATED),
      prompt("default", GATED, agent.env),
    ];
    expect(await Promise.all(kept)).toEqual([undefined, undefined, undefined, undefined]);
    expect(await prompt("default", GATED)).toEqual({ behavior: "allow" });
  });

  it("stands in for a server that is out of reach, if a person is there and the mode would prompt", async () => {
    const stopped = await stoppedServer();
    const heard = await Promise.all([
      hook("claude-code", inMode("default", ROUTINE), { ...stopped, ...ATTENDED }),
      hook("claude-code", inMode("default", ROUTINE), stopped),
      hook("claude-code", inMode("plan", ROUTINE), { ...stopped, ...ATTENDED }),
      hook("claude-code", inMode("dontAsk", ROUTINE), { ...stopped, ...ATTENDED }),
      hook("claude-code", inMode("default", ROUTINE), { SAYSO_URL: server.url, SAYSO_KEY: "wrong", ...ATTENDED }),
    ]);
    expect(heard.map(({ decision }) => decision)).toEqual(["ask", "deny", "deny", "deny", "deny"]);
  });
});

describe("Claude Code", () => {
  it("is refused a call that is too large, which is no outage for its own prompt to stand in for", async () => {
    const call = atTerminal("Write", { file_path: "/srv/shop/a.txt", content: "a".repeat(2 * LIMITS.bodyBytes) });
    expect((await hook("claude-code", call, { ...(await newAgent(server)).env, ...ATTENDED })).decision).toBe("deny");
  });

  it("has a skill's shell command judged like any other", async () => {
    const agent = await newAgent(server);
    const inSkill = (input: object) =>
      hook("claude-code", inMode("default", input, "PreSkillShellCommand"), { ...agent.env, ...ATTENDED });
    expect((await inSkill(ROUTINE)).output).toEqual({});
    const [heard] = await Promise.all([inSkill(GATED), agent.deny("Not from a skill")]);
    expect(heard.output.hookSpecificOutput).toEqual({
      hookEventName: "PreSkillShellCommand",
      permissionDecision: "deny",
      permissionDecisionReason: expect.stringContaining("Not from a skill"),
    });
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

  it("never says allow to Copilot CLI when that loads these settings", async () => {
    const agent = await newAgent(server);
    // Copilot CLI may itself have been started from Claude Code's terminal.
    const env = { ...agent.env, ...ATTENDED, COPILOT_CLI: "1" };
    expect((await hook("claude-code", inMode(undefined, ROUTINE), env)).output).toEqual({});
    const [heard] = await Promise.all([hook("claude-code", inMode(undefined, GATED), env), agent.deny("No")]);
    expect(heard.output.permissionDecision).toBe("deny");
  });
});
