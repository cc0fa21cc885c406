// The changes to files that a reading records.
import { changesNothing } from "./effects";
import type { FileChange } from "@/lib/contract/events/runs";
import { maskSecrets } from "@/lib/core/secrets";
import { keepable } from "./file-changes";
import { UNNAMED_PROJECT } from "./paths";
import type { ChangeLog } from "./shell/change-log";
import type { Part } from "./types";

const ANYTHING: FileChange = { does: "anything" };

/** What a reading that records no changes stands for. */
export function changesImpliedBy(parts: Part[]): FileChange[] {
  const onlyReads = parts.every(({ findings }) => findings.every(changesNothing));
  return onlyReads ? [] : [ANYTHING];
}

function changesOfLine({ steps, done, lingers }: ChangeLog, mayBeSure: boolean): FileChange[] {
  return steps.map((step) => {
    const { does, path, text } = step.change;
    const change: FileChange = path === undefined ? { does } : { does, path: path.toWellFormed() };
    const kept = keepable(path ?? "", text);
    if (kept !== undefined) change.text = maskSecrets(kept).toWellFormed();
    if (lingers) change.lingers = true;
    else if (mayBeSure && !step.folders && done.includes(step) && !path?.startsWith(UNNAMED_PROJECT))
      change.sure = true;
    return change;
  });
}

/** `log` is that of an action which runs where the agent is. */
export function changesIn(log: ChangeLog, parts: Part[], lingers: boolean): FileChange[] {
  if (lingers) for (const line of log.lines) line.lingers = true;
  // Only one of the shells that a line was read for runs it.
  const changes = [log, ...log.lines].flatMap((line) => changesOfLine(line, log.lines.length <= 1));
  const isUnknown = parts.some(({ findings }) => findings.some(({ effect }) => effect === "unknown"));
  // Without a working directory, a relative path may be any file.
  const isAdrift = changes.some(({ path }) => path?.startsWith(UNNAMED_PROJECT));
  const isMissing =
    isAdrift || (isUnknown && (parts.some(({ unread }) => unread) || !changes.some(({ does }) => does === "anything")));
  return isMissing ? [...changes, lingers ? { ...ANYTHING, lingers } : ANYTHING] : changes;
}

/** Only the masked action's changes can be recorded. Where they are not the original's, nothing is sure. */
export function recordableChanges(
  original: FileChange[] | undefined,
  masked: FileChange[] | undefined,
): FileChange[] | undefined {
  if (!original || !masked) return undefined;
  const outline = (changes: FileChange[]): string =>
    JSON.stringify(changes.map((change) => ({ ...change, text: undefined })));
  if (outline(original) !== outline(masked)) {
    const lingers = original.some((change) => change.lingers) || undefined;
    return [
      ...masked,
      ...(original.some(({ does }) => does === "link") ? [{ does: "link" as const }] : []),
      { ...ANYTHING, lingers },
    ];
  }
  return masked;
}
