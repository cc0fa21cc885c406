/** An agent's text stays on its own line, so that it cannot pass for another option or drive a terminal. */
export function withinLine(text: string): string {
  return text
    .replace(/\s+/g, " ")
    .replace(/[\p{Cc}\u200b\u202a-\u202e\u2066-\u2069]/gu, (hidden) => `\\u{${hidden.charCodeAt(0).toString(16)}}`);
}
