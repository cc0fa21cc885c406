import type { Json } from "@/lib/contract/json";
import type { Control } from "@/lib/contract/question";
import { isDateFormat, readDate } from "./dates";
import { Matcher } from "./match";
import { readList, readObject, readTuple, readUnion, structureIn } from "./read-parts";
import { type Reader, type Reading, readEach, type TextCheck, within } from "./reading";
import { asList, keyOf, quote, readBoolean, readNumber, spell } from "./values";

interface Manner {
  check?: TextCheck;
  /** It is a part of a JSON value, so its text is meant as it stands: a file's content, say. */
  isExact?: boolean;
}

function readText(given: Json, control: Control, { check, isExact }: Manner): Reading {
  if (typeof given !== "string") return { fault: "takes text" };
  const isKept = isExact && !control.format && !check?.(given, control);
  const text = isKept ? given : given.replace(/\r\n?/g, "\n").trim();
  if (text === "" && !isKept && control.max !== 0) return { fault: "needs an answer" };
  if (isDateFormat(control.format)) return readDate(text, control, check);
  const reading = within([...text].length, control, text, "character");
  const fault = "value" in reading && !isKept && check?.(text, control);
  return fault ? { fault } : reading;
}

function readAmount(given: Json, limits: Control): Reading {
  const number = readNumber(given);
  if (number === undefined) return { fault: `takes a number such as 12 or 0.5, not ${quote(given)}` };
  if (limits.integer && !Number.isInteger(number)) return { fault: "takes a whole number" };
  const steps = number / (limits.multipleOf ?? number);
  if (Math.abs(steps - Math.round(steps)) > 1e-9) return { fault: `takes a multiple of ${limits.multipleOf}` };
  return within(number, limits, number);
}

/** Reads an option's value, or else its label or value as text. Nothing inexact is an answer. */
function optionReader({ options = [], allowOther }: Control): (given: Json) => Reading {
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
    if (allowOther) return readText(given, { type: "text" }, {});
    return { fault: options.length === 0 ? "has no option left. Go back, or deny" : `has no option ${quote(given)}` };
  };
}

function readOptions(given: Json, limits: Control): Reading {
  const reading = readEach(asList(given), optionReader(limits));
  if ("fault" in reading) return { fault: reading.fault };
  // In the menu's order, so that 3+1 and 1+3 are one answer.
  const chosen = new Map(reading.value.map((item) => [keyOf(item), item]));
  const keys = new Set([...(limits.options ?? []).map(({ value }) => keyOf(value)), ...chosen.keys()]);
  const value = [...keys].filter((key) => chosen.has(key)).map((key) => chosen.get(key) ?? null);
  return within(value.length, limits, value, "option");
}

function read(given: Json | undefined, control: Control, manner: Manner): Reading {
  if (given === undefined) return { fault: "needs an answer" };
  if (given === null && control.nullable) return { value: null };
  const readPart: Reader = (part, inner) => read(part, inner, { ...manner, isExact: true });
  const readAlike: Reader = (part, inner) => read(part, inner, manner);
  switch (control.type) {
    case "boolean": {
      const value = readBoolean(given);
      return value === undefined ? { fault: `takes yes or no, not ${quote(given)}` } : { value };
    }
    case "number":
      return readAmount(given, control);
    case "text":
      return readText(given, control, manner);
    case "choice":
    case "pick":
      return control.multiple ? readOptions(given, control) : optionReader(control)(given);
    case "list":
      return readList(given, control, control.itemType ? readAlike : readPart);
    case "tuple":
      return readTuple(given, control, readPart);
    case "object":
    case "map":
      return readObject(given, control, readPart);
    case "union":
      return readUnion(given, control, readAlike);
    case "json":
      if (manner.isExact || typeof given !== "string") return { value: given };
      return given.trim() === "" ? { fault: "needs an answer" } : { value: structureIn(given) ?? given.trim() };
  }
}

/** Reads a JSON value or typed text. Without `check`, formats and patterns are left to the server. */
export function readAnswer(given: Json | undefined, control: Control, check?: TextCheck): Reading {
  return read(given, control, { check });
}

/** Reads a part of a JSON value, whose text is kept exactly. */
export function readExactly(given: Json, control: Control, check?: TextCheck): Reading {
  return read(given, control, { check, isExact: true });
}
