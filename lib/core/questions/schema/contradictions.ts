import { type Field, NO_MENU } from "@/lib/core/questions/model";
import { count, quote } from "@/lib/core/questions/values";
import { typesOf } from "./entry-of";
import { allowsNothing, refuseSchema, type SchemaNode, unwrap } from "./read-schema";

function findContradiction({ shape, id }: Field, nodes: SchemaNode[], isRequired: boolean): string | undefined {
  const { min, max, menu, multiple, type } = shape;
  // `false` is how a schema says that a key must be left out. An empty `enum` is a slip.
  if (nodes.some(allowsNothing)) {
    return isRequired ? `${quote(id)} is required, but the schema forbids it.` : undefined;
  }
  if (min !== undefined && max !== undefined) {
    if (min > max) return `Its minimum, ${min}, is above its maximum, ${max}.`;
    if (type === "number" && min === max && shape.faultIn(min)) return "No number lies between its bounds.";
  }
  // Some servers put the `enum` of a list's items on the list. That is no reason to refuse the tool's other fields.
  const isUnusedList = !isRequired && typesOf(nodes)?.includes("array");
  if (menu !== NO_MENU && menu.choices.length === 0 && !multiple && !isUnusedList) {
    return "It has no option: its list of values is empty, or none of them fits its other rules.";
  }
  if (
    multiple &&
    !shape.allowOther &&
    (min ?? 0) > menu.choices.length &&
    nodes.some(({ keywords }) => keywords.uniqueItems)
  ) {
    return `It needs ${min} different items, and has ${count(menu.choices.length, "option")}.`;
  }
  if (typesOf(nodes)?.length === 0 && shape.faultIn(null)) return "Its types exclude one another.";
  if (shape.role === "gate" && type !== "boolean") return "A field with x-role gate must be a boolean.";
  return undefined;
}

/** Refuses a field that no value could satisfy. */
export function refuseContradictions(field: Field, parts: SchemaNode[], isRequired: boolean): void {
  const cause = findContradiction(field, unwrap(parts), isRequired);
  if (cause) throw refuseSchema(parts[0]?.path ?? "schema", cause);
}
