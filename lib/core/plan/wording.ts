import { quote } from "@/lib/core/questions/values";

const MOST_NAMED = 5;

/** "a", "a and b", or "a, b, c, d, e and 3 more". */
export function listSome(names: string[]): string {
  const shown =
    names.length > MOST_NAMED ? [...names.slice(0, MOST_NAMED), `${names.length - MOST_NAMED} more`] : names;
  return shown.length > 1 ? `${shown.slice(0, -1).join(", ")} and ${shown.at(-1)}` : shown.join();
}

export function listSteps(keys: string[]): string {
  return `${keys.length > 1 ? "steps" : "step"} ${listSome(keys.map((key) => quote(key)))}`;
}

export function nameOfStep({ key, number }: { key?: string | null; number: number }): string {
  return key ? listSteps([key]) : `step ${number}`;
}
