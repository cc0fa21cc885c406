import type { Decider } from "@/lib/contract/decision";
import type { Effect } from "@/lib/contract/effects";
import type { RecordedFinding } from "@/lib/contract/events/judging";
import { NEVER_WAIVED, type Condition, type Rule } from "@/lib/contract/policy";
import { countReadings, evaluateCondition, type Truth } from "./conditions";
import { hasEffect, isRoutine } from "@/lib/core/actions/effects";
import { type Evidence, modelSaysMore, skillDescribesAction } from "./evidence";
import { couldBeCommand, matchesCommand, matchesGlob } from "@/lib/core/actions/glob";
import { grantFor, keysFor } from "./scopes/coverage";
import { kindOf } from "@/lib/core/actions/scoping/keys";
import type { Part } from "@/lib/core/actions/types";
import type { Grant, JudgeInput } from "./types";

function matchesName(glob: string | undefined, ...names: (string | undefined)[]): boolean {
  if (glob === undefined) return true;
  return names.some((name) => name !== undefined && matchesGlob(glob.toLowerCase(), name.toLowerCase()));
}

const PARAMETERS = "parameters.";
const INPUT = "input.";

/** A parameter that is still to be asked cannot deny yet. The answer is judged afresh. */
function awaitsAnAnswer({ path }: Condition, { awaited, request }: JudgeInput): boolean {
  const root = request.completeInput && path.startsWith(INPUT) ? INPUT : PARAMETERS;
  return awaited.some((id) => `${path}.`.startsWith(`${root}${id}.`) || `${root}${id}`.startsWith(`${path}.`));
}

/**
 * Where the action has arguments, they are what will run, so a condition on a parameter is tried on the argument of that
 * name too. A parameter beside the action can meet a restriction, and proves nothing for a waiver.
 */
function truthsOf(condition: Condition, { request, parameters }: JudgeInput, restricts: boolean): Truth[] {
  const input = request.action?.input ?? {};
  const truth = evaluateCondition(condition, { input, parameters });
  if (!condition.path.startsWith(PARAMETERS) || Object.keys(input).length === 0) return [truth];
  const isArgument = countReadings(input, condition.path.slice(PARAMETERS.length)) > 0;
  return isArgument || !restricts ? [truth, evaluateCondition(condition, { parameters: input })] : [truth];
}

/** Doubt counts for a restrictive rule and against an `allow` rule. */
function matchesAsGiven(rule: Rule, input: JudgeInput): boolean {
  const { request, reading, context } = input;
  const restricts = rule.then !== "allow";
  // Any server can call its tool `refund`, so an `allow` rule must spell the name out.
  const alias =
    restricts || reading.plainTool === "shell" || reading.plainTool === "sql" ? reading.plainTool : undefined;
  const holds = (condition: Condition): boolean => {
    if (rule.then === "deny" && awaitsAnAnswer(condition, input)) return false;
    const truths = truthsOf(condition, input, restricts);
    return restricts ? truths.some((truth) => truth !== false) : truths.every((truth) => truth === true);
  };
  return (
    matchesName(rule.match.agent, context.agent.name) &&
    matchesName(rule.match.tool, request.action?.tool, alias) &&
    matchesName(rule.match.skill, request.skill) &&
    (rule.where ?? []).every(holds)
  );
}

/** The skill and values that a model sets beside its title or action can meet a restriction, and escape none. */
function matchesRequest(rule: Rule, input: JudgeInput): boolean {
  const matches = matchesAsGiven(rule, input);
  if (!modelSaysMore(input)) return matches;
  const bare = { ...input, request: { ...input.request, skill: undefined }, parameters: {}, awaited: [] };
  return rule.then === "allow" ? matches && matchesAsGiven(rule, bare) : matches || matchesAsGiven(rule, bare);
}

export function restrictsPart({ match: { command, effect } }: Rule, part: Part, added: RecordedFinding[]): boolean {
  if (effect !== undefined && !hasEffect(part.findings, effect) && !hasEffect(added, effect)) return false;
  if (command === undefined) return true;
  const spellings = part.command === undefined ? [] : [part.command, ...(part.spellings ?? [])];
  return spellings.some((spelling) => couldBeCommand(command, spelling));
}

export interface Restrictions {
  /** The `deny`, `stop` and `ask` rules that apply: first those that match what was read, each in the policy's order. */
  rules: Rule[];
  /** Those of them that apply only because something unread could be any command, with any effect. */
  doubted: Rule[];
}

export function findRestrictions(input: JudgeInput, { parts, added, implied }: Evidence): Restrictions {
  const ofTheWhole = [...added, ...implied];
  const possible = input.context.policy.rules.filter((rule) => rule.then !== "allow" && matchesRequest(rule, input));
  const matched = possible.filter((rule) => parts.some((part) => restrictsPart(rule, part, ofTheWhole)));
  const doubted = parts.some(({ unread }) => unread) ? possible.filter((rule) => !matched.includes(rule)) : [];
  return { rules: [...matched, ...doubted], doubted };
}

/** For when judging has failed: every restrictive rule but those that are surely about something else. */
export function conceivableRestrictions(input: JudgeInput): Rule[] {
  return input.context.policy.rules.filter((rule) => {
    try {
      return rule.then !== "allow" && matchesRequest(rule, input);
    } catch {
      return true;
    }
  });
}

function isSpent({ id, maxPerDay = Infinity }: Rule, { context: { ruleUses } }: JudgeInput): boolean {
  return Object.hasOwn(ruleUses, id) && (ruleUses[id] ?? 0) >= maxPerDay;
}

