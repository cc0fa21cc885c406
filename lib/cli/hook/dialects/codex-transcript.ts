// What Codex leaves out of a hook's input and writes in its transcript. That format is not promised, so whatever is
// not found there gives the cautious answer. A model's words are escaped in it, and cannot pose as the keys sought.
import { attempt, withFile } from "@/lib/cli/context/files";
import type { JsonObject } from "@/lib/contract/json";
import { isObject } from "@/lib/sdk/is-object";

const KB = 1024;
/** The call is among the last lines. This is several times the longest command that the judge reads. */
const CALL_BYTES = 1024 * KB;
/** The line holds the command's output. */
const RESULT_BYTES = 2048 * KB;
/** Settings are written at the start of each turn. */
const TURN_BYTES = 32_768 * KB;
/** The first line begins with who started the session. */
const HEAD_BYTES = 8 * KB;
/** Codex's own terminal, editor extension and desktop app. */
const FRONT_ENDS = /"originator":"(?:codex-tui|codex_vscode|Codex Desktop)"/;

/** All that the model sent with a command, of which the hook is given only the command and its folder. */
export function argumentsOf(transcript: string | undefined, callId: string | undefined): JsonObject {
  const call = lastEntryWith(`"call_id":${JSON.stringify(callId)}`, readPart(transcript, "end", CALL_BYTES));
  return (typeof call?.arguments === "string" && parseObject(call.arguments)) || {};
}

/** Otherwise a request for approval is refused, as in `codex exec`, or is for a reviewing model or a program to answer. */
export function promptsAPerson(transcript: string | undefined): boolean {
  if (!FRONT_ENDS.test(readPart(transcript, "start", HEAD_BYTES).toString())) return false;
  const turn = readPart(transcript, "end", TURN_BYTES);
  const reviewer = turn.lastIndexOf('"approvals_reviewer":');
  const policy = turn.lastIndexOf('"approval_policy":');
  return (
    reviewer >= 0 &&
    reviewer === turn.lastIndexOf('"approvals_reviewer":"user"') &&
    policy !== turn.lastIndexOf('"approval_policy":"never"')
  );
}

export function exitCodeOf(transcript: string | undefined, callId: string | undefined): number | undefined {
  const marker = `"type":"CommandExecution","id":${JSON.stringify(callId)}`;
  const item = lastEntryWith(marker, readPart(transcript, "end", RESULT_BYTES))?.item;
  return isObject(item) && typeof item.exit_code === "number" ? item.exit_code : undefined;
}

/** A subagent has its own, whose "user" is its parent. Each is filed under the day it began, which its id holds. */
export function mainTranscript(subagents: string | undefined, session: string | undefined): string | undefined {
  if (!subagents || !session) return undefined;
  const { join } = process.getBuiltinModule("path");
  const began = new Date(parseInt(session.replace("-", "").slice(0, 12), 16));
  const day = [began.getFullYear(), began.getMonth() + 1, began.getDate()].map((part) => String(part).padStart(2, "0"));
  const folder = join(subagents, "../../../..", ...day);
  const names = attempt(() => process.getBuiltinModule("fs").readdirSync(folder));
  const name = names?.find((other) => other.endsWith(`-${session}.jsonl`));
  return name && join(folder, name);
}

function lastEntryWith(marker: string, lines: Buffer): JsonObject | undefined {
  const position = lines.lastIndexOf(marker);
  if (position < 0) return undefined;
  const end = lines.indexOf("\n", position);
  const line = lines.toString("utf8", lines.lastIndexOf("\n", position) + 1, end < 0 ? undefined : end);
  const entry = parseObject(line)?.payload;
  return isObject(entry) ? entry : undefined;
}

function parseObject(text: string): JsonObject | undefined {
  try {
    const value: unknown = JSON.parse(text);
    return isObject(value) ? value : undefined;
  } catch {
    return undefined;
  }
}

function readPart(file: string | undefined, side: "start" | "end", limit: number): Buffer {
  const part = withFile(file ?? "", ({ size, read }) =>
    side === "start" ? read(0, Math.min(size, limit)) : read(Math.max(0, size - limit), size),
  );
  return part ?? Buffer.alloc(0);
}
