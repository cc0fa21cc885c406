import type { Json } from "@/lib/contract/json";
import type { Control } from "@/lib/contract/question";
import { isDateFormat } from "@/lib/core/questions/dates";

/** What a person has entered for one question, or for one part of its answer. */
export interface Entry {
  /** The positions of the chosen options, or of a union's chosen kind. */
  chosen: number[];
  text: string;
  /** A digit chose it, so another digit may correct it. */
  isKeyed?: boolean;
  /** Of an object or a tuple by member, and of a union by kind. */
  parts?: ReadonlyMap<string, Entry>;
  rows?: Row[];
  /** The value that it was filled from. Until it is edited, that goes back exactly as it came. */
  kept?: Json;
}

/** An item of a list, which has a blank key, or a key and its value. */
export interface Row {
  key: Entry;
  value: Entry;
}

export const BLANK: Entry = { chosen: [], text: "" };
export const BLANK_ROW: Row = { key: BLANK, value: BLANK };
export const ANY_KEY: Control = { type: "text" };

function entriesIn({ parts, rows = [] }: Entry): Entry[] {
  return [...(parts?.values() ?? []), ...rows.flatMap(({ key, value }) => [key, value])];
}

export function isBlank(entry: Entry): boolean {
  const { chosen, text, kept } = entry;
  return chosen.length === 0 && text.trim() === "" && kept === undefined && entriesIn(entry).every(isBlank);
}

/** All the text that the person has typed into it. */
export function typedIn(entry: Entry): string {
  return entry.kept === undefined ? entry.text + entriesIn(entry).map(typedIn).join("") : "";
}

export function partOf({ parts }: Entry, name: string): Entry {
  return parts?.get(name) ?? BLANK;
}

export function withPart(entry: Entry, name: string, part: Entry): Entry {
  return { ...entry, kept: undefined, parts: new Map(entry.parts).set(name, part) };
}

export function choose({ multiple }: Control, entry: Entry, position: number): Entry {
  if (!multiple) return { chosen: [position], text: "" };
  const others = entry.chosen.filter((chosen) => chosen !== position);
  return { text: entry.text, chosen: others.length < entry.chosen.length ? others : [...others, position] };
}

/** Whether it takes several fields. A list of plain values is typed into one, a line each. */
export function hasParts({ type, item, itemType }: Control): boolean {
  if (type === "list") return item !== undefined && (!itemType || isDateFormat(item.format));
  return type === "object" || type === "map" || type === "tuple" || type === "union";
}

/** The rows to show: as many as there must be, where fewer were entered. */
export function rowsOf({ rows = [] }: Entry, { min = 0, members }: Control): Row[] {
  const missing = members ? 0 : Math.min(min, 20) - rows.length;
  return [...rows, ...Array.from({ length: missing }, () => BLANK_ROW)];
}

export function isBlankRow({ key, value }: Row): boolean {
  return isBlank(key) && isBlank(value);
}
