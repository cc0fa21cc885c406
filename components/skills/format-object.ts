import type { JsonObject } from "@/lib/contract/json";

/** Indented, with short lists kept on one line so that a schema fits the screen. */
export function formatObject(value: JsonObject = {}): string {
  if (Object.keys(value).length === 0) return "";
  // A line break cannot occur inside a JSON string, so only the layout is touched.
  return JSON.stringify(value, null, 2).replace(/\[\n(?: *[^\s[{][^\n]*\n)+? *\]/g, (list) => {
    const line = list.replace(/,\n */g, ", ").replace(/\n */g, "");
    return line.length <= 60 ? line : list;
  });
}
