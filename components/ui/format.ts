const UNITS = [
  ["d", 86_400_000],
  ["h", 3_600_000],
  ["m", 60_000],
] as const;

/** A length of time in its largest unit: `45s`, `12m`, `3h`, `2d`. */
export function formatDuration(milliseconds: number): string {
  const [unit, size] = UNITS.find(([, length]) => milliseconds >= length) ?? ["s", 1000];
  return `${Math.max(0, Math.floor(milliseconds / size))}${unit}`;
}

const DATE_TIME = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "long" });

export function formatDateTime(timestamp: string): string {
  return DATE_TIME.format(new Date(timestamp));
}

/** `1 decision`, `1,200 decisions`. */
export function plural(count: number, noun: string): string {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}
