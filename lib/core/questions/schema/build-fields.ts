import type { Condition, Field, Shape } from "@/lib/core/questions/model";
import { quote } from "@/lib/core/questions/values";
import { spend } from "./budget";
import { refuseContradictions } from "./contradictions";
import { typesOf } from "./entry-of";
import { gatherParts, type Part } from "./gather";
import { effectsOf } from "./menu-of";
import {
  allowsNothing,
  listedValues,
  refuseSchema,
  requiredNames,
  schemasForKey,
  type SchemaNode,
  unwrap,
} from "./read-schema";
import { shapeOf } from "./shape-of";
import type { Validator } from "./validator";

/** Past these, an object passes through whole: shared `$defs` can unfold into millions of fields. */
const MAX_FIELDS = 1000;
const MAX_GROUP_DEPTH = 8;
const STEPS_PER_FIELD = 200;
const MAX_REMEMBERED_SHAPES = 64;

interface Member {
  parts: Part[];
  requiredIf: Condition[][];
}

function unconditional(parts: Part[]): SchemaNode[] {
  return parts.filter(({ conditions }) => conditions.length === 0).map(({ node }) => node);
}

function isGroupOfFields(parts: Part[]): boolean {
  const nodes = unwrap(parts.map(({ node }) => node));
  const isObject = (typesOf(nodes) ?? ["object"]).join() === "object";
  const required = new Set(requiredNames(nodes)).size;
  const isFreeForm = nodes.some((node) => listedValues(node) ?? (node.keywords.minProperties ?? 0) > required);
  return isObject && !isFreeForm && nodes.some(({ properties }) => properties?.size);
}

function isNullable(parts: Part[]): boolean {
  return unwrap(parts.map(({ node }) => node)).some(
    ({ keywords, anyOf, oneOf }) => keywords.type?.includes("null") || (oneOf ?? anyOf ?? []).length > 1,
  );
}

function membersOf(parts: Part[]): Map<string, Member> {
  const names = new Set([
    ...parts.flatMap(({ node }) => [...(node.properties?.keys() ?? [])]),
    ...requiredNames(parts.map(({ node }) => node)),
  ]);
  spend(names.size * parts.length);
  const memberFor = (name: string): Member => ({
    parts: parts.flatMap(({ node, conditions }) => schemasForKey(node, name).map((one) => ({ node: one, conditions }))),
    requiredIf: parts.filter(({ node }) => node.keywords.required?.includes(name)).map(({ conditions }) => conditions),
  });
  return new Map([...names].map((name) => [name, memberFor(name)]));
}

function takesNoOtherKey({ node, conditions }: Part): boolean {
  const rest = node.additionalProperties ?? node.unevaluatedProperties;
  return conditions.length === 0 && !node.patternProperties && rest !== undefined && allowsNothing(rest);
}

/** Flattens a schema into fields. The first is the group of all parameters, and each group precedes its members. */
export function buildFields(root: SchemaNode, validator: Validator): [Field, ...Field[]] {
  const fields = new Map<string, Field>();

  function createField({ parts, requiredIf }: Member, path: string[], isGroup: boolean, parent?: Field): Field {
    spend(STEPS_PER_FIELD);
    const base = unconditional(parts);
    const layers = isGroup ? [] : parts.filter(({ conditions }) => conditions.length > 0);
    const shapes = new Map<string, Shape>();
    const shapeWith = (active: boolean[]): Shape => {
      const added = layers.filter((_, at) => active[at]).map(({ node }) => node);
      const key = layers.map((_, at) => Number(active[at] ?? false)).join("");
      const shape = shapes.get(key) ?? shapeOf([...base, ...added], path, validator, isGroup);
      if (shapes.size < MAX_REMEMBERED_SHAPES) shapes.set(key, shape);
      return shape;
    };
    const when = unwrap(parts.map(({ node }) => node)).flatMap(({ keywords: { "x-when": rule }, path: at }) =>
      rule && parent ? [{ rule, path: `${at}.x-when` }] : [],
    );
    const conditions = layers.map((layer) => layer.conditions);
    return {
      id: path.join("."),
      path,
      parent,
      isGroup,
      shape: shapeWith([]),
      layers: conditions,
      shapeWith,
      requiredIf,
      when,
    };
  }

  /** `around` holds the schemas of the groups around this one, and `needed` those that cannot exist without it. */
  function addMembers(group: Field, outer: Part[], around: SchemaNode[], needed: SchemaNode[]): void {
    const parts = gatherParts(outer, group, validator);
    group.isClosed = parts.some(takesNoOtherKey);
    group.effectsIf = parts
      .map(({ node, conditions }) => ({ conditions, effects: effectsOf([node]) }))
      .filter(({ conditions, effects }) => conditions.length > 0 && effects.length > 0);
    group.shapeOfOther = (name) =>
      shapeOf(
        unconditional(parts).flatMap((node) => schemasForKey(node, name)),
        [...group.path, name],
        validator,
      );
    for (const [name, member] of membersOf(parts)) {
      const path = [...group.path, name];
      const objects = unwrap(member.parts.map(({ node }) => node)).filter(({ properties }) => properties);
      const isRecursive = objects.some((node) => around.includes(node));
      const hasRoom = path.length < MAX_GROUP_DEPTH && fields.size < MAX_FIELDS;
      const isGroup = !isRecursive && hasRoom && isGroupOfFields(member.parts);
      const field = createField(member, path, isGroup, group);
      const at = member.parts[0]?.node.path ?? outer[0]?.node.path ?? "schema";
      if (fields.has(field.id)) throw refuseSchema(at, `Two fields would have the id ${quote(field.id)}.`);
      fields.set(field.id, field);

      const isNeeded = field.when.length === 0 && member.requiredIf.some((conditions) => conditions.length === 0);
      const isUnavoidable = isNeeded && objects.length > 0 && !isNullable(member.parts);
      if (isUnavoidable && objects.some((node) => needed.includes(node))) {
        throw refuseSchema(at, "It requires a copy of itself, a cycle that no value can end.");
      }
      refuseContradictions(
        field,
        unconditional(member.parts),
        isNeeded && outer.some(({ conditions }) => conditions.length === 0),
      );
      if (field.when.length > 0) for (const { node } of parts) validator.waive(node, name);
      if (isGroup)
        addMembers(field, member.parts, [...around, ...objects], [...(isUnavoidable ? needed : []), ...objects]);
    }
  }

  const nodes = unwrap([root]);
  if (!(typesOf(nodes)?.includes("object") ?? true) || nodes.some(listedValues)) {
    throw refuseSchema("schema.type", "A skill's schema must describe an object of parameters.");
  }
  const parts = [{ node: root, conditions: [] }];
  const all = createField({ parts, requiredIf: [[]] }, [], true);
  addMembers(all, parts, nodes, nodes);
  return [all, ...fields.values()];
}
