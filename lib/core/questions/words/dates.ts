// Reads the dates of a text. Sayso does not know the user's time zone, so "today" is the day in UTC when they asked.
import type { ParsedComponents } from "chrono-node";
import { casual } from "chrono-node/en";
import { leaders, type Listener, type Mention } from "./mention";
import { findAmounts } from "./amounts";
import { isJoined, lessWilling, type Span, type Token } from "./tokens";

/** The library's time is not linear in every text, so it gets one short piece at a time. */
const PIECE = /[^]{1,300}(?:[.!?;\n]\s|$)|[^]{1,300}\s|[^]{1,300}/g;
const MOST_DATES = 20;
/** The library works in the server's zone, where a change of clocks leaves out an hour. So it is shown no time of day. */
const CLOCK =
  /(?:\bat |(?<=\d)T|\b)(?:(?<hour>\d\d?)(?::(?<minute>\d\d)(?::(?<second>\d\d)(?:\.\d{1,9})?)?(?: ?(?<half>[ap])\.?m\b)?| ?(?<bare>[ap])\.?m\b)|(?<noon>noon)\b)(?: ?(?<utc>Z|UTC|GMT)\b)?(?<offset>(?<![ap]m)[+-]\d\d:?\d\d\b|(?<=UTC|GMT)[+-]\d\d?\b)?/gi;
/** The library would take the 20 of "pay 20 on 3 April" or "pay $20 March 3" for an hour or a day. */
const NO_PART_OF_A_DATE = /(?<=[$€£])\d[\d,.]{0,20}(?= )|(?<![\d/.,-])\d[\d,.]{0,20}(?= on (?:the )?\d)/g;
const OTHER_ZONE = /^ ?(?:[A-Z]{1,3}T|[A-Za-z]+ time)\b/;
const DAY_OR_MONTH_FIRST = /(?<![\d/.-])(\d\d?)[/.-](\d\d?)(?!\d)/;
const NAMES_NO_DAY = /^(?:now|sat|sun|wed|mon)$|\bweek(?:end|day)\b|^(?:next|last|this|past) (?:week|month|year)$/i;
const LOOKS_BACK = /^(?:since|created|updated|modified|born|birth|birthday)$/;
const AS_UTC = "No time zone was given, so this is read as UTC.";

/** Where some words are in the text. */
interface Place {
  start: number;
  end: number;
}

interface Clock extends Place {
  /** Since midnight in UTC. Absent if it cannot be told. */
  milliseconds?: number;
  hasZone: boolean;
}

interface FoundDate extends Place {
  /** Midnight in UTC. Absent if its spelling is ambiguous. */
  day?: number;
  instant?: number;
  isExact?: boolean;
}

function readClock({ 0: written, index: start, groups = {}, input }: RegExpExecArray): Clock {
  const { hour = "12", minute = "0", second = "0", bare, half = bare, utc, offset } = groups;
  const end = start + written.length;
  const hours = half ? (Number(hour) % 12) + (/p/i.test(half) ? 12 : 0) : Number(hour);
  const [, sign = "", zoneHours = "0", zoneMinutes = "0"] = /^([+-])(\d\d?):?(\d\d)?$/.exec(offset ?? "") ?? [];
  const minutes = hours * 60 + Number(minute) - Number(`${sign}1`) * (Number(zoneHours) * 60 + Number(zoneMinutes));
  const isKnown = Number(hour) < 24 && Number(minute) < 60 && !OTHER_ZONE.test(input.slice(end, end + 20));
  return {
    start,
    end,
    milliseconds: isKnown ? (minutes * 60 + Number(second)) * 1000 : undefined,
    hasZone: Boolean(utc ?? offset),
  };
}

function dayOf(parts: ParsedComponents, written: string): number | undefined {
  const [, first, second] = DAY_OR_MONTH_FIRST.exec(written) ?? [];
  if (Number(first) <= 12 && Number(second) <= 12 && Number(first) !== Number(second)) return undefined;
  return Date.UTC(parts.get("year") ?? 0, (parts.get("month") ?? 0) - 1, parts.get("day") ?? 0);
}

