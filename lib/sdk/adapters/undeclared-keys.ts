// A validator drops the keys that it does not know. A card or a rule that saw `dry_run: true` would then approve a real run.
import { SaysoError } from "@/lib/sdk/errors";
import { isObject } from "@/lib/sdk/is-object";

export class UndeclaredKeyError extends SaysoError {
  constructor(path: string[]) {
    super("invalid_value", `The tool takes no "${path.join(".")}", so it was not run.`);
  }
}

function follow(reference: string, root: unknown): unknown {
  const steps = reference.split("/").slice(1);
  return steps.reduce((schema, step) => Object(schema)[step.replaceAll("~1", "/").replaceAll("~0", "~")], root);
}

/** The path to the first key that the schema does not name. */
function findUndeclared(value: unknown, schema: unknown, root: unknown): string[] | undefined {
  if (typeof value !== "object" || value === null || !isObject(schema)) return undefined;
  if (typeof schema.$ref === "string") return findUndeclared(value, follow(schema.$ref, root), root);

  const branches = schema.anyOf ?? schema.oneOf;
  if (Array.isArray(branches)) {
    const found = branches.filter((branch) => mayTake(branch, value)).map((one) => findUndeclared(value, one, root));
    return found.every(Boolean) ? found[0] : undefined;
  }

  const { properties, additionalProperties, patternProperties, prefixItems, items } = schema;
  const isClosed = isObject(properties) && !additionalProperties && !patternProperties;
  for (const [key, item] of Object.entries(value)) {
    const named = Object(Array.isArray(value) ? prefixItems : properties);
    const isNamed = Object.hasOwn(named, key);
    if (!isNamed && isClosed) return [key];
    const rest = Array.isArray(value) ? items : additionalProperties;
    const path = findUndeclared(item, isNamed ? named[key] : rest, root);
    if (path) return [key, ...path];
  }
  return undefined;
}

/** A union's branch is ruled out by its type, or by a tag that differs. */
function mayTake(branch: unknown, value: object): boolean {
  const kind = Array.isArray(value) ? "array" : "object";
  const { type = kind, properties = {} } = Object(branch);
  const differs = ([key, field]: [string, unknown]): boolean =>
    isObject(field) && "const" in field && key in value && field.const !== Object(value)[key];
  return [type].flat().includes(kind) && !Object.entries(properties).some(differs);
}

/** `schema` is the JSON Schema of a validator. A tool that has none gets every key, and is not checked. */
export function requireDeclared(input: unknown, schema: unknown): void {
  const path = findUndeclared(input, schema, schema);
  if (path) throw new UndeclaredKeyError(path);
}
