import type { Json, JsonObject } from "@/lib/contract/json";

/** A key under which equal values meet, whatever the order of their object keys. */
export function keyOf(value: Json): string {
  if (Array.isArray(value)) return `[${value.map(keyOf).join()}]`;
  if (typeof value !== "object" || value === null) return JSON.stringify(value);
  const members = Object.entries(value).map(([key, item]) => `${JSON.stringify(key)}:${keyOf(item)}`);
  return `{${members.sort().join()}}`;
}

export function sameValue(left: Json, right: Json): boolean {
  return left === right || (typeof left === "object" && typeof right === "object" && keyOf(left) === keyOf(right));
}

/** Reads an own key only, so that `constructor` is an ordinary name. */
export function own<Value>(record: Record<string, Value> | undefined, key: string): Value | undefined {
  return record !== undefined && Object.hasOwn(record, key) ? record[key] : undefined;
}

/** Writes an own key, so that `__proto__` is an ordinary name. */
export function put(record: JsonObject, key: string, value: Json): void {
  Object.defineProperty(record, key, { value, enumerable: true, writable: true, configurable: true });
}

export function asList(value: Json): Json[] {
  return Array.isArray(value) ? value : [value];
}

/** Text without the differences that people do not mean: letter case, spacing and Unicode composition. */
export function fold(text: string): string {
  return text.normalize("NFC").trim().replace(/\s+/g, " ").toLowerCase();
}

/** Text as it is, and any other value as JSON. */
export function spell(value: Json): string {
  return typeof value === "string" ? value : JSON.stringify(value);
}

/** A value as a person reads it. */
export function describeValue(value: Json): string {
  if (typeof value === "string") return value === "" ? '""' : value;
  if (typeof value === "boolean") return value ? "Yes" : "No";
  return JSON.stringify(value);
}

/** A value inside a message: quoted, and short whatever was sent. */
export function quote(value: Json): string {
  const characters = [...spell(value).slice(0, 200)];
  const shown = characters.length > 80 ? `${characters.slice(0, 80).join("")}…` : characters.join("");
  return typeof value === "string" ? `"${shown}"` : shown;
}

/** Where a part stands in a value, as in `row 2, "owner.name"`. A number is a position in a list. */
export function describePlace(path: (string | number)[]): string {
  const steps: (string | number)[] = [];
  for (const step of path) {
    const last = steps.at(-1);
    if (typeof step === "string" && typeof last === "string") steps.splice(-1, 1, `${last}.${step}`);
    else steps.push(step);
  }
  return steps.map((step) => (typeof step === "number" ? `row ${step + 1}` : quote(step))).join(", ");
}

export function withoutGaps<Value extends object>(record: Value): Value {
  const present = {} as Value;
  for (const key in record) if (record[key] !== undefined) present[key] = record[key];
  return present;
}

export function count(amount: number, noun: string): string {
  return `${amount} ${noun}${amount === 1 ? "" : "s"}`;
}

/** A plain decimal number, or nothing: `0x10`, `1,5` and what a double cannot hold are not guessed at. */
export function readNumber(value: Json): number | undefined {
  const isDecimal = typeof value === "string" && /^[+-]?(\d+(\.\d*)?|\.\d+)$/.test(value.trim());
  const number = isDecimal ? Number(value) : value;
  return typeof number === "number" && Math.abs(number) <= Number.MAX_SAFE_INTEGER ? number + 0 : undefined;
}

export function readYesNo(text: string): boolean | undefined {
  if (/^(yes|y)$/i.test(text.trim())) return true;
  return /^(no|n)$/i.test(text.trim()) ? false : undefined;
}

export function readBoolean(value: Json): boolean | undefined {
  if (typeof value !== "string") return typeof value === "boolean" ? value : undefined;
  return /^(true|false)$/.test(fold(value)) ? fold(value) === "true" : readYesNo(value);
}
