// Not Intl.ListFormat: these words are recorded, and replay must make the same ones on any build of Node.
const MOST_NAMED = 5;

/** "a", "a and b", or "a, b and c". */
export function listAll(names: string[]): string {
  return names.length > 1 ? `${names.slice(0, -1).join(", ")} and ${names.at(-1)}` : names.join();
}

/** As `listAll`, up to "a, b, c, d, e and 3 more". */
export function listSome(names: string[]): string {
  return listAll(
    names.length > MOST_NAMED ? [...names.slice(0, MOST_NAMED), `${names.length - MOST_NAMED} more`] : names,
  );
}
