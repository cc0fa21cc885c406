import type { Decider } from "@/lib/contract/decision";
import type { Effect } from "@/lib/contract/effects";
import type { RecordedFinding } from "@/lib/contract/events/judging";
import type { Confidence, Finding, Verdict } from "@/lib/contract/verdict";
import { EDITS, found } from "@/lib/core/actions/findings";
import { hasCode, shownFinding } from "@/lib/core/actions/parts";
import { calculateConfidence, confidenceLevel, shouldAsk } from "./confidence";
import { effectsOf, gravestFirst, isRoutine } from "@/lib/core/actions/effects";
import { describeRisk, UNWATCHED_SHELL } from "./describe-risk";
import { type Evidence, gatherEvidence } from "./evidence";
import { flatMap } from "@/lib/core/actions/flat-map";
import { dimensionsOf, riskOf } from "./risk";
import { ruleAsDecider } from "./in-force";
import { conceivableRestrictions, findRestrictions, restrictsPart } from "./rules";
import { signersFor } from "./signers";
import { applyWaivers, type Waivers } from "./waivers";
import type { Gate, JudgeInput, Never, RuleInForce, Ruling } from "./types";
import { describeNever, neversMatching, stopsPart } from "./scopes/nevers";
import type { Part } from "@/lib/core/actions/types";

const MAX_FINDINGS = 20;
const MOST_RULES_NAMED = 3;
const ROUTINE: Decider = { kind: "rule", id: "routine", name: "Routine work" };
const RISK_FLOORS: Partial<Record<Verdict["kind"], number>> = { DENY: 90, STOP: 90 };
const COULD_BE_DENIED =
  "Sayso could not read all of this, so it could be what a rule forbids. Try shorter, plainer steps. The rule says:";

type Row = Pick<Verdict, "kind" | "rule" | "organisation" | "message">;

/** Everything that the rows of the cascade look at. */
interface Facts {
  input: JudgeInput;
  evidence: Evidence;
  rules: RuleInForce[];
  nevers: Never[];
  waivers: Waivers;
  confidence: Confidence | null;
  isUnsure: boolean;
}

function weighConfidence({ request, context }: JudgeInput): Pick<Facts, "confidence" | "isUnsure"> {
  const { signals } = request;
  // What Sayso has recorded outranks what the agent remembers.
  const weighed =
    signals &&
    calculateConfidence({ ...signals, historicalSuccess: context.historicalSuccess ?? signals.historicalSuccess });
  const stated = weighed?.confidence ?? request.confidence;
  if (stated === undefined) return { confidence: null, isUnsure: false };
  const score = Math.round(stated);
  const options = {
    neverAsk: request.ask === "never",
    threshold: Math.max(context.policy.threshold, request.threshold ?? 0),
  };
  return {
    confidence: {
      score,
      level: confidenceLevel(score),
      display: shouldAsk(score, { ...options, alwaysAsk: request.ask === "always" }).displayMode,
      reasoning: weighed?.reasoning ?? [],
    },
    isUnsure: shouldAsk(score, options).shouldAsk,
  };
}

/** "Sayso can't check this" is noise beside a risk that the request names itself. */
function worthShowing(findings: RecordedFinding[]): RecordedFinding[] {
  const described = findings.filter((finding) => !hasCode(finding, "undescribed"));
  return gravestFirst(described.some(({ effect }) => !isRoutine(effect)) ? described : findings);
}

function sentences(...parts: (string | undefined)[]): string {
  return parts.filter(Boolean).join(" ");
}

function rowBy(
  { id, organisation }: Pick<RuleInForce, "id" | "organisation">,
  kind: Row["kind"],
  message: string,
): Row {
  return { kind, rule: id, ...(organisation && { organisation }), message };
}

/** Whichever row asks, a person should know that the project alone cannot change this. */
function creditOrganisation(rules: RuleInForce[]): string | undefined {
  const ids = rules.filter(({ organisation }) => organisation).map(({ id }) => `"${id}"`);
  if (ids.length === 0) return undefined;
  return `Your organisation's ${ids.length > 1 ? `rules ${ids.slice(0, MOST_RULES_NAMED).join(", ")} apply` : `rule ${ids[0]} applies`}.`;
}

