// Git Bash drops every carriage return. To any other bash it is a letter, so a line that ends in `&&` or a backslash
// is not continued, a here-document may end elsewhere, and a last `--dry-run` is another flag.
import type { RecordedFinding } from "@/lib/contract/events/judging";
import { isRoutine } from "@/lib/core/actions/effects";
import { hasCode } from "@/lib/core/actions/parts";
import type { Part } from "@/lib/core/actions/types";

const NO_SUCH_PROGRAM = /^[^ ]*\r/;

function plainCommand({ command = "" }: Part): string {
  return command.replaceAll("\r", "");
}

function deedOf(part: Part, { code, effect, details }: RecordedFinding): string {
  return JSON.stringify([plainCommand(part), code, effect, details?.path]);
}

/** Those parts of the text `asWritten` that do something more than the parts of the `plain` text do. */
export function addedByCarriageReturns(asWritten: Part[], plain: Part[]): Part[] {
  const commands = new Set(["", ...plain.map(plainCommand)]);
  const deeds = new Set(plain.flatMap((part) => part.findings.map((finding) => deedOf(part, finding))));
  return asWritten.filter((part) => {
    const { command = "", findings } = part;
    if (NO_SUCH_PROGRAM.test(command)) return false;
    if (!commands.has(plainCommand(part))) return true;
    // Bash stops at `do\r`, and there is no subcommand `status\r` or folder `dist\r`.
    const onlyFails = (finding: RecordedFinding): boolean =>
      hasCode(finding, "cannot-parse") ||
      (finding.effect === "unknown" && command.includes("\r")) ||
      Boolean(finding.details?.path?.includes("\r"));
    return findings.some(
      (finding) => !isRoutine(finding.effect) && !deeds.has(deedOf(part, finding)) && !onlyFails(finding),
    );
  });
}
