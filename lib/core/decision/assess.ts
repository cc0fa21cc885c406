import { type RecordedJudgeContext, recordJudgeContext, wholeQuestionContext } from "./consulted";
import type { GateStage, Mode, Stage } from "@/lib/contract/decision";
import type { Effect } from "@/lib/contract/effects";
import type { Question } from "@/lib/contract/question";
import { judge } from "@/lib/core/policy";
import { isRoutine } from "@/lib/core/actions/effects";
import { readTitle } from "@/lib/core/actions/read-title";
import type { Gate, JudgeContext, JudgeInput, Ruling } from "@/lib/core/policy/types";
import { planQuestions, renderMenu } from "@/lib/core/questions";
import { askToReuse } from "@/lib/core/questions/reuse";
import type { Plan } from "@/lib/core/questions/types";
import { wasEditedByHand } from "./completion";
import type { Denial } from "./events";
import type { Assessment, DecisionState } from "./state";
import { underSteering } from "./steering";
import { isLasting } from "@/lib/core/policy/scopes/coverage";

/** All that an assessment depends on, besides the judge's context. */
export type Subject = Pick<
  DecisionState,
  "request" | "reading" | "questionContext" | "threshold" | "answered" | "edited" | "createdAt"
>;

export const DENIALS_BEFORE_SILENCE = 2;
const YES_OR_NO = [
  { number: 1, label: "Yes", value: true },
  { number: 2, label: "No", value: false },
];

export function planFor(subject: Subject, gathered: Pick<JudgeContext, "skillDefinition">): Plan {
  const { request, reading, threshold, answered } = subject;
  const questionContext = wholeQuestionContext(subject.questionContext, gathered);
  const found = reading.parts.flatMap(({ findings }) => findings.map(({ effect }) => effect));
  const declared = [...(request.effects ?? []), ...(questionContext.skill?.definition.effects ?? [])];
  const effects = [...found, ...declared, ...(request.cost ? ["money" as const] : [])];
  const titled = readTitle(request.title ?? "").map(({ effect }) => effect);
  return planQuestions({
    request,
    context: questionContext,
    threshold,
    askedAt: subject.createdAt,
    answers: answered.map(({ answers }) => answers),
    effects: effects.length === 0 ? ["unknown"] : [...new Set([...effects, ...titled])],
  });
}

export function judgeInputFor(subject: Subject, context: JudgeContext, plan = planFor(subject, context)): JudgeInput {
  const { skill } = wholeQuestionContext(subject.questionContext, context);
  // A trusted agent is believed for its own words, not for those of an untrusted one whose skill it uses.
  const believable = (effects: Effect[]): Effect[] =>
    skill?.byUntrusted ? effects.filter((effect) => !isRoutine(effect)) : effects;
  return {
    // An edit by hand or a changed value is always shown again, however routine it turns out to be.
    request: wasEditedByHand(subject) || plan.wasChanged ? { ...subject.request, ask: "always" } : subject.request,
    reading: subject.reading,
    context,
    skill: skill && { effects: believable(skill.definition.effects ?? []), byAdmin: skill.byAdmin },
    chosenEffects: believable(plan.effects),
    admitted: plan.admitted,
    proposed: plan.proposed,
    parameters: plan.parameters,
    hasOtherValues: plan.hasOtherValues,
    awaited: plan.awaited,
    openQuestion: plan.questions[0]?.title ?? plan.gateQuestion?.title ?? null,
    gateQuestion: plan.gateQuestion?.title ?? null,
    isOpenForText: plan.isOpenForText && !plan.gateQuestion,
  };
}

function approvalsOf(gate: Gate | null): GateStage["approvals"] {
  const { approvalsNeeded = 1, approvers, named, noBackups, notRequester, barred }: Partial<Gate> = gate ?? {};
  return { needed: approvalsNeeded, given: 0, by: [], approvers, named, noBackups, notRequester, barred };
}

function gateStage(number: number, gate: Gate | null, { gateQuestion }: Plan, subject: Subject): GateStage {
  const requireExplicitYes = Boolean(gate?.requireExplicitYes || subject.request.requireExplicitYes);
  const { id, title } = gateQuestion ?? { id: "confirm", title: "Go ahead?" };
  const question: Question = { id, title, type: "boolean", options: requireExplicitYes ? [] : YES_OR_NO };
  const keys = gate?.scopeKeys ?? [];
  const prompt = requireExplicitYes ? `${title} Type yes to approve.` : renderMenu([question]);
  return {
    kind: "gate",
    number,
    text: gate ? `${gate.message}\n\n${prompt}` : prompt,
    questions: [question],
    requireExplicitYes,
    ...(gate?.passkey && { passkey: true }),
    approvals: approvalsOf(gate),
    rememberable: keys.every(isLasting) ? keys : [],
    ...(keys.length > 0 && subject.request.runId !== undefined && { forRun: keys }),
    ...(gate?.stoppedBy && { stoppedBy: gate.stoppedBy }),
    ...(gate?.ruled && { ruled: gate.ruled }),
  };
}

