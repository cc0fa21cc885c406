import { isJsonObject, type Json } from "@/lib/contract/json";
import { MASK } from "@/lib/contract/mask";
import { spend } from "./budget";
import { compilePattern } from "./pattern";
import { branchesOf, companionsOf, isSecret, listedValues, type SchemaNode } from "./read-schema";
import type { Validator } from "./validator";

/** Every schema that could apply to the same value, whatever its conditions. */
function withCompanions(nodes: SchemaNode[], next = companionsOf): SchemaNode[] {
  const all = new Set(nodes);
  for (const node of all) for (const companion of next(node)) all.add(companion);
  spend(all.size);
  return [...all];
}

/** A name with dots may also be the id of a nested field. */
function schemasOfMember(nodes: SchemaNode[], name: string): SchemaNode[] {
  const direct = nodes.flatMap(
    ({ properties, patternProperties = [], additionalProperties, unevaluatedProperties }) => {
      const patterned = [...patternProperties].filter(([source]) => compilePattern(source).test(name));
      const named = [properties?.get(name) ?? [], patterned.map(([, node]) => node)].flat();
      return named.length > 0 ? named : (additionalProperties ?? unevaluatedProperties ?? []);
    },
  );
  const dot = name.indexOf(".");
  const parents = dot > 0 ? nodes.flatMap(({ properties }) => properties?.get(name.slice(0, dot)) ?? []) : [];
  return parents.length > 0 ? [...direct, ...schemasOfMember(withCompanions(parents), name.slice(dot + 1))] : direct;
}

function schemasOfItem(nodes: SchemaNode[], at: number): SchemaNode[] {
  return nodes.flatMap(({ prefixItems, items }) => prefixItems?.[at] ?? items ?? []);
}

/** Replaces each value that the schema calls a secret, and collects it in `found`. A value without any is not copied. */
export function hideIn(value: Json, schemas: SchemaNode[], found: Json[], isInSecret = false): Json {
  if (schemas.length === 0 && !isInSecret) return value;
  const nodes = withCompanions(schemas);
  const isHidden = isInSecret || nodes.some(isSecret);
  const before = found.length;
  let hidden: Json = value;
  if (Array.isArray(value)) {
    hidden = value.map((item, at) => hideIn(item, schemasOfItem(nodes, at), found, isHidden));
  } else if (isJsonObject(value)) {
    hidden = Object.fromEntries(
      Object.entries(value).map(([name, item]) => [name, hideIn(item, schemasOfMember(nodes, name), found, isHidden)]),
    );
  } else if (isHidden && value !== null && typeof value !== "boolean") {
    // An option is written out in the schema, so it is no secret, and what it does must stay in sight.
    if (!nodes.some((node) => listedValues(node)?.includes(value))) found.push(value);
    hidden = MASK;
  }
  return found.length > before ? hidden : value;
}

/** Unlike `hideIn`, it tells a union's kinds apart: a `value` may be a secret in one and plain in another. */
export function holdsSecret(value: Json, schemas: SchemaNode[], validator: Validator): boolean {
  if (schemas.length === 0) return false;
  const nodes = withCompanions(schemas, (node) => {
    const branches = branchesOf(node);
    const unfit = branches.filter((branch) => validator.faultIn(branch, value));
    return companionsOf(node).filter((other) => unfit.length === branches.length || !unfit.includes(other));
  });
  if (nodes.some(isSecret)) return hideIn(value, nodes, []) !== value;
  if (Array.isArray(value)) return value.some((item, at) => holdsSecret(item, schemasOfItem(nodes, at), validator));
  const members = isJsonObject(value) ? Object.entries(value) : [];
  return members.some(([name, item]) => holdsSecret(item, schemasOfMember(nodes, name), validator));
}

/** The texts in a value that its schemas list as options, however deep. */
export function optionsIn(value: Json, schemas: SchemaNode[]): string[] {
  if (schemas.length === 0) return [];
  const nodes = withCompanions(schemas);
  if (Array.isArray(value)) return value.flatMap((item, at) => optionsIn(item, schemasOfItem(nodes, at)));
  if (isJsonObject(value))
    return Object.entries(value).flatMap(([name, item]) => optionsIn(item, schemasOfMember(nodes, name)));
  return typeof value === "string" && nodes.some((node) => listedValues(node)?.includes(value)) ? [value] : [];
}