/** The first row that puts a gate before the action, leaving open questions aside. */
function gateRow(facts: Facts): Row | null {
  const { evidence, rules, nevers, waivers, confidence, isUnsure } = facts;
  const { request, context } = facts.input;
  const outstanding = worthShowing(waivers.outstanding);
  const gravest = outstanding[0]?.effect;
  const opensShell = evidence.parts.some((part) => part.opensShell);
  const risk = sentences(
    describeRisk(outstanding.map(shownFinding)),
    opensShell ? UNWATCHED_SHELL : undefined,
    ...waivers.limits.slice(0, MOST_RULES_NAMED),
  );
  const stop = rules.find((rule) => rule.then === "stop");
  const ask = rules.find((rule) => rule.then === "ask");
  const confirm = (rule: string, message: string): Row => ({ kind: "CONFIRM", rule, message });

  if (nevers[0])
    return { kind: "STOP", rule: nevers[0].id, message: sentences(...nevers.map(describeNever), risk, stop?.message) };
  if (gravest === "irreversible")
    return { kind: "STOP", rule: "irreversible", message: sentences(risk, stop?.message) };
  if (stop) return rowBy(stop, "STOP", sentences(risk, stop.message ?? "Your team said never to do this."));
  // It could be the worst there is, and otherwise padding would turn a stop into one key.
  if (evidence.parts.some(({ unread }) => unread)) return { kind: "STOP", rule: "unread", message: risk };
  if (isUnsure && !evidence.onlyAsks) {
    return {
      kind: "ASK",
      rule: "low-confidence",
      message: sentences(risk, `The agent is only ${confidence?.score}% sure.`),
    };
  }
  if (ask) return rowBy(ask, "CONFIRM", sentences(risk, ask.message) || "Your team wants this checked first.");
  if (request.ask === "always" && !evidence.onlyAsks)
    return confirm("always-ask", risk || "The agent wants your go-ahead.");
  if (context.failedLastTime && waivers.isByRule) {
    return confirm(
      "failed-last-time",
      sentences(risk, "This usually goes through by itself, but it failed last time."),
    );
  }
  if (gravest) return confirm(gravest, risk);
  return request.requireExplicitYes ? confirm("always-ask", "The agent wants your go-ahead.") : null;
}

function denialBy(rule: RuleInForce, isDoubted: boolean): { row: Row; decidedBy: Decider[] } {
  const message = sentences(isDoubted ? COULD_BE_DENIED : undefined, rule.message ?? "Your team does not allow this.");
  return { row: rowBy(rule, "DENY", message), decidedBy: [ruleAsDecider(rule)] };
}

function partsRuledOn({ input: { reading }, rules, nevers }: Facts): number[] {
  const onCommands = rules.filter(({ match }) => match.command !== undefined);
  const isRuled = (part: Part): boolean =>
    onCommands.some((rule) => restrictsPart(rule, part, [])) || nevers.some((never) => stopsPart(never, part));
  return reading.parts.flatMap((part, at) => (isRuled(part) ? at : [])).slice(0, MAX_FINDINGS);
}

function gateFor(row: Row, facts: Facts, effects: Effect[]): Gate {
  const { evidence, rules, nevers, waivers } = facts;
  const { request, context } = facts.input;
  const ruled = partsRuledOn(facts);
  // Any other row would raise this gate again, whatever was remembered.
  const isForItsRisk = effects.some((effect) => effect === row.rule) && rules.length === 0;
  const isWeighty = effects.includes("production") || effects.includes("destructive");
  const requireExplicitYes =
    row.kind === "STOP" ||
    request.requireExplicitYes === true ||
    evidence.parts.some(({ opensShell }) => opensShell) ||
    (context.policy.stakes === "important" && isWeighty);
  return {
    message: row.message,
    requireExplicitYes,
    ...signersFor(rules, context),
    scopeKeys: isForItsRisk && !requireExplicitYes ? waivers.scopeKeys : [],
    ...(nevers.length > 0 && { stoppedBy: nevers.map(({ id }) => id) }),
    ...(ruled.length > 0 && { ruled }),
  };
}

function automaticRow({ evidence, waivers }: Facts, [gravest]: RecordedFinding[]): Row {
  const [waiver] = waivers.by;
  if (evidence.onlyAsks) return { kind: "EXEC_AUTO", rule: "only-questions", message: "There is nothing to confirm." };
  const message = gravest ? shownFinding(gravest).sentence : "Changes nothing.";
  return rowBy(waiver ?? ROUTINE, "EXEC_AUTO", message);
}

