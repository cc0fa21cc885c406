import { expect, it } from "vitest";
import { ENDED_OTHERWISE, STARTED } from "@/lib/cli/hook/dialect";
import { DIALECTS } from "./index";

const after = (event, tool, response) => ({
  hook_event_name: event,
  tool_name: tool,
  tool_input: {},
  tool_response: response,
});
const PAYLOADS = {
  "claude-code": (response) => after("PostToolUse", "Bash", response),
  gemini: (llmContent) => after("AfterTool", "run_shell_command", { llmContent }),
  cursor: (tool_output) => ({ ...after("postToolUse", "Shell", undefined), tool_output }),
  copilot: (toolResult) => ({ toolName: "bash", toolArgs: {}, toolResult }),
};

it.each([
  ["claude-code", { stdout: "" }, { status: "succeeded" }],
  ["claude-code", { interrupted: true }, { status: "failed", detail: "Interrupted" }],
  ["claude-code", { backgroundTaskId: "b1" }, STARTED],
  ["claude-code", { stdout: "", returnCodeInterpretation: "No matches found" }, ENDED_OTHERWISE],
  ["claude-code", { userModified: true }, ENDED_OTHERWISE],
  ["cursor", '{"exitCode":0}', { status: "succeeded" }],
  ["cursor", '{"exitCode":1}', ENDED_OTHERWISE],
  ["gemini", "Output: (empty)", { status: "succeeded" }],
  ["gemini", "Output: no\nExit Code: 2", { status: "failed", detail: "Exit Code: 2" }],
  ["gemini", "Command is running in background. PID: 7", STARTED],
  ["gemini", "Command injection detected: the command was blocked", undefined],
  ["copilot", { resultType: "success", textResultForLlm: "<exited with exit code 0>" }, { status: "succeeded" }],
  ["copilot", { resultType: "success", textResultForLlm: "<command started in background with shellId: 1>" }, STARTED],
  ["copilot", { resultType: "rejected" }, undefined],
])("reads %s's result %j as %j, and as no run where the client refused", (client, response, outcome) => {
  expect(DIALECTS[client].read(PAYLOADS[client](response))).toEqual(
    expect.objectContaining({ kind: "after", outcome }),
  );
});
