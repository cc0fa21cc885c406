import { attempt, type OpenFile, withFile } from "@/lib/cli/context/files";
import type { PromptFormat } from "@/lib/cli/hook/dialect";
import { MIB } from "@/lib/contract/limits";
import { type Bookmark, readBookmark, saveBookmark } from "./bookmarks";

const NEWLINE = 10;
const WINDOW_BYTES = 64 * 1024;
const FURTHEST_BYTES = 64 * MIB;
/** A line says what it is near its start. */
const HEAD_BYTES = 512;

export interface Transcript {
  file: string;
  format: PromptFormat;
}

/** The lines from `floor` on, last first, each with its line break. */
function* linesBackward({ size, read }: OpenFile, floor: number): Generator<{ start: number; line: Buffer }> {
  for (let end = size, span = WINDOW_BYTES; end > floor; span = Math.min(4 * span, FURTHEST_BYTES)) {
    const from = Math.max(floor, end - span);
    const bytes = read(from, end);
    if (bytes.length < end - from) return;
    while (end > from) {
      const start = end - from < 2 ? from : from + bytes.lastIndexOf(NEWLINE, end - from - 2) + 1;
      if (start === from && from > floor) break;
      yield { start, line: bytes.subarray(start - from, end - from) };
      end = start;
      span = Math.min(span, MIB / 4);
    }
  }
}

function promptIn(line: Buffer, { mayHold, promptOf }: PromptFormat): string | undefined {
  if (!mayHold(line.toString("latin1", 0, HEAD_BYTES))) return undefined;
  return attempt(() => promptOf(JSON.parse(line.toString()))?.trim()) || undefined;
}

/** A bookmark is of use only if it still fits the file, which a client may have written anew. */
function resume(open: OpenFile, { file, format }: Transcript): (Bookmark & { prompt?: string }) | undefined {
  const bookmark = open.size > WINDOW_BYTES ? readBookmark(file) : undefined;
  if (!bookmark) return undefined;
  const { through, line } = bookmark;
  const isInReach = through > Math.max(0, open.size - FURTHEST_BYTES) && through <= open.size;
  if (!isInReach || open.read(through - 1, through)[0] !== NEWLINE) return undefined;
  const prompt = line && attempt(() => promptIn(open.read(line[0], Math.min(line[1], through)), format));
  return line && prompt === undefined ? undefined : { ...bookmark, prompt };
}

/** A call reads only what was added since the bookmark, however much work lies between it and the prompt. */
export function latestPrompt(transcript: Transcript): string | undefined {
  return withFile(transcript.file, (open) => {
    const earlier = resume(open, transcript);
    let { prompt, line: place } = earlier ?? {};
    let [searchedFrom, through] = [open.size, open.size];
    for (const { start, line } of linesBackward(open, earlier?.through ?? Math.max(0, open.size - FURTHEST_BYTES))) {
      searchedFrom = start;
      // The client is still writing this one.
      if (line.at(-1) !== NEWLINE) through = start;
      const found = promptIn(line, transcript.format);
      if (found === undefined) continue;
      [prompt, place] = [found, [start, start + line.length]];
      break;
    }
    if (through - searchedFrom > WINDOW_BYTES) saveBookmark(transcript.file, { through, line: place });
    return prompt;
  });
}
