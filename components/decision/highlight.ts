export interface Segment {
  text: string;
  isMarked: boolean;
}

/** Splits text into segments, marking every place where an excerpt occurs. */
export function markExcerpts(text: string, excerpts: string[]): Segment[] {
  const marked = new Uint8Array(text.length);
  for (const excerpt of excerpts.filter(Boolean)) {
    for (let at = text.indexOf(excerpt); at >= 0; at = text.indexOf(excerpt, at + excerpt.length)) {
      marked.fill(1, at, at + excerpt.length);
    }
  }
  const segments: Segment[] = [];
  for (let start = 0; start < text.length;) {
    const isMarked = marked[start] === 1;
    const change = marked.indexOf(isMarked ? 0 : 1, start);
    const end = change < 0 ? text.length : change;
    segments.push({ text: text.slice(start, end), isMarked });
    start = end;
  }
  return segments;
}

/** An excerpt on about three lines. Both ends are kept: the program is at one, and its target often at the other. */
export function shortenExcerpt(excerpt: string): string {
  const line = excerpt.replace(/[ \t\n]+/g, " ");
  return line.length <= 160 ? line : `${line.slice(0, 60)} … ${line.slice(-90)}`.toWellFormed();
}
