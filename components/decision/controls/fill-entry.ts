import { isJsonObject, type Json } from "@/lib/contract/json";
import type { Control } from "@/lib/contract/question";
import { readExactly } from "@/lib/core/questions/read-answer";
import { likeliestBranch, structureIn } from "@/lib/core/questions/read-parts";
import { asList, own, sameValue, spell } from "@/lib/core/questions/values";
import { ANY_KEY, BLANK, type Entry, hasParts } from "./entry";
import { fromLocalTime } from "./local-time";
import { readFreeForm } from "./read-entry";
import { checkText } from "./text-check";

function fits(value: Json, control: Control): boolean {
  const reading = readExactly(value, control, checkText);
  return "value" in reading && sameValue(reading.value, value);
}

function fillField(control: Control, value: Json): Entry {
  const { type, options, multiple, allowOther } = control;
  if (type === "json") {
    const plain = readFreeForm(spell(value));
    const isPlain = typeof value === "string" && "value" in plain && plain.value === value;
    return { chosen: [], text: isPlain ? value : JSON.stringify(value, null, 2) };
  }
  const items = multiple || type === "list" ? asList(value) : [value];
  if (!options) return { chosen: [], text: fromLocalTime(items.map(spell).join("\n"), control) };
  const positions = items.map((item) => options.findIndex((option) => sameValue(option.value, item)));
  const other = allowOther ? items.find((_, at) => positions[at] === -1) : undefined;
  return { chosen: positions.filter((position) => position >= 0), text: spell(other ?? "") };
}

function fillParts(control: Control, given: Json): Entry {
  const { type, members = [], branches = [], key = ANY_KEY, item } = control;
  const value = structureIn(given) ?? given;
  if (type === "union") {
    const branch = branches.find((one) => fits(given, one)) ?? likeliestBranch(value, branches);
    if (!branch) return BLANK;
    const position = branches.indexOf(branch);
    return { chosen: [position], text: "", parts: new Map([[String(position), entryOf(branch, given)]]) };
  }
  const isList = type === "list" || type === "tuple";
  const held: Record<string, Json> = isList
    ? Object.fromEntries(asList(value).entries())
    : isJsonObject(value)
      ? value
      : {};
  const parts = members.flatMap((member): [string, Entry][] => {
    const part = own(held, member.name);
    return part === undefined ? [] : [[member.name, entryOf(member, part)]];
  });
  const others = Object.entries(held).filter(([name]) => !members.some((member) => member.name === name));
  const rows =
    item && others.map(([name, part]) => ({ key: isList ? BLANK : entryOf(key, name), value: entryOf(item, part) }));
  return { ...BLANK, parts: new Map(parts), rows };
}

/** An entry that shows a value, as far as the control has a place for it. */
export function entryOf(control: Control, value: Json): Entry {
  const isEmpty = value === null && control.type !== "json";
  const entry = isEmpty ? BLANK : hasParts(control) ? fillParts(control, value) : fillField(control, value);
  return fits(value, control) ? { ...entry, kept: value } : entry;
}