/** Each sentence once, under its gravest effect. A declared effect says nothing new beside a specific finding. */
function distinct(findings: RecordedFinding[]): Finding[] {
  const isGeneric = (finding: RecordedFinding): boolean => hasCode(finding, "reads", "declared", "mask-hides-effect");
  const specific = new Set(findings.filter((finding) => !isGeneric(finding)).map(({ effect }) => effect));
  const byText = new Map<string, Finding>();
  for (const finding of findings) {
    if (isGeneric(finding) && specific.has(finding.effect)) continue;
    const shown = shownFinding(finding);
    const text = shown.excerpt === undefined ? shown.sentence : `${shown.sentence} ${shown.excerpt}`;
    if (!byText.has(text)) byText.set(text, shown);
  }
  return [...byText.values()];
}

function runCascade(input: JudgeInput): Ruling {
  const evidence = gatherEvidence(input);
  const { rules, doubted } = findRestrictions(input, evidence);
  const { confidence, isUnsure } = weighConfidence(input);
  const nevers = neversMatching(input.context.nevers, input);
  const waivers = applyWaivers(input, evidence, rules.length + nevers.length > 0);
  const facts: Facts = { input, evidence, rules, nevers, waivers, confidence, isUnsure };
  const ofParts = flatMap(evidence.parts, (part) => part.findings);
  const standing =
    waivers.inWorkspace.size === 0 ? ofParts : [...ofParts.filter((one) => !waivers.inWorkspace.has(one)), ...EDITS];
  const findings = worthShowing([...standing, ...evidence.added]);
  const effects = effectsOf(findings);
  const certainty = Math.min(input.openQuestion === null ? 100 : 50, confidence?.score ?? 100) / 100;
  const verdict = ({ kind, rule, organisation, message }: Row): Verdict => ({
    kind,
    rule,
    ...(organisation && { organisation }),
    message,
    effects,
    findings: distinct(findings).slice(0, MAX_FINDINGS),
    risk: riskOf(effects, RISK_FLOORS[kind] ?? 0),
    dimensions: dimensionsOf(effects, certainty),
    confidence,
  });

  const deny = rules.find((rule) => rule.then === "deny");
  if (deny) {
    const { row, decidedBy } = denialBy(deny, doubted.includes(deny));
    return { verdict: verdict(row), gate: null, decidedBy };
  }

  const gated = gateRow(facts);
  const question: Row | null =
    input.openQuestion === null ? null : { kind: "ASK", rule: "open-question", message: input.openQuestion };
  if (gated) {
    gated.message = sentences(gated.message, creditOrganisation(rules));
    const row = gated.kind === "STOP" || input.isOpenForText ? gated : (question ?? gated);
    return { verdict: verdict(row), gate: gateFor(gated, facts, effects), decidedBy: [] };
  }
  const unaided = evidence.onlyAsks ? [] : [ROUTINE];
  return {
    verdict: verdict(question ?? automaticRow(facts, findings)),
    gate: null,
    decidedBy: facts.waivers.by.length > 0 ? facts.waivers.by : unaided,
  };
}

/** Nothing is known of the request, so it gets the strictest treatment that any rule could have given it. */
function rulingAfterFailure(input: JudgeInput): Ruling {
  const findings = found("judge-failed").map(shownFinding);
  const message = describeRisk(findings);
  const effects = effectsOf(findings);
  const rules = conceivableRestrictions(input);
  const deny = rules.find((rule) => rule.then === "deny");
  const { row, decidedBy } = deny
    ? denialBy(deny, true)
    : { row: { kind: "STOP", rule: "judge-failed", message } satisfies Row, decidedBy: [] };
  return {
    verdict: {
      ...row,
      effects,
      findings,
      risk: riskOf(effects, RISK_FLOORS[row.kind] ?? 0),
      dimensions: dimensionsOf(effects, 0),
      confidence: null,
    },
    gate: deny ? null : { message, requireExplicitYes: true, ...signersFor(rules, input.context), scopeKeys: [] },
    decidedBy,
  };
}

/** Whether to ask, and in what words. The first matching row wins. It never throws. */
export function judge(input: JudgeInput): Ruling {
  try {
    return runCascade(input);
  } catch {
    return rulingAfterFailure(input);
  }
}
