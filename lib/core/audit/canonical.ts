/**
 * The RFC 8785 form of JSON data, in which `undefined` counts as absent. Every event is hashed through here, and the
 * `canonicalize` package, which the tests hold this against, takes over twice as long.
 */
export function canonicalJson(value: unknown): string {
  if (typeof value !== "object" || value === null) return scalar(value);
  let text = "";
  if (Array.isArray(value)) {
    for (const item of value) text += `${text && ","}${canonicalJson(item ?? null)}`;
    return `[${text}]`;
  }
  for (const key of Object.keys(value).sort()) {
    const item = (value as Record<string, unknown>)[key];
    if (item !== undefined) text += `${text && ","}${scalar(key)}:${canonicalJson(item)}`;
  }
  return `{${text}}`;
}

const NEEDS_NO_ESCAPE = /^[ !#-[\]-~]*$/;

function scalar(value: unknown): string {
  if (typeof value === "string") {
    if (NEEDS_NO_ESCAPE.test(value)) return `"${value}"`;
    if (!value.isWellFormed()) throw new Error("A lone surrogate has no canonical form");
  }
  if (typeof value === "number" && !Number.isFinite(value)) throw new Error(`${value} has no canonical form`);
  return JSON.stringify(value);
}
