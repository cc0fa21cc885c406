import type { z } from "zod";
import { isJsonObject, type Json, type JsonObject } from "@/lib/contract/json";
import { own, quote, sameValue } from "@/lib/core/questions/values";
import { type Refusal, refuseField } from "@/lib/core/refusal";
import { spend } from "./budget";
import { type Keywords, keywordsSchema, nameListSchema } from "./keywords";
import { compilePattern } from "./pattern";

const MAX_NODES = 4000;
const MAX_DEPTH = 128;
const MAX_PROPERTIES = 500;

export const SINGLE_KEYWORDS = [
  "items",
  "contains",
  "unevaluatedItems",
  "additionalProperties",
  "unevaluatedProperties",
  "propertyNames",
  "not",
  "if",
  "then",
  "else",
] as const;
export const LIST_KEYWORDS = ["prefixItems", "allOf", "anyOf", "oneOf"] as const;
export const MAP_KEYWORDS = ["properties", "patternProperties", "dependentSchemas"] as const;

/** One schema object in the terms of 2020-12, whatever draft it was written in, with `$ref` followed. */
export interface SchemaNode
  extends
    Partial<Record<(typeof SINGLE_KEYWORDS)[number] | "ref", SchemaNode>>,
    Partial<Record<(typeof LIST_KEYWORDS)[number], SchemaNode[]>>,
    Partial<Record<(typeof MAP_KEYWORDS)[number], Map<string, SchemaNode>>> {
  /** Where it stands in the request, such as `schema.properties.region`. */
  path: string;
  keywords: Keywords;
  /** It was written as `false`. */
  isFalse?: boolean;
}

export function refuseSchema(path: string, cause: string): Refusal {
  return refuseField("invalid_schema", path, cause);
}

export function parseAt<Value>(schema: z.ZodType<Value>, value: Json, path: string): Value {
  const parsed = schema.safeParse(value);
  if (parsed.success) return parsed.data;
  const [issue] = parsed.error.issues;
  throw refuseSchema([path, ...(issue?.path ?? [])].join("."), issue?.message ?? "Not valid");
}

function checkPattern(source: string, path: string): void {
  parseAt(keywordsSchema.shape.pattern, source, path);
  try {
    compilePattern(source);
  } catch (error) {
    throw error instanceof SyntaxError ? refuseSchema(path, error.message) : error;
  }
}

function findAnchor(raw: Json, name: string): Json | undefined {
  spend(1);
  if (typeof raw !== "object" || raw === null) return undefined;
  if (isJsonObject(raw) && (raw.$anchor === name || raw.$dynamicAnchor === name || raw.$id === `#${name}`)) return raw;
  for (const child of Object.values(raw)) {
    const found = findAnchor(child, name);
    if (found) return found;
  }
  return undefined;
}

function decodeFragment(fragment: string): string {
  try {
    return decodeURIComponent(fragment);
  } catch {
    return fragment;
  }
}

function follow(root: JsonObject, reference: string, path: string): { target: Json; path: string } {
  const [address, fragment = ""] = reference.split("#");
  if (address !== "" && address !== root.$id) {
    throw refuseSchema(path, `${quote(reference)} is outside this schema, and is never fetched. Copy it into $defs.`);
  }
  const [anchor, ...steps] = decodeFragment(fragment).split("/");
  const names = steps.map((step) => step.replaceAll("~1", "/").replaceAll("~0", "~"));
  const target = names.reduce<Json | undefined>(
    (at, name) => (typeof at === "object" && at !== null ? own(at as JsonObject, name) : undefined),
    anchor ? findAnchor(root, anchor) : root,
  );
  if (target === undefined) throw refuseSchema(path, `${quote(reference)} points at nothing.`);
  return { target, path: ["schema", ...(anchor ? [`#${anchor}`] : names)].join(".") };
}

