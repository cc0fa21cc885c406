// A policy as a file: reading one with all its checks, and writing one.
import { z } from "zod";
import { nameSchema, requestObject } from "@/lib/contract/fields";
import { LIMITS } from "@/lib/contract/limits";
import { policySchema, type Rule, rulesSchema } from "@/lib/contract/policy";
import { refuseTokens } from "@/lib/core/decision/secret-values";
import { checkExamples } from "@/lib/core/policy/examples";
import { Refusal } from "@/lib/core/refusal";
import { parseJson, setInJson } from "./json";
import { faultAt, FaultyFile, type Source, validateParsed } from "./source";
import { formatYaml, parseYaml, setInYaml } from "./yaml";

const DEEPEST = 64;

const policyFileSchema = requestObject({
  project: nameSchema.optional(),
  version: z.int().min(0).optional(),
  ...policySchema.omit({ rules: true }).partial().shape,
  rules: z.custom((rules) => rules !== undefined, "List every rule, or write [] for none").pipe(rulesSchema),
  // As in a reply of the API that was saved as it came.
  warnings: z.unknown().optional(),
});

export type PolicyFile = Omit<z.infer<typeof policyFileSchema>, "warnings">;

/** By its text, since `pull > policy.json` writes YAML. */
function isJson({ file, text }: Source): boolean {
  return !/\.ya?ml$/i.test(file) && /^[{[/]/.test(text.trimStart());
}

/** Aliases can make a small file stand for a vast value. */
function refuseVast(source: Source, root: unknown): void {
  let [values, characters] = [0, 0];
  const count = (value: unknown, depth: number): void => {
    if (depth > DEEPEST) throw faultAt(source, 0, "The file is nested too deeply");
    if (typeof value === "string") characters += value.length;
    if (++values > LIMITS.bodyValues || characters > LIMITS.bodyBytes)
      throw faultAt(source, 0, "The file holds more than a policy can");
    if (typeof value === "object" && value !== null) for (const inner of Object.values(value)) count(inner, depth + 1);
  };
  count(root, 0);
}

/** The server would refuse to store it. */
export function holdsToken(rule: Rule): boolean {
  try {
    refuseTokens({ rules: [rule] });
    return false;
  } catch (error) {
    if (error instanceof Refusal) return true;
    throw error;
  }
}

/** Throws a `FaultyFile` for whatever the server would refuse, failed examples included. */
export function parsePolicyFile(source: Source): PolicyFile {
  const parsed = isJson(source) ? parseJson(source) : parseYaml(source);
  refuseVast(source, parsed.value);
  const { warnings: _warnings, ...policy } = validateParsed(policyFileSchema, source, parsed);
  const tokens = policy.rules.flatMap((rule, at) =>
    holdsToken(rule)
      ? { path: `rules.${at}`, message: `The rule ${rule.id} holds a secret. Write * in its place` }
      : [],
  );
  const faults = tokens.length > 0 ? tokens : checkExamples(policy.rules);
  if (faults.length === 0) return policy;
  throw new FaultyFile(
    source,
    faults.map(({ path, message }) => ({ line: parsed.lineOf(path), cause: message })),
  );
}

/** JSON if the file's name says so. Only YAML takes the comments, which are by rule id. */
export function formatPolicyFile(policy: PolicyFile, file = "", comments?: Map<string, string>): string {
  const { project, version, stakes, threshold, trustedServers, rules } = policy;
  const ordered = { project, version, stakes, threshold, trustedServers, rules };
  const text = /\.jsonc?$/i.test(file) ? `${JSON.stringify(ordered, null, 2)}\n` : formatYaml(ordered, comments);
  // Unescaped, it would be taken for a sign of the wrong encoding.
  return text.replaceAll("\ufffd", "\\ufffd");
}

/** The file's text with these keys set, and its comments and line ends as they were. */
export function withKeys(source: Source, keys: Pick<PolicyFile, "project" | "version">): string {
  const set = isJson(source) ? setInJson : setInYaml;
  return Object.entries(keys)
    .reduce((text, [key, value]) => (value === undefined ? text : set({ ...source, text }, key, value)), source.text)
    .replaceAll("\n", source.lineEnd);
}
