// Reads the answers that are made of other values: lists, tuples, objects, maps and unions.
import type { Json, JsonObject } from "@/lib/contract/json";
import type { Branch, Control } from "@/lib/contract/question";
import { fixedValueOf, type Reader, type Reading, readEach, under, within } from "./reading";
import { spend } from "./schema/budget";
import { asList, count, keyOf, own, put, quote, sameValue } from "./values";

const STEPS_PER_BRANCH = 10;
/** Half of what a request may have, since the record puts an answer inside other values. */
const MAX_NESTING = 32;
export const NOT_JSON = {
  fault: "starts like JSON, but cannot be read as JSON. Check its quotes, commas and brackets",
};

// The contract's own test would bring zod into the SDK's helpers.
function isObject(value: Json): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export function looksLikeJson(given: Json): boolean {
  return typeof given === "string" && /^\s*[[{]/.test(given);
}

/** Text escapes the limits on a request's body, and can spell what no record could hold. */
function isStorable(value: Json, depth: number): boolean {
  if (typeof value === "string") return value.isWellFormed();
  if (typeof value !== "object" || value === null) return typeof value !== "number" || Number.isFinite(value);
  spend(STEPS_PER_BRANCH);
  return depth > 0 && Object.entries(value).every(([key, part]) => key.isWellFormed() && isStorable(part, depth - 1));
}

/** The list or object that a text spells in JSON. */
export function structureIn(given: Json): Json | undefined {
  if (typeof given !== "string" || !looksLikeJson(given)) return undefined;
  let value: Json;
  try {
    value = JSON.parse(given.trim()) as Json;
  } catch {
    return undefined;
  }
  return isStorable(value, MAX_NESTING) ? value : undefined;
}

function linesOf(text: string): string[] {
  return text.split(/[\r\n]+/).flatMap((line) => line.trim() || []);
}

export function readList(given: Json, control: Control, read: Reader): Reading {
  const { itemType, integer, item = { type: itemType ?? "text", integer } } = control;
  const spelt = structureIn(given);
  // A line of text may itself be JSON, as an argument of a command is.
  const isSpelt = spelt !== undefined && (!itemType || Array.isArray(spelt));
  const items = isSpelt ? asList(spelt) : typeof given === "string" ? linesOf(given) : asList(given);
  if (!itemType && !isSpelt && looksLikeJson(given) && !items.every(structureIn)) return NOT_JSON;
  const reading = readEach(items, (one) => read(one, item));
  return "fault" in reading ? reading : within(items.length, control, reading.value, "item");
}

export function readTuple(given: Json, control: Control, read: Reader): Reading {
  const { members = [], item } = control;
  const spelt = structureIn(given);
  if (spelt === undefined && looksLikeJson(given)) return NOT_JSON;
  const items = spelt === undefined && typeof given === "string" ? linesOf(given) : asList(spelt ?? given);
  const length = Math.max(items.length, members.filter(({ optional }) => !optional).length);
  const reading = readEach(Array.from({ length }), (_, at) => {
    const part = members[at] ?? item;
    if (!part) return { fault: `is too many: this takes ${count(members.length, "item")}` };
    return read(at < items.length ? items[at] : fixedValueOf(part), part);
  });
  return "fault" in reading ? reading : within(length, control, reading.value, "item");
}

/** Also takes JSON text, lines of `key=value` for a map, and the bare value of an object's only required member. */
function toObject(given: Json, { type, members = [] }: Control): Reading<JsonObject> {
  const value = structureIn(given) ?? given;
  if (isObject(value)) return { value };
  if (looksLikeJson(value)) return NOT_JSON;
  const [only, another] = members.filter(({ optional }) => !optional);
  if (only && !another && !only.members && value !== "") return { value: { [only.name]: value } };
  if (type !== "map") return { fault: `takes a JSON object with ${members.map(({ name }) => quote(name)).join(", ")}` };
  const pairs = typeof value === "string" ? linesOf(value).map((line) => /^([^=:]+)[=:](.*)$/s.exec(line)) : [null];
  if (pairs.includes(null)) return { fault: "takes a JSON object, or a key=value on each line" };
  const entries = Object.fromEntries(pairs.map((pair) => [pair?.[1]?.trim(), pair?.[2]?.trim()])) as JsonObject;
  return Object.keys(entries).length < pairs.length ? { fault: "has the same key twice" } : { value: entries };
}

export function readObject(given: Json, control: Control, read: Reader): Reading {
  const { members = [], key, item } = control;
  const object = toObject(given, control);
  if ("fault" in object) return object;
  const value: JsonObject = {};
  for (const member of members) {
    const part = own(object.value, member.name);
    const isLeftOut = part === undefined || (part === null && !member.nullable && member.type !== "json");
    if (member.optional && isLeftOut) continue;
    const reading = read(part === undefined ? fixedValueOf(member) : part, member);
    if ("fault" in reading) return under(member.name, reading);
    put(value, member.name, reading.value);
  }
  const names = new Set(members.map(({ name }) => name));
  for (const [name, part] of Object.entries(object.value).filter(([other]) => !names.has(other))) {
    if (!item) return under(name, { fault: "is not allowed here" });
    const named = key ? read(name, key) : { value: name };
    if ("fault" in named) return under(name, { fault: `is a key, which ${named.fault}` });
    const reading = read(part, item);
    if ("fault" in reading) return under(name, reading);
    if (Object.hasOwn(value, String(named.value))) return under(name, { fault: "is there twice" });
    put(value, String(named.value), reading.value);
  }
  return within(Object.keys(value).length, control, value, "key");
}

/** How much a value looks like a kind, whether or not it fits. Below 1, it is of another type or has another tag. */
function likeness(value: Json, { type, members = [] }: Control): number {
  if (Array.isArray(value)) return Number(type === "list" || type === "tuple");
  if (!isObject(value)) return Number(type === (typeof value === "string" ? "text" : typeof value));
  if (type !== "object") return Number(type === "map");
  const present = members.filter(({ name }) => Object.hasOwn(value, name));
  const tags = present.flatMap((member) => {
    const fixed = fixedValueOf(member);
    return fixed === undefined ? [] : sameValue(fixed, own(value, member.name) ?? null);
  });
  return tags.includes(false) ? 0 : 1 + present.length + tags.length * Object.keys(value).length;
}

/** The kind that a value was most likely meant to be. */
export function likeliestBranch(value: Json, branches: Branch[]): Branch | undefined {
  const scores = branches.map((branch) => likeness(value, branch));
  const best = Math.max(...scores);
  return best > 0 ? branches[scores.indexOf(best)] : undefined;
}

/** A value that fits a kind as it stands is taken so. Only otherwise is it converted, and never by a guess between objects. */
export function readUnion(given: Json, { branches = [] }: Control, read: Reader): Reading {
  spend(branches.length * STEPS_PER_BRANCH);
  const readings = branches.map((branch) => ({ branch, ...read(given, branch) }));
  const fits = readings.filter((reading) => "value" in reading);
  const isScalar = ({ value }: { value: Json }): boolean => typeof value !== "object";
  const plain = fits.find(({ value }) => sameValue(value, given)) ?? fits.find(isScalar);
  if (plain) return { value: plain.value };
  const meant = likeliestBranch(structureIn(given) ?? given, branches);
  const spelt = fits.find(({ value }) => sameValue(value, structureIn(given) ?? given));
  const [first] = spelt ? [spelt] : fits;
  if (first && (spelt || new Set(fits.map(({ value }) => keyOf(value))).size === 1)) return { value: first.value };
  const titles = (some: { branch: Branch }[]): string => some.map(({ branch }) => quote(branch.title)).join(" or ");
  if (first) return { fault: `could be ${titles(fits)}. Give the whole value of one` };
  const closest = readings.find(({ branch }) => branch === meant);
  if (closest && "fault" in closest) return { fault: closest.fault, path: closest.path };
  return looksLikeJson(given) && !structureIn(given) ? NOT_JSON : { fault: `takes ${titles(readings)}` };
}
