import { revealInvisible } from "@/lib/core/invisible";

/** An agent's text for a notice: it cannot start a line of its own, hide anything, or run on. */
export function oneLine(text: string, maxLength = 200): string {
  const line = revealInvisible(text.replace(/[ \t\r\n]+/g, " ").trim());
  return line.length > maxLength ? `${line.slice(0, maxLength - 1).toWellFormed()}…` : line;
}