/** The rules that have reached their daily limit, but for those that are surely about something else. */
export function spentRules(input: JudgeInput): Rule[] {
  const isRun = (glob: string): boolean =>
    input.reading.parts.some(({ command }) => command !== undefined && matchesCommand(glob, command));
  return input.context.policy.rules.filter((rule) => {
    if (!isSpent(rule, input)) return false;
    try {
      return matchesRequest(rule, input) && (rule.match.command === undefined || isRun(rule.match.command));
    } catch {
      return true;
    }
  });
}

function allowsRequest(rule: Rule, input: JudgeInput): boolean {
  if (rule.then !== "allow" || !matchesRequest(rule, input)) return false;
  const { skill, tool, command } = rule.match;
  return skill === undefined || tool !== undefined || command !== undefined || skillDescribesAction(input);
}

function usableAllowRules(input: JudgeInput): Rule[] {
  return input.context.policy.rules.filter((rule) => allowsRequest(rule, input) && !isSpent(rule, input));
}

function allowsPart({ match: { command, effect } }: Rule, part: Part, believed: Effect[]): boolean {
  if (part.unread) return false;
  // An effect that an untrusted agent merely declared must not earn it a waiver.
  if (effect !== undefined && !hasEffect(part.findings, effect) && !believed.includes(effect)) return false;
  return command === undefined || (part.command !== undefined && matchesCommand(command, part.command));
}

/** A restriction matches by any one command of a line. An `allow` rule must leave none over but routine work. */
export function matchesWhole(rule: Rule, input: JudgeInput, evidence: Evidence): boolean {
  if (rule.then !== "allow") return findRestrictions(input, evidence).rules.includes(rule);
  const others = evidence.parts.filter((part) => !allowsPart(rule, part, evidence.believed));
  return (
    allowsRequest(rule, input) &&
    others.length < evidence.parts.length &&
    others.every(({ findings }) => findings.every(({ effect }) => isRoutine(effect)))
  );
}

function waives(rule: Rule, effect: Effect): boolean {
  return effect === "unknown" || (!NEVER_WAIVED.includes(effect) && (rule.waives ?? []).includes(effect));
}

/** More would not be read before they were agreed to. */
const MOST_SCOPE_KEYS = 5;
const LONGEST_OFFER = 600;
const THROWAWAY_STAKES: Decider = { kind: "rule", id: "throwaway-stakes", name: "Throwaway project" };

export interface Waivers {
  /** The risks that nobody has confirmed in advance. */
  outstanding: RecordedFinding[];
  /** The rules, scopes and settings that covered the others. */
  by: Decider[];
  /** Some risk was covered by other than a scope. */
  isByRule: boolean;
  /** The findings that are none, since a scope has made their folder part of the workspace. */
  inWorkspace: Set<RecordedFinding>;
  /** The keys of the scopes that would cover all that is outstanding. Empty if none would. */
  scopeKeys: string[];
}

function asDecider({ id, by, scope = "project" }: Grant): Decider {
  return { kind: "rule", id, name: `${by}'s yes for ${scope === "mine" ? "their agents" : `this ${scope}`}` };
}

/**
 * Takes away each risk that a person confirmed in advance. Every part is covered on its own. A scope has no say where
 * the request `isRestricted` by a rule or a never, or where a rule's daily limit is spent.
 */
export function applyWaivers(input: JudgeInput, { parts, added, believed }: Evidence, isRestricted: boolean): Waivers {
  const { policy, grants } = input.context;
  const allowRules = usableAllowRules(input);
  const outstanding: RecordedFinding[] = [];
  const by = new Map<string, Decider>();
  const keys = new Set<string | undefined>();
  const inWorkspace = new Set<RecordedFinding>();
  let isByRule = false;
  let takesScopes: boolean | undefined;

  function cover(findings: RecordedFinding[], rules: Rule[], part?: Part): void {
    for (const finding of findings) {
      const { effect } = finding;
      if (isRoutine(effect)) continue;
      const rule = rules.find((candidate) => waives(candidate, effect));
      const isThrowaway = effect === "production" && policy.stakes === "throwaway";
      if (rule || isThrowaway) {
        const decider: Decider = rule ? { kind: "rule", id: rule.id, name: rule.id } : THROWAWAY_STAKES;
        by.set(decider.id, decider);
        isByRule = true;
        continue;
      }
      takesScopes ??= !isRestricted && spentRules(input).length === 0;
      const scoped = takesScopes ? part : undefined;
      const grant = scoped && grantFor(grants, input, scoped, finding);
      if (grant) {
        by.set(grant.id, asDecider(grant));
        if (kindOf(grant.key) === "folder") inWorkspace.add(finding);
      } else {
        outstanding.push(finding);
        keys.add(scoped && keysFor(input, scoped, finding).find((key) => kindOf(key) !== "presumed"));
      }
    }
  }

  const matched = new Set<Rule>();
  for (const part of parts) {
    const rules = allowRules.filter((rule) => allowsPart(rule, part, believed));
    for (const rule of rules) matched.add(rule);
    cover(part.findings, rules, part);
  }
  cover(added, [...matched]);

  const isOnOffer = !keys.has(undefined) && keys.size <= MOST_SCOPE_KEYS && [...keys].join("").length <= LONGEST_OFFER;
  const scopeKeys = isOnOffer ? [...keys].filter((key) => key !== undefined) : [];
  return { outstanding, by: [...by.values()], isByRule, inWorkspace, scopeKeys };
}
