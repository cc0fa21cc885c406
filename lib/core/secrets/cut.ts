const ELLIPSIS = "…";
/** Where no space is this near, the text is in a script that has none, or is one long token. */
const LONGEST_WORD = 200;

function lastIndexWhere(text: string, pattern: RegExp, from = 0): number {
  let at = text.length - 1;
  while (at >= from && !pattern.test(text.charAt(at))) at--;
  return at < from ? -1 : at;
}

function withoutLastWord(text: string): string {
  const space = lastIndexWhere(text, /\s/, Math.max(0, text.length - LONGEST_WORD));
  return text.slice(0, (space >= 0 ? space : lastIndexWhere(text, /[^!-~\uD800-\uDBFF]/)) + 1);
}

/** A key's block and a quoted passphrase have spaces in them. */
function withoutOpenEnd(text: string): string {
  const block = text.lastIndexOf("-----BEGIN");
  if (block > text.lastIndexOf("-----END")) return text.slice(0, block);
  const lineStart = text.lastIndexOf("\n") + 1;
  const open = [...text.slice(lineStart).matchAll(/(?<!\w)(["'`]).*?(\1|$)/gs)].find(([, , end]) => !end);
  return open ? text.slice(0, lineStart + open.index) : text;
}

/**
 * At most `length` characters of a text that has yet to be masked. Half a secret might no longer be recognised, so what
 * the cut would divide goes whole. It needs none of the masker, which is too large for a hook to load.
 */
export function cutBeforeMasking(text: string, length: number): string {
  if (text.length <= length) return text.toWellFormed();
  const kept = withoutOpenEnd(withoutLastWord(text.slice(0, length - ELLIPSIS.length)));
  // A card's number is written in groups.
  const end = lastIndexWhere(kept, /[^\d\s-]/) + 1;
  const whole = /\s/.test(kept.charAt(end)) || end === kept.length ? kept.slice(0, end) : kept.trimEnd();
  return whole.toWellFormed() + ELLIPSIS;
}
