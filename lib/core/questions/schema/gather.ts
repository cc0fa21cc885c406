import type { JsonObject } from "@/lib/contract/json";
import { type Condition, type Field, memberId } from "@/lib/core/questions/model";
import { keyOf } from "@/lib/core/questions/values";
import { spend } from "./budget";
import { listChoices } from "./menu-of";
import { branchesOf, companionsOf, type SchemaNode, unwrap } from "./read-schema";
import type { Validator } from "./validator";

const STEPS_PER_PART = 100;

/** A schema, and the conditions under which it applies. */
export interface Part {
  node: SchemaNode;
  conditions: Condition[];
}

export function requiredNames(nodes: SchemaNode[]): string[] {
  return nodes.flatMap(({ keywords }) => keywords.required ?? []);
}

function propertyParts(nodes: SchemaNode[], name: string): SchemaNode[] {
  return nodes.flatMap(({ properties }) => properties?.get(name) ?? []);
}

function namesMentioned(test: SchemaNode): string[] {
  const nodes = new Set([test]);
  for (const node of nodes) for (const other of companionsOf(node)) nodes.add(other);
  spend(nodes.size);
  const keys = [...nodes].flatMap((node) => [
    ...(node.properties?.keys() ?? []),
    ...(node.dependentSchemas?.keys() ?? []),
  ]);
  return [...new Set([...keys, ...requiredNames([...nodes])])];
}

function conditionalParts(node: SchemaNode, group: Field, validator: Validator): Part[] {
  const dependents = [...(node.dependentSchemas ?? [])].map(([name, dependent]): Part => ({
    node: dependent,
    conditions: [{ kind: "present", field: memberId(group, name) }],
  }));
  const test = node.if;
  if (!test) return dependents;
  const fields = namesMentioned(test).map((name) => memberId(group, name));
  const outcome = (branch: SchemaNode | undefined, passes: boolean): Part[] => {
    const holds = (members: JsonObject): boolean => !validator.faultIn(test, members) === passes;
    return branch ? [{ node: branch, conditions: [{ kind: "if", fields, holds }] }] : [];
  };
  return [...outcome(node.then, true), ...outcome(node.else, false), ...dependents];
}

/** A union whose branches each fix one property differently becomes a menu of that property, and what follows. */
function discriminatedParts(union: SchemaNode, branches: SchemaNode[], group: Field): Part[] | undefined {
  const unwrapped = branches.map((branch) => unwrap([branch]));
  for (const name of (unwrapped[0] ?? []).flatMap(({ properties }) => [...(properties?.keys() ?? [])])) {
    const tags = unwrapped.map((nodes) => propertyParts(nodes, name));
    const values = tags.map((parts) => listChoices(unwrap(parts))?.map(({ value }) => value) ?? []);
    const keys = values.flat().map(keyOf);
    if (values.some((list) => list.length === 0) || new Set(keys).size < keys.length) continue;

    const menu: SchemaNode = { path: union.path, keywords: {}, anyOf: tags.flatMap((parts) => parts.slice(0, 1)) };
    const selector: SchemaNode = {
      path: union.path,
      keywords: { required: [name] },
      properties: new Map([[name, menu]]),
    };
    const field = memberId(group, name);
    return [
      { node: selector, conditions: [] },
      ...branches.map((node, at): Part => ({
        node,
        conditions: [{ kind: "equals", field, values: values[at] ?? [] }],
      })),
    ];
  }
  return undefined;
}

/** Of any other union, the branch that the agent's values fit, or have most begun to fill. */
function closestParts(branches: SchemaNode[], group: Field, validator: Validator): Part[] {
  const picks = new WeakMap<JsonObject, SchemaNode | undefined>();
  const pick = (sent: JsonObject): SchemaNode | undefined => {
    const begun = branches.map(
      (branch) => requiredNames(unwrap([branch])).filter((name) => Object.hasOwn(sent, name)).length,
    );
    return branches.find((branch) => !validator.faultIn(branch, sent)) ?? branches[begun.indexOf(Math.max(...begun))];
  };
  return branches.map((node) => {
    const holds = (sent: JsonObject): boolean => {
      if (!picks.has(sent)) picks.set(sent, pick(sent));
      return picks.get(sent) === node;
    };
    return { node, conditions: [{ kind: "sent", group, holds }] };
  });
}

/** Every schema that may apply to a group's object, through `allOf`, `if`, dependencies and unions. */
export function gatherParts(parts: Part[], group: Field, validator: Validator): Part[] {
  return parts.flatMap(({ node: outer, conditions }) =>
    unwrap([outer]).flatMap((node) => {
      spend(STEPS_PER_PART);
      const branches = branchesOf(node);
      const alternatives =
        branches.length > 1
          ? (discriminatedParts(node, branches, group) ?? closestParts(branches, group, validator))
          : [];
      const inner = [...conditionalParts(node, group, validator), ...alternatives];
      const nested = inner.map((part) => ({ node: part.node, conditions: [...conditions, ...part.conditions] }));
      return [{ node, conditions }, ...gatherParts(nested, group, validator)];
    }),
  );
}
