import type { DiffBlock } from "./action-parts";
import { markExcerpts, type Segment } from "./highlight";

/** Unchanged lines that stay in view on each side of a change. */
const CONTEXT_LINES = 3;
/** The button would take as much room as fewer lines do. */
const FEWEST_FOLDED = 4;
/** A patch says on such lines which file is changed, moved or deleted, and where. */
const PATCH_HEADING = /^\s*(?:\*\*\*|@@)/;

export interface Stretch extends DiffBlock {
  isFolded: boolean;
}

export function countLines(text: string): number {
  let count = text === "" || text.endsWith("\n") ? 0 : 1;
  for (let at = text.indexOf("\n"); at >= 0; at = text.indexOf("\n", at + 1)) count++;
  return count;
}

/** Each line's segments, its end included. An excerpt may span several lines. */
export function markLines(text: string, excerpts: string[]): Segment[][] {
  const lines: Segment[][] = [];
  for (const segment of markExcerpts(text, excerpts)) {
    for (const piece of segment.text.split(/(?<=\n)/)) {
      const line = lines.at(-1);
      if (line && !line.at(-1)?.text.endsWith("\n")) line.push({ ...segment, text: piece });
      else lines.push([{ ...segment, text: piece }]);
    }
  }
  return lines;
}

function joinNeighbours<Block extends DiffBlock>(blocks: Block[], isAlike: (a: Block, b: Block) => boolean): Block[] {
  const joined: Block[] = [];
  for (const block of blocks) {
    const last = joined.at(-1);
    if (last && isAlike(last, block)) last.text += block.text;
    else joined.push({ ...block });
  }
  return joined;
}

function foldSame(text: string, excerpts: string[], kept: { first: number; last: number }): Stretch[] {
  const lines = markLines(text, excerpts).map((segments, at, all): Stretch => {
    const line = segments.map((segment) => segment.text).join("");
    const isNear = at < kept.first || at >= all.length - kept.last;
    const isFolded = !isNear && !PATCH_HEADING.test(line) && !segments.some(({ isMarked }) => isMarked);
    return { change: "same", text: line, isFolded };
  });
  return joinNeighbours(lines, (a, b) => a.isFolded === b.isFolded).map((stretch) => ({
    ...stretch,
    isFolded: stretch.isFolded && countLines(stretch.text) >= FEWEST_FOLDED,
  }));
}

/** Folds only unchanged lines, and of those none that is near a change, is a reason to ask, or names a file. */
export function foldDiff(blocks: DiffBlock[], excerpts: string[]): Stretch[] {
  return joinNeighbours(blocks, (a, b) => a.change === "same" && b.change === "same").flatMap((block, at, all) => {
    if (block.change !== "same") return { ...block, isFolded: false };
    const kept = { first: at > 0 ? CONTEXT_LINES : 0, last: at < all.length - 1 ? CONTEXT_LINES : 0 };
    return foldSame(block.text, excerpts, kept);
  });
}
