import type { JsonObject } from "@/lib/contract/json";
import { type Condition, type Field, memberId } from "@/lib/core/questions/model";
import { keyOf } from "@/lib/core/questions/values";
import { spend } from "./budget";
import { forkOf, type Ways, waysOfUnion, waysToMinimum } from "./forks";
import { listChoices } from "./menu-of";
import { branchesOf, companionsOf, requiredNames, type SchemaNode, unwrap } from "./read-schema";
import type { Validator } from "./validator";

const STEPS_PER_PART = 100;

/** A schema, and the conditions under which it applies. */
export interface Part {
  node: SchemaNode;
  conditions: Condition[];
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

/** Every schema that may apply to a group's object, through `allOf`, `if`, dependencies and unions. */
export function gatherParts(outermost: Part[], group: Field, validator: Validator): Part[] {
  let forks = 0;
  function forkedParts(ways: Ways | undefined, owner: SchemaNode): Part[] {
    if (!ways) return [];
    const fork = forkOf(ways, owner, group, ++forks);
    return ways.branches.map((node, way) => ({ node, conditions: [{ kind: "way", fork, way }] }));
  }
  function alternativesOf(node: SchemaNode): Part[] {
    const branches = branchesOf(node);
    if (branches.length <= 1) return forkedParts(waysToMinimum(node), node);
    return discriminatedParts(node, branches, group) ?? forkedParts(waysOfUnion(branches, validator), node);
  }
  function gather(parts: Part[]): Part[] {
    return parts.flatMap(({ node: outer, conditions }) =>
      unwrap([outer]).flatMap((node) => {
        spend(STEPS_PER_PART);
        const inner = [...conditionalParts(node, group, validator), ...alternativesOf(node)];
        const nested = inner.map((part) => ({ node: part.node, conditions: [...conditions, ...part.conditions] }));
        return [{ node, conditions }, ...gather(nested)];
      }),
    );
  }
  return gather(outermost);
}