/** Go writes an empty list or map as `null`, as in `"required": null`, and PHP an empty map as `[]`. */
function saysNothing(name: string, value: Json): boolean {
  if (name === "const" || name === "default") return false;
  if (name === "type") return value === null || value === "" || value === "any";
  return value === null || (/properties$/i.test(name) && Array.isArray(value) && value.length === 0);
}

function withoutBlanks(raw: JsonObject): JsonObject {
  return Object.fromEntries(Object.entries(raw).filter(([name, value]) => !saysNothing(name, value)));
}

/** Rewrites what earlier drafts spell differently. A dependency on names becomes a schema that requires them. */
function modernise(keywords: Keywords, path: string): Keywords {
  const { items, additionalItems, dependencies, dependentRequired, dependentSchemas } = keywords;
  const modern = Array.isArray(items) ? { ...keywords, prefixItems: items, items: additionalItems } : { ...keywords };
  if (keywords.exclusiveMinimum === true) modern.exclusiveMinimum = keywords.minimum;
  if (keywords.exclusiveMaximum === true) modern.exclusiveMaximum = keywords.maximum;

  const dependents = new Map<string, Json>();
  for (const [name, rule] of [dependencies, dependentRequired, dependentSchemas].flatMap((map) =>
    Object.entries(map ?? {}),
  )) {
    const schema = Array.isArray(rule)
      ? { required: parseAt(nameListSchema, rule, `${path}.dependentRequired`) }
      : rule;
    const earlier = dependents.get(name);
    dependents.set(name, earlier === undefined ? schema : { allOf: [earlier, schema] });
  }
  if (dependents.size > 0) modern.dependentSchemas = Object.fromEntries(dependents);
  return modern;
}

/** The schemas that apply to the same value as this one. */
export function companionsOf(node: SchemaNode): SchemaNode[] {
  const { ref, not, allOf = [], anyOf = [], oneOf = [], dependentSchemas } = node;
  const all = [ref, not, node.if, node.then, node.else, ...allOf, ...anyOf, ...oneOf];
  return [...all.filter((other) => other !== undefined), ...(dependentSchemas?.values() ?? [])];
}

function childrenOf(node: SchemaNode): SchemaNode[] {
  return [
    ...[node.ref, ...SINGLE_KEYWORDS.map((name) => node[name])].filter((child) => child !== undefined),
    ...LIST_KEYWORDS.flatMap((name) => node[name] ?? []),
    ...MAP_KEYWORDS.flatMap((name) => [...(node[name]?.values() ?? [])]),
  ];
}

function refuseEndlessReferences(nodes: Iterable<SchemaNode>): void {
  const finished = new Map<SchemaNode, boolean>();
  const visit = (node: SchemaNode): void => {
    if (finished.get(node)) return;
    if (finished.has(node)) throw refuseSchema(node.path, "Its $ref leads back to itself, a cycle with no end.");
    finished.set(node, false);
    companionsOf(node).forEach(visit);
    finished.set(node, true);
  };
  for (const node of nodes) visit(node);
}

