import type { z } from "zod";
import { Refusal } from "./refusal";

const MAX_ERRORS = 20;

type FieldError = { path: string; message: string };

function flatten(issue: z.core.$ZodIssue, parent: PropertyKey[], root: string): FieldError[] {
  const path = [...parent, ...issue.path];
  if (issue.code === "invalid_union") {
    // The branch that the value has the type of knows what is wrong with it.
    const branch = issue.errors.find((issues) =>
      issues.some(({ code, path }) => code !== "invalid_type" || path.length > 0),
    );
    if (branch) return branch.flatMap((inner) => flatten(inner, path, root));
  }
  if (issue.code === "unrecognized_keys") path.push(...issue.keys.slice(0, 1));
  return [{ path: path.join(".").slice(0, 200) || root, message: issue.message }];
}

/** Parses input, or refuses it with the field and the cause. `root` names the whole in a message. */
export function validate<T>(schema: z.ZodType<T>, input: unknown, root = "body"): T {
  const parsed = schema.safeParse(input);
  if (parsed.success) return parsed.data;
  // A list that is too long is the cause to name, ahead of what is wrong with its items.
  const issues = parsed.error.issues.toSorted((a, b) => Number(b.code === "too_big") - Number(a.code === "too_big"));
  const errors = issues.slice(0, MAX_ERRORS).flatMap((issue) => flatten(issue, [], root));
  const detail = errors.slice(0, 3).map(({ path, message }) => `${path}: ${message}`);
  const suggestions = errors.flatMap(({ message }) => /Did you mean "(.+)"\?$/.exec(message)?.[1] ?? []);
  const allowed = issues.find((issue) => issue.code === "invalid_value")?.values.map(String);
  throw new Refusal("invalid_request", detail.join("; "), {
    errors,
    suggestions: suggestions.length > 0 ? suggestions : undefined,
    availableOptions: allowed,
  });
}
