import { listSome } from "@/lib/core/lists";
import { quote } from "@/lib/core/questions/values";

export function listSteps(keys: string[]): string {
  return `${keys.length > 1 ? "steps" : "step"} ${listSome(keys.map((key) => quote(key)))}`;
}

export function nameOfStep({ key, number }: { key?: string | null; number: number }): string {
  return key ? listSteps([key]) : `step ${number}`;
}
