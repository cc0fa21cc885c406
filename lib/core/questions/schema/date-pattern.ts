import { compilePattern } from "./pattern";

const SPELLINGS = {
  date: ["2026-03-31"],
  "date-time": [
    "2026-03-31T09:30:00Z",
    "2026-03-31T09:30:00.000Z",
    "2026-03-31T09:30Z",
    "2026-03-31T09:30:00",
    "2026-03-31T09:30",
  ],
  time: ["09:30:00Z", "09:30:00", "09:30", "09:30:00.000"],
};
const NO_DATES = ["2026", "2026-03", "99:99"];

/**
 * The date format that a pattern stands for, with an example that fits it. zod writes no `format` for a time that
 * RFC 3339 would not allow. A pattern that could also take a word is left alone.
 */
export function dateInPattern(source: string): { format: string; example: string } | undefined {
  const rest = source.replace(/\\[d.+-]/g, "");
  if (!/^\^[\d\s()[\]{}|?*+:,TZ-]*\$$/.test(rest)) return undefined;
  const pattern = compilePattern(source);
  const [only, another] = Object.entries(SPELLINGS).flatMap(([format, spellings]) => {
    const example = spellings.find(pattern.test);
    return example === undefined ? [] : { format, example };
  });
  return another || NO_DATES.some(pattern.test) ? undefined : only;
}
