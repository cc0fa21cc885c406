import { visit } from "jsonc-parser";

/** Whether an object in this JSON has a key twice. `JSON.parse` keeps the last, and another reader may see the first. */
export function repeatsKey(text: string, parsed: unknown): boolean {
  // Most text is just as it would be written again, and that is much quicker to check.
  if (JSON.stringify(parsed) === text) return false;
  const open: Set<string>[] = [];
  let repeats = false;
  visit(text, {
    onObjectBegin: () => void open.push(new Set()),
    onObjectEnd: () => void open.pop(),
    onObjectProperty(key) {
      if (open.at(-1)?.has(key)) repeats = true;
      open.at(-1)?.add(key);
    },
  });
  return repeats;
}
