const SECOND_MS = 1000;
const UNITS = [
  ["d", 86_400_000],
  ["h", 3_600_000],
  ["m", 60_000],
  ["s", SECOND_MS],
] as const;

/** The lengths of the largest unit that fits, and of the next. */
function unitsOf(milliseconds: number): [large: number, small: number] {
  const [large, small] = UNITS.filter(([, size]) => milliseconds >= size);
  return [large?.[1] ?? SECOND_MS, small?.[1] ?? SECOND_MS];
}

function roundedTo(step: number, milliseconds: number): string {
  let left = Math.max(0, Math.round(milliseconds / step) * step);
  const parts = UNITS.flatMap(([unit, size]) => {
    const count = Math.floor(left / size);
    left %= size;
    return count > 0 ? `${count}${unit}` : [];
  });
  return parts.join(" ") || "0s";
}

/** A length of time, with a second unit where one would say too little: `45s`, `1h 58m`, `13h`. */
export function formatDuration(milliseconds: number): string {
  const [large, small] = unitsOf(milliseconds);
  return roundedTo(milliseconds < 10 * large ? small : large, milliseconds);
}

/** To the nearest of its largest unit, for a glance: `2h`. */
export function formatAge(milliseconds: number): string {
  return roundedTo(unitsOf(milliseconds)[0], milliseconds);
}

const DATE_TIME = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "long" });

export function formatDateTime(timestamp: string): string {
  return DATE_TIME.format(new Date(timestamp));
}

/** `1 decision`, `1,200 decisions`. */
export function plural(count: number, noun: string): string {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

const SHORT_TIME = new Intl.DateTimeFormat(undefined, {
  month: "short",
  day: "numeric",
  hour: "2-digit",
  minute: "2-digit",
});
const TIME_OF_DAY = new Intl.DateTimeFormat(undefined, { timeStyle: "short" });
const SHORT_DATE = new Intl.DateTimeFormat(undefined, { dateStyle: "medium" });

/** With the time of day in this year, and with the year in any other. */
export function formatShortTime(timestamp: string): string {
  const date = new Date(timestamp);
  return (date.getFullYear() === new Date().getFullYear() ? SHORT_TIME : SHORT_DATE).format(date);
}

export function formatTimeOfDay(timestamp: string): string {
  return TIME_OF_DAY.format(new Date(timestamp));
}

/** Like `formatDuration`, but with tenths where a glance and a careful read differ: `1.4s`. */
export function formatSeconds(seconds: number): string {
  return seconds < 10 ? `${Number(seconds.toFixed(1))}s` : formatDuration(seconds * 1000);
}

const SPELLED_UNITS = [
  ["day", 86_400],
  ["hour", 3600],
  ["minute", 60],
] as const;

/** In the largest unit that divides it: `90 minutes`, `2 hours`. */
export function describeSeconds(seconds: number): string {
  const [unit, size] = SPELLED_UNITS.find(([, length]) => seconds % length === 0) ?? ["second", 1];
  return new Intl.NumberFormat("en", { style: "unit", unit, unitDisplay: "long" }).format(seconds / size);
}

export function describeDays(days: number | null): string {
  if (days === null) return "for ever";
  return `for ${days % 365 === 0 ? plural(days / 365, "year") : plural(days, "day")}`;
}
