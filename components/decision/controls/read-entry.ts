import type { Json } from "@/lib/contract/json";
import type { Control, Member } from "@/lib/contract/question";
import { readAnswer, readExactly } from "@/lib/core/questions/read-answer";
import { looksLikeJson, NOT_JSON, structureIn } from "@/lib/core/questions/read-parts";
import { fixedValueOf, type Reading, under, within } from "@/lib/core/questions/reading";
import { readNumber } from "@/lib/core/questions/values";
import { ANY_KEY, type Entry, hasParts, isBlank, isBlankRow, partOf, type Row, rowsOf } from "./entry";
import { checkText } from "./text-check";

const WORDS = new Map<string, Json>([
  ["true", true],
  ["false", false],
  ["null", null],
]);

/** Text where any value will do. A number counts as one only if it reads back the same, which `007` does not. */
export function readFreeForm(typed: string): Reading {
  const text = typed.trim();
  if (text === "") return { fault: "needs an answer" };
  if (looksLikeJson(text)) {
    const value = structureIn(text);
    return value === undefined ? NOT_JSON : { value };
  }
  const quoted = text.startsWith('"') ? structureIn(`[${text}]`) : undefined;
  if (Array.isArray(quoted) && quoted.length === 1) return { value: quoted[0] ?? text };
  if (WORDS.has(text)) return { value: WORDS.get(text) ?? null };
  return { value: String(readNumber(text) ?? "") === text ? Number(text) : text };
}

/** What was chosen and typed in a single field, or undefined while there is nothing. */
function givenIn(control: Control, { chosen, text }: Entry): Json | undefined {
  const picked = chosen.flatMap((position) => control.options?.[position] ?? []).map(({ value }) => value);
  const values = [...picked, ...(text.trim() === "" ? [] : [text])];
  if (control.multiple) return values.length > 0 || !control.min ? values : undefined;
  return control.type === "list" && !control.min ? text : values[0];
}

/** Whether it has only one value, which is filled in unseen. */
export function isFixed(part: Control & Partial<Member>): boolean {
  return fixedValueOf(part) !== undefined && !part.optional && !part.nullable;
}

export function readPart(part: Control & Partial<Member>, entry: Entry): Reading {
  return isFixed(part) ? { value: fixedValueOf(part) ?? null } : readInside(part, entry);
}

/** A blank field is one that was forgotten, so empty text inside a value is typed as two quotation marks. */
function readInside(part: Control, entry: Entry): Reading {
  const isEmptyText = part.type === "text" && entry.kept === undefined && /^["“”]{2}$/.test(entry.text.trim());
  return isEmptyText ? readExactly("", part, checkText) : readEntry(part, entry);
}

/** The rows that count, with their positions. A blank one counts only while too few are filled. */
export function countedRows(control: Control, entry: Entry): Map<number, Row> {
  const rows = rowsOf(entry, control);
  let lacking = control.members ? 0 : (control.min ?? 0) - rows.filter((row) => !isBlankRow(row)).length;
  return new Map([...rows.entries()].filter(([, row]) => !isBlankRow(row) || lacking-- > 0));
}

/** A tuple cannot leave out an item that others follow. */
export function countedMembers({ type, members = [] }: Control, entry: Entry): Member[] {
  const counts = ({ name, optional }: Member): boolean => !optional || !isBlank(partOf(entry, name));
  if (type !== "tuple") return members.filter(counts);
  return entry.rows?.every(isBlankRow) === false ? members : members.slice(0, members.findLastIndex(counts) + 1);
}

function readParts(control: Control, entry: Entry): Reading {
  const { type, key = ANY_KEY, item = ANY_KEY, members = [] } = control;
  const isKeyed = type === "object" || type === "map";
  const values = new Map<string, Json>();
  for (const member of countedMembers(control, entry)) {
    const reading = readPart(member, partOf(entry, member.name));
    if ("fault" in reading) return under(member.title, reading);
    values.set(member.name, reading.value);
  }
  for (const [at, row] of countedRows(control, entry)) {
    const named = isKeyed ? readEntry(key, row.key) : { value: `row ${at}` };
    if ("fault" in named) return under(`Key ${at + 1}`, named);
    const name = String(named.value);
    if (values.has(name) || members.some((member) => member.name === name))
      return { fault: `has the key "${name}" twice` };
    const reading = readInside(item, row.value);
    if ("fault" in reading) return under(`${isKeyed ? "Value" : "Row"} ${at + 1}`, reading);
    values.set(name, reading.value);
  }
  const value = isKeyed ? Object.fromEntries(values) : [...values.values()];
  return within(values.size, control, value, isKeyed ? "key" : "item");
}

/** The value that was entered, or the first fault. Its path holds the names that the person sees. */
export function readEntry(control: Control, entry: Entry): Reading {
  if (entry.kept !== undefined) return { value: entry.kept };
  if (control.nullable && isBlank(entry)) return { value: null };
  if (control.type === "json") return readFreeForm(entry.text);
  if (!hasParts(control)) {
    const reading = readAnswer(givenIn(control, entry), control, checkText);
    return "fault" in reading && reading.path ? { fault: `has an item that ${reading.fault}` } : reading;
  }
  if (control.type !== "union") return readParts(control, entry);
  const [position = -1] = entry.chosen;
  const branch = control.branches?.[position];
  return branch ? readPart(branch, partOf(entry, String(position))) : { fault: "needs a kind" };
}
