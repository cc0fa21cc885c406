import { describeRun } from "@/lib/cli/context/describe-run";
import { attempt } from "@/lib/cli/context/files";
import type { JsonObject } from "@/lib/contract/json";
import type { RunContext } from "@/lib/contract/run-context";
import type { Dialect, ToolCall } from "./dialect";
import { latestPrompt } from "./prompts/latest-prompt";

export function runContextOf(
  payload: JsonObject,
  call: ToolCall,
  dialect: Dialect,
  sendsTask: boolean,
): { run: RunContext; startFolder?: string } {
  const { transcript: file, ...whereabouts } = attempt(() => dialect.sessionOf(payload, call)) ?? {};
  const task = sendsTask && file ? latestPrompt({ file, format: dialect.prompts }) : undefined;
  return { run: describeRun(whereabouts, task), startFolder: whereabouts.startFolder };
}
