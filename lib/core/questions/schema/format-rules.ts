import type { Format } from "ajv";
import { fullFormats } from "ajv-formats/dist/formats.js";
import { own } from "@/lib/core/questions/values";

// ajv-formats' own `url` backtracks for seconds on a few kilobytes, and its `regex` would compile the agent's text.
const { url: _url, regex: _regex, ...SAFE_FORMATS } = fullFormats;

const CLOCK = /^(?:[01]\d|2[0-3]):[0-5]\d(?::(?:[0-5]\d|60)(?:\.\d+)?)?(?:z|[+-]\d\d(?::?\d\d)?)?$/i;

export const FORMATS: Record<string, Format> = {
  ...SAFE_FORMATS,
  url: fullFormats.uri,
  "patterned-time": CLOCK,
  "patterned-date-time": (text: string) =>
    fitsFormat(text.slice(0, 10), "date") && /[T ]/i.test(text.charAt(10)) && CLOCK.test(text.slice(11)),
};
export const MAX_FORMATTED_LENGTH = 100_000;

/** Beside a pattern, that decides whether a time has seconds and a zone: zod's may forbid what the format demands. */
export function formatToCheck(format: string, pattern: string | undefined): string {
  return pattern !== undefined && Object.hasOwn(FORMATS, `patterned-${format}`) ? `patterned-${format}` : format;
}

export function fitsFormat(text: string, format: string): boolean {
  const rule = own(FORMATS, format);
  const isDefinition = typeof rule === "object" && "validate" in rule;
  if ((isDefinition && rule.type === "number") || text.length > MAX_FORMATTED_LENGTH) return true;
  const test = isDefinition ? rule.validate : rule;
  if (test instanceof RegExp) return test.test(text);
  return typeof test !== "function" || (test as (text: string) => boolean)(text);
}
