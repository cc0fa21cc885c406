// How far each long transcript has been searched. A bookmark holds places and none of the text, and can be lost at no harm.
import { attempt, readSmallFile } from "@/lib/cli/context/files";

const { mkdirSync, writeFileSync } = process.getBuiltinModule("fs");
const { dirname, join } = process.getBuiltinModule("path");

/** Transcripts share this many files, so nothing ever has to clear them away. */
const SLOTS = 251;

export interface Bookmark {
  /** The end of the last whole line that was searched. */
  through: number;
  /** Where the last prompt before that starts and ends. */
  line?: [number, number];
}

function slotOf(transcript: string): string {
  const slot = Buffer.from(transcript).reduce((hash, byte) => (hash * 31 + byte) % SLOTS, 0);
  return join(process.getBuiltinModule("os").homedir(), ".sayso", "bookmarks", `${slot}.json`);
}

export function readBookmark(transcript: string): Bookmark | undefined {
  return attempt(() => {
    const { file, through, line } = JSON.parse(readSmallFile(slotOf(transcript)) ?? "{}");
    return file === transcript && [through, ...(line ?? [])].every(Number.isSafeInteger)
      ? { through, line }
      : undefined;
  });
}

export function saveBookmark(transcript: string, bookmark: Bookmark): void {
  attempt(() => {
    const slot = slotOf(transcript);
    mkdirSync(dirname(slot), { recursive: true, mode: 0o700 });
    writeFileSync(slot, JSON.stringify({ file: transcript, ...bookmark }), { mode: 0o600 });
  });
}