function findDays(text: string, asked: Date, forwardDate: boolean): FoundDate[] {
  // Noon of the same day on the server's clock, so that the library counts days alike in every zone.
  const reference = new Date(asked.getUTCFullYear(), asked.getUTCMonth(), asked.getUTCDate(), 12);
  const days: FoundDate[] = [];
  for (const { 0: piece, index } of text.matchAll(PIECE)) {
    if (days.length > MOST_DATES) break;
    for (const { text: written, index: at, start, end } of casual.parse(piece, reference, { forwardDate })) {
      const namesDay = start.isCertain("day") || start.isCertain("weekday");
      if (!namesDay || start.tags().has("result/relativeDateAndTime") || NAMES_NO_DAY.test(written.trim())) continue;
      const place = { start: index + at, end: index + at + written.trimEnd().length };
      const joint = end && /\s(?:to|until|till|through|-|–)\s/.exec(written);
      // Told to look ahead, the library moves even "last Friday" there.
      const [past] = /\b(?:last|past)\b/i.test(written) ? casual.parse(written, reference) : [];
      if (!end) days.push({ ...place, day: dayOf(past?.start ?? start, written) });
      if (!joint) continue;
      const second = place.start + joint.index + joint[0].length;
      days.push(
        { ...place, end: place.start + joint.index, day: dayOf(start, written) },
        { ...place, start: second, day: dayOf(end, written) },
      );
    }
  }
  return days;
}

function withClock(date: FoundDate, clocks: Clock[], text: string): FoundDate {
  const isBetween = (from: number, to: number): boolean =>
    to - from < 6 && /^[ ,]*(?:on )?$/.test(text.slice(from, to));
  const clock = clocks.find(({ start, end }) =>
    start >= date.start ? isBetween(date.end, start) : isBetween(end, date.start),
  );
  if (!clock || date.day === undefined) return { ...date, instant: clocks.length === 0 ? date.day : undefined };
  const instant = clock.milliseconds === undefined ? undefined : date.day + clock.milliseconds;
  return {
    start: Math.min(date.start, clock.start),
    end: Math.max(date.end, clock.end),
    day: date.day,
    instant,
    isExact: clock.hasZone,
  };
}

/** "In 2 hours" and "30 minutes ago". */
function findMoments(tokens: Token[], asked: Date): FoundDate[] {
  return findAmounts(tokens).flatMap(({ from, to, value, unit }) => {
    const isAhead = tokens[from - 1]?.word === "in";
    const [first, last] = isAhead ? [tokens[from - 1], tokens[to - 1]] : [tokens[from], tokens[to]];
    const isShort = unit?.kind === "time" && unit.size < 86_400_000;
    if (!isShort || !value || !first || !last || !(isAhead || last.word === "ago")) return [];
    const instant = asked.getTime() + (isAhead ? 1 : -1) * value * unit.size;
    return { start: first.start, end: last.end, day: instant, instant, isExact: true };
  });
}

function spanOf({ start, end }: Place, tokens: Token[]): Span {
  return {
    from: tokens.findIndex((token) => token.end > start),
    to: tokens.findLastIndex((token) => token.start < end) + 1,
  };
}

function spellDate({ day, instant }: FoundDate, format: string | undefined): string | undefined {
  const date = new Date((format === "date" ? day : instant) ?? NaN);
  if (Number.isNaN(date.getTime())) return undefined;
  return format === "date" ? date.toISOString().slice(0, 10) : `${date.toISOString().slice(0, 19)}Z`;
}

export function dateMentions(text: string, tokens: Token[], listeners: Listener[], askedAt: string): Mention[] {
  if (listeners.length === 0) return [];
  const asked = new Date(askedAt);
  const clocks = [...text.matchAll(CLOCK)].map(readClock);
  const blank = (written: string): string => " ".repeat(written.length);
  const withoutClocks = text.replace(CLOCK, blank).replace(NO_PART_OF_A_DATE, blank);
  const looksBack =
    tokens.some(({ word }) => word === "since") ||
    listeners.every(({ cues }) => cues.words.some((word) => LOOKS_BACK.test(word)));
  const dates = [
    ...findDays(withoutClocks, asked, !looksBack).map((date) => withClock(date, clocks, text)),
    ...findMoments(tokens, asked),
  ];
  if (dates.length > MOST_DATES) return [];
  return dates.flatMap((date): Mention[] => {
    const span = spanOf(date, tokens);
    const first = tokens[span.from];
    const [only, rival] = leaders(listeners, ({ cues }) => cues.near(tokens, span));
    if (!first || !only || rival || first.quotation !== undefined || isJoined(first)) return [];
    const { field, cues } = only;
    const value = spellDate(date, field.shape.format);
    if (value === undefined) {
      const note = date.day === undefined ? "The user's date could have the day or the month first." : undefined;
      return [{ field, value: null, ...span, stance: "doubted", clarity: "plain", note }];
    }
    const isGuess = field.shape.format !== "date" && !date.isExact;
    const clarity = isGuess ? "faint" : cues.near(tokens, span) > 0 ? "pointed" : "plain";
    // "After Friday" is any day but Friday, unless the field is itself such a limit.
    const isPassed = tokens[span.from - 1]?.word === "after" && cues.near(tokens, span) === 0;
    const stance = lessWilling(first.stance, isPassed ? "doubted" : "wanted");
    return [{ field, value, ...span, stance, clarity, note: isGuess ? AS_UTC : undefined }];
  });
}
