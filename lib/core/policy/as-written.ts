// A `command` glob sees through quotes, variables and runners such as `npx`. The coding agents' own allow rules do not.
import { matchesCommand } from "@/lib/core/actions/glob";
import type { JudgeInput } from "./types";

const SEPARATOR = /&&|\|\||[;|\n]/;
/** Behind one of these, a separator may be mere text. */
const MAY_QUOTE = /['"`\\#<({^]/;

/** Whether every command that the glob would cover stands in the line just as the glob spells it. */
export function isAsWritten(glob: string, { request, reading }: JudgeInput): boolean {
  const line = request.action?.input.command;
  if (typeof line !== "string") return false;
  const pieces = line.trim().split(SEPARATOR);
  if (pieces.length > 1 && MAY_QUOTE.test(line)) return false;
  const written = pieces.filter((piece) => matchesCommand(glob, piece.trim()));
  const covered = reading.parts.filter(({ command }) => command !== undefined && matchesCommand(glob, command));
  return covered.length <= written.length;
}
