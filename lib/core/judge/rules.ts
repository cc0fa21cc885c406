import type { Decider } from "@/lib/contract/decision";
import type { Effect } from "@/lib/contract/effects";
import { NEVER_WAIVED, type Condition, type Rule } from "@/lib/contract/policy";
import type { Finding } from "@/lib/contract/verdict";
import { countReadings, evaluateCondition, valueAt } from "./conditions";
import { hasEffect, isRoutine } from "./effects";
import { type Evidence, skillDescribesAction } from "./evidence";
import { matchesCommand, matchesGlob } from "./glob";
import type { JudgeInput, Part } from "./types";

function matchesName(glob: string | undefined, ...names: (string | undefined)[]): boolean {
  if (glob === undefined) return true;
  return names.some((name) => name !== undefined && matchesGlob(glob.toLowerCase(), name.toLowerCase()));
}

/** Where the action has arguments, they are what will run: a parameter beside them proves nothing about it. */
function isBesideTheAction({ path }: Condition, { request }: JudgeInput): boolean {
  const input = request.action?.input ?? {};
  if (!path.startsWith("parameters.") || Object.keys(input).length === 0) return false;
  return valueAt(input, path.slice("parameters.".length)) === undefined;
}

/** The parameter has one of the values, and the tool may take the other. */
function isTwiceInTheAction({ path }: Condition, { request }: JudgeInput): boolean {
  return (
    path.startsWith("parameters.") && countReadings(request.action?.input ?? {}, path.slice("parameters.".length)) > 1
  );
}

/** A parameter that is still to be asked cannot deny yet. The answer is judged afresh. */
function awaitsAnAnswer({ path }: Condition, { openQuestion, parameters }: JudgeInput): boolean {
  return openQuestion !== null && path.startsWith("parameters.") && valueAt({ parameters }, path) === undefined;
}

/** Doubt counts for a restrictive rule and against an `allow` rule. */
function matchesRequest(rule: Rule, input: JudgeInput): boolean {
  const { request, reading, context, parameters } = input;
  const restricts = rule.then !== "allow";
  // Any server can call its tool `refund`, so an `allow` rule must spell the name out.
  const alias =
    restricts || reading.plainTool === "shell" || reading.plainTool === "sql" ? reading.plainTool : undefined;
  const subject = { input: request.action?.input ?? {}, parameters };
  const holds = (condition: Condition): boolean => {
    if (rule.then === "allow" && isBesideTheAction(condition, input)) return false;
    if (rule.then === "deny" && awaitsAnAnswer(condition, input)) return false;
    if (isTwiceInTheAction(condition, input)) return restricts;
    return evaluateCondition(condition, subject) ?? restricts;
  };
  return (
    matchesName(rule.match.agent, context.agent.name) &&
    matchesName(rule.match.tool, request.action?.tool, alias) &&
    matchesName(rule.match.skill, request.skill) &&
    (rule.where ?? []).every(holds)
  );
}

function restrictsPart({ match: { command, effect } }: Rule, part: Part, added: Finding[]): boolean {
  if (effect !== undefined && !hasEffect(part.findings, effect) && !hasEffect(added, effect)) return false;
  if (command === undefined) return true;
  const spellings = part.command === undefined ? [] : [part.command, ...(part.spellings ?? [])];
  return spellings.some((spelling) => matchesCommand(command.toLowerCase(), spelling.toLowerCase()));
}

/** The `deny`, `stop` and `ask` rules that match any part, in the policy's order. */
export function restrictiveRules(input: JudgeInput, { parts, added }: Evidence): Rule[] {
  return input.context.policy.rules.filter(
    (rule) =>
      rule.then !== "allow" && matchesRequest(rule, input) && parts.some((part) => restrictsPart(rule, part, added)),
  );
}

function usableAllowRules(input: JudgeInput): Rule[] {
  const { policy, ruleUses } = input.context;
  return policy.rules.filter((rule) => {
    if (rule.then !== "allow" || !matchesRequest(rule, input)) return false;
    const { skill, tool, command } = rule.match;
    if (skill !== undefined && tool === undefined && command === undefined && !skillDescribesAction(input))
      return false;
    const uses = Object.hasOwn(ruleUses, rule.id) ? (ruleUses[rule.id] ?? 0) : 0;
    return uses < (rule.maxPerDay ?? Infinity);
  });
}

function allowsPart({ match: { command, effect } }: Rule, part: Part, believed: Effect[]): boolean {
  if (part.unread) return false;
  // An effect that an untrusted agent merely declared must not earn it a waiver.
  if (effect !== undefined && !hasEffect(part.findings, effect) && !believed.includes(effect)) return false;
  return command === undefined || (part.command !== undefined && matchesCommand(command, part.command));
}

function waives(rule: Rule, effect: Effect): boolean {
  return effect === "unknown" || (!NEVER_WAIVED.includes(effect) && (rule.waives ?? []).includes(effect));
}

const THROWAWAY_STAKES: Decider = { kind: "rule", id: "throwaway-stakes", name: "Throwaway project" };

export interface Waivers {
  /** The risks that nobody has confirmed in advance. */
  outstanding: Finding[];
  /** The rules, grants and settings that covered the others. */
  by: Decider[];
  /** The grant keys that would cover all that is outstanding. Empty if none would. */
  rememberable: string[];
}

/** Takes away each risk that a person confirmed in advance. Every part is covered on its own. */
export function applyWaivers(input: JudgeInput, { parts, added, believed }: Evidence): Waivers {
  const { policy, grants } = input.context;
  const allowRules = usableAllowRules(input);
  const outstanding: Finding[] = [];
  const by = new Map<string, Decider>();
  const keys = new Set<string | undefined>();

  function cover(findings: Finding[], rules: Rule[], grantKey?: string): void {
    for (const finding of findings) {
      const { effect } = finding;
      if (isRoutine(effect)) continue;
      const rule = rules.find((candidate) => waives(candidate, effect));
      const grant = effect === "unknown" ? grants.find(({ key }) => key === grantKey) : undefined;
      if (rule) by.set(rule.id, { kind: "rule", id: rule.id, name: rule.id });
      else if (grant) by.set(grant.id, { kind: "rule", id: grant.id, name: `Don't ask again (${grant.by})` });
      else if (effect === "production" && policy.stakes === "throwaway") by.set(THROWAWAY_STAKES.id, THROWAWAY_STAKES);
      else {
        outstanding.push(finding);
        keys.add(effect === "unknown" ? grantKey : undefined);
      }
    }
  }

  const matched = new Set<Rule>();
  for (const part of parts) {
    const rules = allowRules.filter((rule) => allowsPart(rule, part, believed));
    for (const rule of rules) matched.add(rule);
    cover(part.findings, rules, part.grantKey);
  }
  cover(added, [...matched]);

  const rememberable = keys.has(undefined) ? [] : [...keys].filter((key) => key !== undefined);
  return { outstanding, by: [...by.values()], rememberable };
}
