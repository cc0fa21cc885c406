import type { Control } from "@/lib/contract/question";
import { hasParts } from "./entry";

function boundsWords({ min, max }: Control, unit = ""): string {
  if (min !== undefined && max !== undefined) return `, ${min === max ? min : `${min} to ${max}`}${unit}`;
  if (min) return `, at least ${min}${unit}`;
  return max === undefined ? "" : `, at most ${max}${unit}`;
}

/** What a control takes, where its fields do not show that. */
export function hintOf(control: Control): string | undefined {
  const bounds = boundsWords(control);
  switch (control.type) {
    case "number":
      return `${control.integer ? "A whole number" : "A number"}${bounds}`;
    case "list":
      return hasParts(control) ? bounds && `Rows${bounds}` : `One on each line${bounds}`;
    case "map":
      return bounds && `Keys${bounds}`;
    case "text":
      return bounds && `Text${boundsWords(control, " characters")}`;
    default:
      return control.multiple ? `Choose any${bounds}` : undefined;
  }
}