function nextStage(subject: Subject, plan: Plan, gate: Gate | null): Stage | null {
  const number = subject.answered.length + 1;
  const { questions } = plan;
  if (questions.length > 0) return { kind: "questions", number, text: renderMenu(questions), questions };
  return gate || plan.gateQuestion ? gateStage(number, gate, plan, subject) : null;
}

function modeOf({ verdict, stage }: Assessment, plan: Plan, gate: Gate | null): Mode {
  if (verdict.kind === "DENY" || verdict.kind === "STOP" || plan.blocked) return "BLOCK_AND_CLARIFY";
  if (stage === null) return "DIRECT_EXECUTE";
  if (stage.kind === "questions" && (plan.moreStages || plan.gateQuestion || gate)) return "MULTI_STAGE_CONFIRM";
  return stage.questions.length === 1 && stage.questions[0]?.type === "boolean" ? "BOOLEAN_CONFIRM" : "NUMERIC_CONFIRM";
}

function silenced(assessment: Assessment, [last]: Denial[]): Assessment {
  const rule = "denied-twice";
  const message = last?.note ?? "This was denied twice in this run, so nobody was asked again.";
  return {
    ...assessment,
    verdict: { ...assessment.verdict, kind: "DENY", rule, organisation: undefined, message },
    stage: null,
    rules: [{ kind: "rule", id: rule, name: "Denied twice in this run" }],
  };
}

/**
 * The plan with a question about its carried values, if they need one. Consequential work is approved only once a person
 * has seen them: on its gate, or in this question. `ruling` is for the values as carried, and leaves a pause aside,
 * whose gate goes when the run is resumed.
 */
function withReuseQuestion(plan: Plan, { verdict, gate }: Ruling): Plan | undefined {
  if (!plan.reused) return undefined;
  const { values, isHarmless, canAskNow } = plan.reused;
  // The agent did not send them, so a rule against them must not end its request before a person can choose others.
  const isDenied = verdict.kind === "DENY";
  const isSilent = isHarmless && verdict.effects.every(isRoutine);
  const gateSuffices = (gate ?? plan.gateQuestion) !== null && verdict.risk.level !== "high";
  if (!isDenied && (isSilent || gateSuffices)) return undefined;
  return {
    ...plan,
    questions: canAskNow ? [...plan.questions, askToReuse(values, isDenied)] : plan.questions,
    moreStages: plan.moreStages || !canAskNow,
    awaited: isDenied ? [...plan.awaited, ...values.map(({ id }) => id)] : plan.awaited,
  };
}

interface Assessed {
  assessment: Assessment;
  mode: Mode;
  consulted: RecordedJudgeContext;
  /** Where carried values are to be asked about: what would follow if they stood. */
  ifReused?: Assessment;
}

function conclude(subject: Subject, plan: Plan, input: JudgeInput, ruling: Ruling, denials: Denial[]): Assessed {
  const { verdict, gate, decidedBy } = underSteering(ruling, input);
  const isDenied = verdict.kind === "DENY";
  const stage = isDenied ? null : nextStage(subject, plan, gate);
  const judged: Assessment = { verdict, stage, values: plan.values, parameters: plan.parameters, rules: decidedBy };
  if (subject.questionContext.shared) judged.awaited = plan.awaited;
  const assessment = !isDenied && denials.length >= DENIALS_BEFORE_SILENCE ? silenced(judged, denials) : judged;
  return {
    assessment,
    mode: modeOf(assessment, plan, gate),
    consulted: recordJudgeContext(input, { verdict, gate, decidedBy }),
  };
}

/** Plans the questions, judges the whole, and works out what a person sees next. */
export function assess(subject: Subject, context: JudgeContext, denials: Denial[] = []): Assessed {
  const plan = planFor(subject, context);
  const input = judgeInputFor(subject, context, plan);
  const ruling = judge(input);
  const asCarried = conclude(subject, plan, input, ruling, denials);
  const asking = withReuseQuestion(plan, ruling);
  if (!asking) return asCarried;
  const askingInput = judgeInputFor(subject, context, asking);
  return { ...conclude(subject, asking, askingInput, judge(askingInput), denials), ifReused: asCarried.assessment };
}
