import type { Json } from "@/lib/contract/json";
import type { Question } from "@/lib/contract/question";
import { Matcher } from "./match";
import { asList, count, keyOf, quote, readBoolean, readNumber, spell } from "./values";

/** A normalised value, or what is wrong as the rest of a sentence about the question. */
export type Reading = { value: Json } | { fault: string };

type Limits = Pick<Question, "type" | "options" | "multiple" | "allowOther" | "min" | "max" | "integer" | "itemType">;

function within(amount: number, { min, max }: Limits, value: Json, unit?: string): Reading {
  const amountOf = (bound: number): string => (unit ? count(bound, unit) : String(bound));
  if (min !== undefined && amount < min) return { fault: `needs at least ${amountOf(min)}` };
  if (max !== undefined && amount > max) return { fault: `takes at most ${amountOf(max)}` };
  return { value };
}

function readEach(items: Json[], read: (item: Json) => Reading): { value: Json[] } | { fault: string } {
  const value: Json[] = [];
  for (const item of items) {
    const reading = read(item);
    if ("fault" in reading) return reading;
    value.push(reading.value);
  }
  return { value };
}

function readText(given: Json, limits: Limits): Reading {
  if (typeof given !== "string") return { fault: "takes text" };
  const text = given.replace(/\r\n?/g, "\n").trim();
  if (text === "" && limits.max !== 0) return { fault: "needs an answer" };
  return within([...text].length, limits, text, "character");
}

function readAmount(given: Json, limits: Limits): Reading {
  const number = readNumber(given);
  if (number === undefined) return { fault: `takes a number such as 12 or 0.5, not ${quote(given)}` };
  if (limits.integer && !Number.isInteger(number)) return { fault: "takes a whole number" };
  return within(number, limits, number);
}

/** Reads an option's value, or else its label or value as text. Nothing inexact is an answer. */
function optionReader({ options = [], allowOther }: Limits): (given: Json) => Reading {
  const known = new Set(options.map(({ value }) => keyOf(value)));
  let matcher: Matcher<Json> | undefined;
  return (given) => {
    if (known.has(keyOf(given))) return { value: given };
    matcher ??= new Matcher(
      options.map(({ label, value }) => ({ item: value, names: [label, spell(value)], aliases: [] })),
    );
    const [value, rival] = (typeof given === "string" && matcher.exactly(given)?.items) || [];
    if (rival !== undefined) return { fault: `has more than one option that ${quote(given)} could mean` };
    if (value !== undefined) return { value };
    if (allowOther) return readText(given, { type: "text" });
    return { fault: options.length === 0 ? "has no option left. Go back, or deny" : `has no option ${quote(given)}` };
  };
}

function readOptions(given: Json, limits: Limits): Reading {
  const reading = readEach(asList(given), optionReader(limits));
  if ("fault" in reading) return reading;
  // In the menu's order, so that 3+1 and 1+3 are one answer.
  const chosen = new Map(reading.value.map((item) => [keyOf(item), item]));
  const keys = new Set([...(limits.options ?? []).map(({ value }) => keyOf(value)), ...chosen.keys()]);
  const value = [...keys].filter((key) => chosen.has(key)).map((key) => chosen.get(key) ?? null);
  return within(value.length, limits, value, "option");
}

function readList(given: Json, limits: Limits): Reading {
  const items = typeof given === "string" ? given.split(/[\r\n]+/).filter((line) => line.trim()) : asList(given);
  const type = limits.itemType ?? "text";
  const reading = readEach(items, (item) => readAnswer(item, { type, integer: limits.integer }));
  return "fault" in reading ? reading : within(items.length, limits, reading.value, "item");
}

export function readAnswer(given: Json | undefined, limits: Limits): Reading {
  if (given === undefined) return { fault: "needs an answer" };
  switch (limits.type) {
    case "boolean": {
      const value = readBoolean(given);
      return value === undefined ? { fault: `takes yes or no, not ${quote(given)}` } : { value };
    }
    case "number":
      return readAmount(given, limits);
    case "text":
      return readText(given, limits);
    case "list":
      return readList(given, limits);
    case "choice":
    case "pick":
      return limits.multiple ? readOptions(given, limits) : optionReader(limits)(given);
  }
}
