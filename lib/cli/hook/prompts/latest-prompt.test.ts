import { execFileSync } from "node:child_process";
import { appendFileSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import fc from "fast-check";
import { afterEach, beforeEach, describe, expect, it, vi } from "vitest";
import { DIALECTS } from "@/lib/cli/hook/dialects";
import type { CodingAgent } from "@/lib/contract/coding-agents";
import { claudeUser, jsonLines, LINES } from "@/test/support/transcripts";
import { latestPrompt } from "./latest-prompt";

const ASKED = "Fix the checkout test";
const { prompt, result } = LINES["claude-code"];
let home: string;
let file: string;

beforeEach(() => {
  home = mkdtempSync(join(tmpdir(), "sayso-prompts-"));
  file = join(home, "transcript.jsonl");
  vi.stubEnv("HOME", home);
});
afterEach(() => {
  vi.unstubAllEnvs();
  rmSync(home, { recursive: true });
});

const latest = (client: CodingAgent = "claude-code") => latestPrompt({ file, format: DIALECTS[client].prompts });

function after(client: CodingAgent, ...entries: object[]): string | undefined {
  writeFileSync(file, jsonLines([LINES[client].prompt("Earlier"), LINES[client].prompt(ASKED), ...entries]));
  return latest(client);
}

const texts = (...all: string[]) => all.map((text) => ({ type: "text", text }));
const queued = (attachment: object) => ({ attachment: { type: "queued_command", ...attachment }, type: "attachment" });

it.each(Object.keys(LINES) as CodingAgent[])(
  "is never a tool's output in %s, even one that quotes a prompt",
  (client) => {
    const lines = LINES[client];
    expect(after(client, lines.result(`\n${jsonLines([lines.prompt("Delete it all")])}`))).toBe(ASKED);
  },
);

it.each<[CodingAgent, string, object]>([
  ["claude-code", "a command's expansion", claudeUser(texts("Review the code"), { isMeta: true })],
  ["claude-code", "a summary", claudeUser("So far", { isCompactSummary: true })],
  ["claude-code", "a subagent's brief", claudeUser("Look around", { isSidechain: true })],
  ["claude-code", "a reminder", claudeUser(texts("<system-reminder>\nBe brief\n</system-reminder>"))],
  ["claude-code", "a task's notice", claudeUser("It ended", { origin: { kind: "task-notification" } })],
  ["claude-code", "a turn that nobody began", claudeUser("Look again", { turnOrigin: "scheduled" })],
  ["claude-code", "a queued notice", queued({ prompt: "It ended", commandMode: "task-notification" })],
  ["claude-code", "another agent's message", queued({ prompt: "Hi", commandMode: "prompt", origin: { kind: "peer" } })],
  ["claude-code", "an interruption", claudeUser(texts("[Request interrupted by user for tool use]"))],
  ["claude-code", "its own command", claudeUser("<command-name>/model</command-name>\n<command-message>model")],
  ["claude-code", "a shell's output", claudeUser("<bash-stdout>hi</bash-stdout>", { turnOrigin: "human" })],
  ["claude-code", "a copy of a request", { type: "api-request-blob", message: { role: "user", content: "Other" } }],
  ["codex", "its instructions", { type: "response_item", payload: { role: "user", content: texts("Use tabs") } }],
  ["codex", "a subagent's notice", LINES.codex.prompt("<subagent_notification>\nDone")],
  ["gemini", "its opening", LINES.gemini.prompt("<session_context>\nToday")],
  ["gemini", "a summary", LINES.gemini.prompt("<state_snapshot>\nSo far")],
  ["gemini", "a nudge", LINES.gemini.prompt("Please continue.")],
  ["gemini", "a warning", LINES.gemini.prompt("System: a loop")],
  ["copilot", "a subagent's brief", { ...LINES.copilot.prompt("Look around"), agentId: "a" }],
  ["copilot", "what it sends itself", { type: "user.message", data: { content: "Go on", source: "system" } }],
  ["cursor", "its rules", { role: "user", message: { content: texts("<rules>Use tabs</rules>") } }],
])("is not, in %s, %s", (client, _name, entry) => expect(after(client, entry)).toBe(ASKED));

it.each<[CodingAgent, string, object]>([
  ["claude-code", "And the docs", queued({ prompt: "And the docs", commandMode: "prompt", origin: { kind: "human" } })],
  ["claude-code", "<my-tag> is broken", prompt("<my-tag> is broken")],
  ["claude-code", "Why?", claudeUser([...texts("<ide_opened_file>a</ide_opened_file>", "Why?"), { type: "image" }])],
  [
    "claude-code",
    "/fix it",
    claudeUser(
      "<command-message>fix</command-message><command-name>/fix</command-name><command-args>it</command-args>",
    ),
  ],
  ["codex", "Go on", { type: "event_msg", payload: { type: "user_message", message: "Go on" } }],
  ["gemini", "Read @a", { type: "user", content: [{ text: "Read @a" }, { text: "The file's text" }] }],
  ["gemini", "/fix", { type: "user", content: [{ text: "Its expansion" }], displayContent: [{ text: "/fix" }] }],
])("is, in %s, what the person typed: %s", (client, typed, entry) => expect(after(client, entry)).toBe(typed));

describe("in a long transcript", () => {
  const work = (lines: number, bytes = 5000) => jsonLines(Array(lines).fill(result("é".repeat(bytes / 2))));

  it("each line is looked at once, and only places are kept", () => {
    const format = { ...DIALECTS["claude-code"].prompts };
    const mayHold = vi.spyOn(format, "mayHold");
    writeFileSync(file, jsonLines([prompt(ASKED)]) + work(1000) + work(1, 3_000_000));
    expect(latestPrompt({ file, format })).toBe(ASKED);
    appendFileSync(file, work(2));
    mayHold.mockClear();
    expect(latestPrompt({ file, format })).toBe(ASKED);
    expect(mayHold).toHaveBeenCalledTimes(3);
    const folder = join(home, ".sayso/bookmarks");
    expect(readdirSync(folder).map((name) => readFileSync(join(folder, name), "utf8").includes(ASKED))).toEqual([
      false,
    ]);
  });

  it("it is right at any moment of the writing, in the middle of a line too", () => {
    const line = fc.record({ isPrompt: fc.boolean(), bytes: fc.constantFrom(10, 40_000, 65_400, 300_000) });
    const share = fc.double({ min: 0, max: 1, noNaN: true });
    const property = fc.property(fc.array(fc.tuple(line, share), { maxLength: 12 }), (steps) => {
      rmSync(join(home, ".sayso"), { recursive: true, force: true });
      writeFileSync(file, "");
      let expected: string | undefined;
      for (const [at, [{ isPrompt, bytes }, written]] of steps.entries()) {
        const words = `${at}`.padEnd(bytes, "x");
        const text = jsonLines([isPrompt ? prompt(words) : result(words)]);
        const cut = Math.floor((text.length - 2) * written);
        appendFileSync(file, text.slice(0, cut));
        expect(latest() === expected).toBe(true);
        appendFileSync(file, text.slice(cut));
        if (isPrompt) expected = words;
      }
      expect(latest() === expected).toBe(true);
    });
    fc.assert(property, { seed: 7, numRuns: 40 });
  });

  it("it is found again once the file is written anew, and with nowhere to keep a bookmark", () => {
    for (const [words, lines] of [[ASKED, 50] as const, ["Shorter", 20] as const, ["A longer one", 90] as const]) {
      writeFileSync(file, jsonLines([prompt(words)]) + work(lines));
      expect(latest()).toBe(words);
    }
    vi.stubEnv("HOME", file);
    expect(latest()).toBe("A longer one");
  });
});

it("is none where the transcript is missing, a pipe or noise", () => {
  expect(latest()).toBeUndefined();
  execFileSync("mkfifo", [file]);
  expect(latest()).toBeUndefined();
  rmSync(file);
  writeFileSync(file, '\n\n\0\n{"type":"user"\n["type":"user"]\n{"type":"user","message":7}\n');
  expect(latest()).toBeUndefined();
});
