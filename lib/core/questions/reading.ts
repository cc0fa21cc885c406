import type { Json } from "@/lib/contract/json";
import type { Control } from "@/lib/contract/question";
import { count, describePlace } from "./values";

/** What is wrong, as the rest of a sentence about the part that `path` leads to. */
export interface Misreading {
  fault: string;
  path?: (string | number)[];
}

/** A normalised value, or what is wrong. */
export type Reading<Value = Json> = { value: Value } | Misreading;
export type Reader = (given: Json | undefined, control: Control) => Reading;
/** How a text breaks its format or pattern. It is passed in, because it takes packages that the SDK does without. */
export type TextCheck = (text: string, control: Control) => string | undefined;

/** A misreading as the rest of a sentence about the whole answer. */
export function wordsOf({ fault, path = [] }: Misreading): string {
  return path.length === 0 ? fault : `has a fault: ${describePlace(path)} ${fault}`;
}

export function under(step: string | number, { fault, path = [] }: Misreading): Misreading {
  return { fault, path: [step, ...path] };
}

export function within(amount: number, { min, max }: Control, value: Json, unit?: string): Reading {
  const amountOf = (bound: number): string => (unit ? count(bound, unit) : String(bound));
  if (min !== undefined && amount < min) return { fault: `needs at least ${amountOf(min)}` };
  if (max !== undefined && amount > max) return { fault: `takes at most ${amountOf(max)}` };
  return { value };
}

export function readEach<Item>(items: Item[], read: (item: Item, at: number) => Reading): Reading<Json[]> {
  const value: Json[] = [];
  for (const [at, item] of items.entries()) {
    const reading = read(item, at);
    if ("fault" in reading) return under(at, reading);
    value.push(reading.value);
  }
  return { value };
}

/** The one value that a part can have, such as the tag of a union's branch. Nobody needs to enter it. */
export function fixedValueOf({ type, options = [], multiple, allowOther }: Control): Json | undefined {
  return type === "choice" && options.length === 1 && !multiple && !allowOther ? options[0]?.value : undefined;
}
