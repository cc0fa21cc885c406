import { diffArrays } from "diff";

const LINE_END = /\r\n|\r|\n/g;
/** Past this many changed lines, those between the first and the last change are paired by position. */
const MAX_CHANGED_LINES = 2000;

/** The text as a text area holds it. */
export function withPlainLineEnds(text: string): string {
  return text.replace(LINE_END, "\n");
}

interface Pairing {
  /** How many lines of the original these lines of the edit stand for. */
  before: number;
  after: number;
}

/** Pairs the lines that stayed, and each stretch of new lines with those that it replaces. */
function align(before: string[], after: string[]): Pairing[] {
  const shortest = Math.min(before.length, after.length);
  let [head, tail] = [0, 0];
  while (head < shortest && before[head] === after[head]) head++;
  while (head + tail < shortest && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  const [old, fresh] = [before.slice(head, before.length - tail), after.slice(head, after.length - tail)];
  const changes = diffArrays(old, fresh, { maxEditLength: MAX_CHANGED_LINES });

  const pairings = [{ before: head, after: head }];
  let changed = changes ? { before: 0, after: 0 } : { before: old.length, after: fresh.length };
  for (const { added, removed, count } of changes ?? []) {
    if (added) changed.after += count;
    else if (removed) changed.before += count;
    else {
      pairings.push(changed, { before: count, after: count });
      changed = { before: 0, after: 0 };
    }
  }
  return [...pairings, changed, { before: tail, after: tail }];
}

/**
 * A text area turns every line end into a line feed. This gives each line of an edit the end that it had in the
 * original, and a new line that of its neighbour.
 */
export function restoreLineEnds(original: string, edited: string): string {
  if (!original.includes("\r")) return edited;
  const ends = original.match(LINE_END) ?? [];
  const lines = edited.split("\n");
  const restored: string[] = [];
  let place = 0;
  for (const { before, after } of align(original.split(LINE_END), lines)) {
    for (let line = 0; line < after; line++) {
      const source = Math.max(0, place + Math.min(line, before - 1));
      const end = ends[Math.min(source, ends.length - 1)] ?? "\n";
      // A lone CR and the LF of an empty line after it would read as one line end.
      const wouldMerge = end === "\n" && lines[restored.length] === "" && restored.at(-1) === "\r";
      restored.push(wouldMerge ? "\r\n" : end);
    }
    place += before;
  }
  return lines.map((line, at) => (at < lines.length - 1 ? `${line}${restored[at]}` : line)).join("");
}
