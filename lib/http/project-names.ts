// Inside, a project is known by its first name. Callers use its current one, and may use any that it has had. The places
// to translate are found in each declaration, so that no route can forget and nothing that an agent wrote is touched.
import type { z } from "zod";
import type { Declaration } from "@/lib/contract/endpoints/declaration";
import { isJsonObject } from "@/lib/contract/json";
import { type Actor, canSeeProject } from "@/lib/core/actor";
import type { Directory } from "@/lib/core/directory";

/** By key, where the names lie in a value. A list is looked into as each of its items. */
type Places = Map<string, Places | "one" | "list">;
type Translate = (name: string) => string;

/** A rule stays as it was written. The judge matches it against every name. */
const OF_A_RULE = ["match", "examples"];

/** Stands for every key of a record. */
const ANY_KEY = "*";

function addShape(places: Places, shape: z.core.$ZodShape = {}): Places {
  for (const [key, field] of Object.entries(shape)) {
    if (key === "project" || key === "projects") places.set(key, key === "project" ? "one" : "list");
    else if (!OF_A_RULE.includes(key)) {
      const known = places.get(key);
      const inner = addSchema(known instanceof Map ? known : new Map(), field);
      if (inner.size > 0) places.set(key, inner);
    }
  }
  return places;
}

function addSchema(places: Places, schema: z.core.$ZodType | undefined): Places {
  const def = (schema as z.core.$ZodTypes | undefined)?._zod.def;
  if (!def) return places;
  if (def.type === "object") return addShape(places, def.shape);
  if (def.type === "record") return addShape(places, { [ANY_KEY]: def.valueType });
  if (def.type === "array") return addSchema(places, def.element);
  if (def.type === "pipe") return addSchema(addSchema(places, def.in), def.out);
  if (def.type === "union") return def.options.reduce(addSchema, places);
  return "innerType" in def ? addSchema(places, def.innerType) : places;
}

/** It copies what it changes, since a reply may come from a cache. */
function translated(value: unknown, places: Places, translate: Translate): unknown {
  if (places.size === 0) return value;
  if (Array.isArray(value)) return value.map((item) => translated(item, places, translate));
  if (!isJsonObject(value)) return value;
  const copy: Record<string, unknown> = { ...value };
  for (const [key, field] of Object.entries(copy)) {
    const place = places.get(key) ?? places.get(ANY_KEY);
    if (place === "one" && typeof field === "string") copy[key] = translate(field);
    if (place === "list" && Array.isArray(field)) copy[key] = [...new Set(field.map(translate))];
    if (place instanceof Map) copy[key] = translated(field, place, translate);
  }
  return copy;
}

export class ProjectNames {
  private readonly given: Places;
  private readonly replied: Places;

  constructor({ path, query, body, response }: Declaration) {
    const params: Places = new Map(path.startsWith("/api/v1/projects/{name}") ? [["name", "one"]] : []);
    const parts = Object.entries({ params, query: addShape(new Map(), query), body: addSchema(new Map(), body) });
    this.given = new Map(parts.filter(([, places]) => places.size > 0));
    this.replied = "_zod" in response ? addSchema(new Map(), response) : new Map();
  }

  get areUsed(): boolean {
    return this.given.size + this.replied.size > 0;
  }

  /** The name of a project that the caller may not see stays as it is, or an echo would tell them its others. */
  toKeys<Given>(given: Given, directory: Directory, actor: Actor | null): Given {
    const maySee = (key: string): boolean =>
      actor?.kind === "person" ? canSeeProject(actor, key) : actor?.project === key;
    const toKey = (name: string): string => (maySee(directory.projectKey(name)) ? directory.projectKey(name) : name);
    return translated(given, this.given, toKey) as Given;
  }

  toNames(reply: unknown, directory: Directory, actor: Actor | null): unknown {
    const maySee = (key: string): boolean => actor?.kind !== "person" || canSeeProject(actor, key);
    return translated(reply, this.replied, (key) => (maySee(key) ? directory.projectName(key) : key));
  }
}
