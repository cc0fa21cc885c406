/** The POSIX shell line that would run exactly these words. */
export function shellLine(words: string[]): string {
  // In first place, `A=b` would be read as an assignment.
  const isPlain = (word: string, index: number): boolean =>
    /^[\w@%+=:,./-]+$/.test(word) && (index > 0 || !word.includes("="));
  return words.map((word, index) => (isPlain(word, index) ? word : `'${word.replaceAll("'", `'\\''`)}'`)).join(" ");
}
