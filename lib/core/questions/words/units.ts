import { splitName, wordsOf } from "@/lib/core/actions/word-set";

/** Units of one `kind` convert into each other by their `size`. */
export interface Unit {
  kind: string;
  size: number;
}

// A megabyte is 1,000 or 1,024 kilobytes, so each size of data is a kind of its own.
const TABLE: [kind: string, size: number, names: string][] = [
  ["time", 1, "ms msec millis millisecond milliseconds"],
  ["time", 1000, "s sec secs second seconds"],
  ["time", 60_000, "min mins minute minutes"],
  ["time", 3_600_000, "h hr hrs hour hours"],
  ["time", 86_400_000, "d day days"],
  ["time", 604_800_000, "week weeks"],
  ["months", 1, "month months"],
  ["months", 12, "year years"],
  ["bytes", 1, "byte bytes"],
  ["kilobytes", 1, "kb kib kilobyte kilobytes"],
  ["megabytes", 1, "mb mib megabyte megabytes"],
  ["gigabytes", 1, "gb gib gigabyte gigabytes"],
  ["terabytes", 1, "tb tib terabyte terabytes"],
  ["percent", 1, "% percent percentage pct"],
  ["dollars", 1, "cent cents"],
  ["dollars", 100, "$ usd dollar dollars buck bucks"],
  ["euros", 1, "€ eur euro euros"],
  ["pounds", 1, "£ gbp"],
];
const UNITS = new Map(TABLE.flatMap(([kind, size, names]) => wordsOf(names).map((name) => [name, { kind, size }])));
const NEEDS_NO_SCALE = /^(?:percent|dollars|euros|pounds)$/;
const LONGEST_DESCRIPTION = 500;

export function unitNamed(word: string | undefined): Unit | undefined {
  return UNITS.get(word ?? "");
}

/** The one unit that a field's name gives, or else its description. */
export function unitOfField(nameWords: string[], description = ""): Unit | undefined {
  for (const words of [nameWords, splitName(description.slice(0, LONGEST_DESCRIPTION))]) {
    // `min` is a minimum, and "requests per second" are no time.
    const named = words.filter((word, at) => word.length > 1 && word !== "min" && words[at - 1] !== "per");
    const [unit, ...others] = named.flatMap((word) => unitNamed(word) ?? []);
    if (unit) return others.every(({ kind, size }) => kind === unit.kind && size === unit.size) ? unit : undefined;
  }
  return undefined;
}

function isCents({ kind, size }: Unit): boolean {
  return kind === "dollars" && size === 1;
}

/** An amount in a field's unit. A field that names none takes money and percentages, but "2 minutes" could be 2 or 120. */
export function convert(amount: number, from: Unit | undefined, to: Unit | undefined): number | undefined {
  // People count in dollars where a tool counts in cents, so a bare 20 could be either.
  if (!from) return to && isCents(to) ? undefined : amount;
  if (!to) return NEEDS_NO_SCALE.test(from.kind) && !isCents(from) ? amount : undefined;
  return from.kind === to.kind ? Number(((amount * from.size) / to.size).toPrecision(15)) : undefined;
}
