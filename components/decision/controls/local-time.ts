// A browser's date and time fields know no zone, and an answer needs one. An entry holds the text with its zone.
import type { Control } from "@/lib/contract/question";
import { twoDigits } from "@/lib/core/questions/dates";
import { readAnswer } from "@/lib/core/questions/read-answer";
import { checkText } from "./text-check";

const LOCAL = /^(\d{4}-\d\d-\d\dT)?\d\d:\d\d(:\d\d(\.\d+)?)?/;

function offsetAt(moment: Date): string {
  const minutes = Math.round(-moment.getTimezoneOffset());
  return `${minutes < 0 ? "-" : "+"}${twoDigits(Math.floor(Math.abs(minutes) / 60))}:${twoDigits(Math.abs(minutes) % 60)}`;
}

function wallClockAt(moment: Date): string {
  const shifted = new Date(moment.getTime() - moment.getTimezoneOffset() * 60_000);
  return (shifted.toJSON() as string | null)?.slice(0, 19).replace(/:00$/, "") ?? "";
}

/** A time of day counts as today's. */
function momentOf(text: string): Date {
  return new Date(text.includes("T") ? text : `${wallClockAt(new Date()).slice(0, 10)}T${text}`);
}

/** Gives the viewer's offset to a time that has no zone, unless the field takes none. Other text stays as it is. */
export function fromLocalTime(text: string, control: Control): string {
  if ((control.format !== "date-time" && control.format !== "time") || LOCAL.exec(text)?.[0] !== text) return text;
  const zoned = text + offsetAt(momentOf(text));
  return "value" in readAnswer(zoned, control, checkText) ? zoned : text;
}

/** What the browser's field shows for an entry's text. */
export function toLocalTime(text: string, { format }: Control): string {
  const reading = readAnswer(text, { type: "text", format });
  const zoned = "value" in reading ? String(reading.value) : "";
  if (format === "date") return zoned;
  // What the person is typing must come back as it is, or the field would lose its place.
  const [local = ""] = LOCAL.exec(text) ?? [];
  if (local && (local === text || text === local + offsetAt(momentOf(local)))) return local;
  return zoned && wallClockAt(momentOf(zoned)).slice(format === "time" ? 11 : 0);
}

/** The viewer's zone, with its offset at that local time. */
export function zoneWords(local: string): string {
  const { timeZone } = Intl.DateTimeFormat().resolvedOptions();
  const offset = offsetAt(local ? momentOf(local) : new Date());
  return timeZone === "UTC" ? "UTC" : `${timeZone.replaceAll("_", " ")}, UTC${offset}`;
}