/** Reads every schema object that the root can reach. Refuses one that is malformed, naming its path. */
export function readSchema(root: JsonObject): SchemaNode {
  const nodes = new Map<JsonObject, SchemaNode>();
  const targets = new Map<string, { target: Json; path: string }>();

  function readMap(map: JsonObject, path: string, depth: number): Map<string, SchemaNode> {
    const entries = Object.entries(map);
    if (entries.length > MAX_PROPERTIES)
      throw refuseSchema(path, `An object takes at most ${MAX_PROPERTIES} of these.`);
    return new Map(entries.map(([name, raw]) => [name, read(raw, `${path}.${name}`, depth)]));
  }

  function read(raw: Json, path: string, depth: number): SchemaNode {
    if (typeof raw === "boolean") return raw ? { path, keywords: {} } : { path, keywords: { enum: [] }, isFalse: true };
    if (!isJsonObject(raw)) throw refuseSchema(path, `Expected a schema, not ${quote(raw)}.`);
    const known = nodes.get(raw);
    if (known) return known;
    if (nodes.size >= MAX_NODES) throw refuseSchema("schema", `It has more than ${MAX_NODES} parts.`);
    if (depth > MAX_DEPTH) throw refuseSchema(path, `It is more than ${MAX_DEPTH} schemas deep.`);

    const keywords = modernise(parseAt(keywordsSchema, withoutBlanks(raw), path), path);
    const node: SchemaNode = { path, keywords };
    nodes.set(raw, node);
    if (keywords.pattern !== undefined) checkPattern(keywords.pattern, `${path}.pattern`);
    for (const source of Object.keys(keywords.patternProperties ?? {}))
      checkPattern(source, `${path}.patternProperties`);

    const reference = keywords.$ref ?? keywords.$dynamicRef;
    if (reference !== undefined) {
      const found = targets.get(reference) ?? follow(root, reference, `${path}.$ref`);
      targets.set(reference, found);
      node.ref = read(found.target, found.path, depth + 1);
    }
    for (const name of SINGLE_KEYWORDS) {
      const child = keywords[name];
      if (child !== undefined) node[name] = read(child, `${path}.${name}`, depth + 1);
    }
    for (const name of LIST_KEYWORDS) {
      const list = keywords[name];
      if (list?.length) node[name] = list.map((child, at) => read(child, `${path}.${name}.${at}`, depth + 1));
    }
    for (const name of MAP_KEYWORDS) {
      const map = keywords[name];
      if (map) node[name] = readMap(map, `${path}.${name}`, depth + 1);
    }
    return node;
  }

  const node = read(root, "schema", 0);
  refuseEndlessReferences(nodes.values());
  return node;
}

export function isSecret({ keywords }: SchemaNode): boolean {
  return keywords.writeOnly === true || keywords.format === "password";
}

/** These schemas and all that they hold or refer to. */
export function descendantsOf(parts: SchemaNode[]): SchemaNode[] {
  const nodes = new Set(parts);
  for (const node of nodes) for (const child of childrenOf(node)) nodes.add(child);
  return [...nodes];
}

/** The schema `false`, or zod's spelling of it. */
export function allowsNothing({ keywords, isFalse }: SchemaNode): boolean {
  return isFalse ?? (isJsonObject(keywords.not) && Object.keys(keywords.not).length === 0);
}

function allowsOnlyNull(node: SchemaNode): boolean {
  return node.keywords.type?.every((type) => type === "null") ?? false;
}

/** The branches of `anyOf` or `oneOf`, less those that only make it nullable or optional. */
export function branchesOf({ anyOf, oneOf }: SchemaNode): SchemaNode[] {
  return (oneOf ?? anyOf ?? []).filter((branch) => !allowsOnlyNull(branch) && !allowsNothing(branch));
}

/** The schemas with all that they are made of: `$ref`, `allOf`, and the one real branch of a nullable. */
export function unwrap(parts: SchemaNode[]): SchemaNode[] {
  const nodes = new Set(parts);
  for (const node of nodes) {
    const branches = branchesOf(node);
    for (const inner of [node.ref, ...(node.allOf ?? []), branches.length === 1 ? branches[0] : undefined]) {
      if (inner) nodes.add(inner);
    }
  }
  return [...nodes];
}

/** The values that `const` and `enum` leave, if either is there. */
export function listedValues({ keywords }: SchemaNode): Json[] | undefined {
  const { const: only, enum: values } = keywords;
  return only === undefined ? values : (values ?? [only]).filter((value) => sameValue(value, only));
}

/** The schemas that an object's schema applies to one key. */
export function schemasForKey(node: SchemaNode, name: string): SchemaNode[] {
  const patterned = [...(node.patternProperties ?? [])].filter(([source]) => compilePattern(source).test(name));
  const named = [node.properties?.get(name), ...patterned.map(([, schema]) => schema)].filter(
    (one) => one !== undefined,
  );
  return named.length > 0 || !node.additionalProperties ? named : [node.additionalProperties];
}

export function requiredNames(nodes: SchemaNode[]): string[] {
  return nodes.flatMap(({ keywords }) => keywords.required ?? []);
}
