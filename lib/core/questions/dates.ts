// Reads dates and times as people write them. `Date.parse` would guess at 03/04, and in the zone of whoever runs it.
import type { Control } from "@/lib/contract/question";
import type { Reading, TextCheck } from "./reading";
import { faultOfFormat } from "./schema/formats";
import { quote } from "./values";

const MONTHS = "january february march april may june july august september october november december".split(" ");
const MAX_LENGTH = 100;
const NEEDS_ZONE = "needs a time zone: add UTC, or an offset such as +02:00";
const WEEKDAY = /^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? /;
const CLOCK =
  /(?:^|(?<=\d)t|,? (?:at )?)(?<hour>\d\d?)(?::(?<minute>\d\d)(?::(?<second>\d\d)(?<fraction>\.\d+)?)?|(?= ?[ap]\.?m))(?: ?(?<half>[ap])\.?m\.?)?(?: ?(?<zone>[a-z]*(?:[+-]\d\d?(?::?\d\d)?)?))$/;
const DAYS = [
  /^(?<year>\d{4})[-/. ](?<month>\d\d?|[a-z]+)[-/. ](?<day>\d\d?)$/,
  /^(?<year>\d{4})(?<month>\d\d)(?<day>\d\d)$/,
  /^(?<day>\d\d?)(?:st|nd|rd|th|\.)?[- ](?:of )?(?<month>[a-z]+)\.?,?[- ](?<year>\d{4})$/,
  /^(?<month>[a-z]+)\.? (?<day>\d\d?)(?:st|nd|rd|th)?,? (?<year>\d{4})$/,
  /^(?<first>\d\d?)[-/.](?<second>\d\d?)[-/.](?<year>\d{4})$/,
];

export function isDateFormat(format: string | undefined): boolean {
  return format === "date" || format === "date-time" || format === "time";
}

export function twoDigits(number: number | string): string {
  return String(number).padStart(2, "0");
}

function readDay(text: string): Reading<string> | undefined {
  const parts = DAYS.map((form) => form.exec(text.replace(WEEKDAY, ""))?.groups).find(Boolean);
  if (!parts) return undefined;
  const [low, high] = [Number(parts.first), Number(parts.second)].sort((left, right) => left - right);
  if (high !== undefined && high <= 12 && low !== high)
    return {
      fault: `cannot tell the day from the month in ${quote(text)}. Write the year, the month and then the day`,
    };
  const { year, month = String(low), day = String(high) } = parts;
  const number = /\d/.test(month) ? month : MONTHS.findIndex((name) => month.length > 2 && name.startsWith(month)) + 1;
  const value = `${year}-${twoDigits(number)}-${twoDigits(day)}`;
  const exists = new Date(`${value}T00:00:00Z`).getUTCDate() === Number(day);
  return exists ? { value } : { fault: `takes a day that is in the calendar, not ${quote(text)}` };
}

/** An offset, or nothing for no zone at all. */
function readZone(zone: string): Reading<string> {
  if (/^(z|utc|gmt)?$/.test(zone)) return { value: zone && "Z" };
  const [, sign, hours = "", minutes = "00"] = /^(?:utc|gmt)?([+-])(\d\d?):?(\d\d)?$/.exec(zone) ?? [];
  if (sign && Number(hours) < 24 && Number(minutes) < 60) return { value: `${sign}${twoDigits(hours)}:${minutes}` };
  return { fault: `cannot tell which zone ${quote(zone.toUpperCase())} is. Write UTC, or an offset such as +02:00` };
}

function readClock({
  hour,
  minute = "00",
  second = "00",
  fraction = "",
  half,
}: Record<string, string>): Reading<string> {
  const hours = half ? (Number(hour) % 12) + (half === "p" ? 12 : 0) : Number(hour);
  const exists = Number(hour) <= (half ? 12 : 23) && Number(minute) < 60 && Number(second) <= 60;
  return exists
    ? { value: `${twoDigits(hours)}:${minute}:${second}${fraction}` }
    : { fault: "takes a time that is on the clock" };
}

/** The ways to write what a text means, the closest first. */
function spellingsOf(text: string, { format = "", pattern }: Control): Reading<string[]> {
  const unreadable = { fault: faultOfFormat(format) };
  const clock = CLOCK.exec(text);
  const dayText = text.slice(0, clock?.index);
  const day = format === "time" ? (dayText ? undefined : { value: "2000-01-01" }) : readDay(dayText);
  if (!day || "fault" in day) return day ?? unreadable;
  if (format === "date") return clock ? { fault: "takes a day without a time" } : { value: [day.value] };
  if (!clock?.groups) return { fault: "needs a time of day and a zone as well, such as 09:30 UTC" };
  const [time, zone] = [readClock(clock.groups), readZone(clock.groups.zone ?? "")];
  if ("fault" in time) return time;
  if ("fault" in zone) return zone;
  if (!zone.value && !pattern) return { fault: NEEDS_ZONE };
  const written = `${day.value}T${time.value}${zone.value}`;
  // zod's patterns take only UTC unless told otherwise, and some a fixed precision.
  const utc = zone.value ? (new Date(written).toJSON() as string | null) : null;
  const spellings = [written, ...(utc ? [utc.replace(".000", ""), utc] : [])];
  const all = [...spellings, ...spellings.map((one) => one.replace(/(T\d\d:\d\d):00(?!\.)/, "$1"))];
  return { value: all.map((one) => (format === "time" ? one.slice(one.indexOf("T") + 1) : one)) };
}

/** Gives RFC 3339, in the first spelling that the field takes. */
export function readDate(text: string, control: Control, check?: TextCheck): Reading {
  const spellings = spellingsOf(text.slice(0, MAX_LENGTH).toLowerCase().replace(/\s+/g, " "), control);
  if ("fault" in spellings) return spellings;
  const [written = text] = spellings.value;
  // The format demands a zone, so only a pattern that takes none excuses it.
  const lacksZone = control.format !== "date" && !/(?:Z|[+-]\d\d:\d\d)$/.test(written);
  if (lacksZone && check && !check(`${written}Z`, control)) return { fault: NEEDS_ZONE };
  const value = spellings.value.find((spelling) => !check?.(spelling, control));
  return value === undefined ? { fault: check?.(written, control) ?? "" } : { value };
}
