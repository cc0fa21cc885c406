import { type RecordedJudgeContext, recordJudgeContext, wholeQuestionContext } from "./consulted";
import type { GateStage, Mode, Stage } from "@/lib/contract/decision";
import type { Effect } from "@/lib/contract/effects";
import type { Question } from "@/lib/contract/question";
import { judge } from "@/lib/core/policy";
import { isRoutine } from "@/lib/core/actions/effects";
import { underQuestion } from "@/lib/core/ask-back/under-question";
import { readTitle } from "@/lib/core/actions/read-title";
import type { Gate, JudgeContext, JudgeInput, Ruling } from "@/lib/core/policy/types";
import { agendaOf, renderMenu } from "@/lib/core/questions";
import { askToReuse } from "@/lib/core/questions/reuse";
import type { Agenda } from "@/lib/core/questions/types";
import { wasEditedByHand } from "./completion";
import type { Denial } from "./events";
import { PLAIN_GATE } from "./plain-gate";
import type { Assessment, DecisionState } from "./state";
import { underSteering } from "./steering";
import { isLasting } from "@/lib/core/policy/scopes/coverage";

/** All that an assessment depends on, besides the judge's context. */
export type Subject = Pick<
  DecisionState,
  "request" | "reading" | "questionContext" | "threshold" | "answered" | "edited" | "createdAt" | "thread" | "alsoAsk"
>;

export const DENIALS_BEFORE_SILENCE = 2;
const YES_OR_NO = [
  { number: 1, label: "Yes", value: true },
  { number: 2, label: "No", value: false },
];

export function agendaFor(subject: Subject, gathered: Pick<JudgeContext, "skillDefinition">): Agenda {
  const { request, reading, threshold, answered } = subject;
  const questionContext = wholeQuestionContext(subject.questionContext, gathered);
  const found = reading.parts.flatMap(({ findings }) => findings.map(({ effect }) => effect));
  const declared = [...(request.effects ?? []), ...(questionContext.skill?.definition.effects ?? [])];
  const effects = [...found, ...declared, ...(request.cost ? ["money" as const] : [])];
  const titled = readTitle(request.title ?? "").map(({ effect }) => effect);
  return agendaOf({
    request,
    context: questionContext,
    threshold,
    askedAt: subject.createdAt,
    answers: answered.map(({ answers }) => answers),
    effects: effects.length === 0 ? ["unknown"] : [...new Set([...effects, ...titled])],
  });
}

export function judgeInputFor(
  subject: Subject,
  context: JudgeContext,
  agenda = agendaFor(subject, context),
): JudgeInput {
  const { skill } = wholeQuestionContext(subject.questionContext, context);
  // A trusted agent is believed for its own words, not for those of an untrusted one whose skill it uses.
  const believable = (effects: Effect[]): Effect[] =>
    skill?.byUntrusted ? effects.filter((effect) => !isRoutine(effect)) : effects;
  return {
    // An edit by hand or a changed value is always shown again, however routine it turns out to be.
    request: wasEditedByHand(subject) || agenda.wasChanged ? { ...subject.request, ask: "always" } : subject.request,
    isEditedByHand: wasEditedByHand(subject),
    reading: subject.reading,
    context,
    skill: skill && { effects: believable(skill.definition.effects ?? []), byAdmin: skill.byAdmin },
    chosenEffects: believable(agenda.effects),
    admitted: agenda.admitted,
    proposed: agenda.proposed,
    parameters: agenda.parameters,
    hasOtherValues: agenda.hasOtherValues,
    awaited: agenda.awaited,
    openQuestion: agenda.questions[0]?.title ?? agenda.gateQuestion?.title ?? null,
    gateQuestion: agenda.gateQuestion?.title ?? null,
    isOpenForText: agenda.isOpenForText && !agenda.gateQuestion,
  };
}

function approvalsOf(gate: Gate | null): GateStage["approvals"] {
  const { approvalsNeeded = 1, approvers, named, noBackups, notRequester, barred }: Partial<Gate> = gate ?? {};
  return { needed: approvalsNeeded, given: 0, by: [], approvers, named, noBackups, notRequester, barred };
}

function gateStage(number: number, gate: Gate | null, { gateQuestion }: Agenda, subject: Subject): GateStage {
  const requireExplicitYes = Boolean(gate?.requireExplicitYes || subject.request.requireExplicitYes);
  const { id, title } = gateQuestion ?? PLAIN_GATE;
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

function nextStage(subject: Subject, agenda: Agenda, gate: Gate | null): Stage | null {
  const number = subject.answered.length + 1;
  const { questions } = agenda;
  if (questions.length > 0) return { kind: "questions", number, text: renderMenu(questions), questions };
  return gate || agenda.gateQuestion ? gateStage(number, gate, agenda, subject) : null;
}

function modeOf({ verdict, stage }: Assessment, agenda: Agenda, gate: Gate | null): Mode {
  if (verdict.kind === "DENY" || verdict.kind === "STOP" || agenda.blocked) return "BLOCK_AND_CLARIFY";
  if (stage === null) return "DIRECT_EXECUTE";
  if (stage.kind === "questions" && (agenda.moreStages || agenda.gateQuestion || gate)) return "MULTI_STAGE_CONFIRM";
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
 * The agenda with a question about its carried values, if they need one. Consequential work is approved only once a person
 * has seen them: on its gate, or in this question. `ruling` is for the values as carried, and leaves a pause aside,
 * whose gate goes when the run is resumed.
 */
function withReuseQuestion(agenda: Agenda, { verdict, gate }: Ruling): Agenda | undefined {
  if (!agenda.reused) return undefined;
  const { values, isHarmless, canAskNow } = agenda.reused;
  // The agent did not send them, so a rule against them must not end its request before a person can choose others.
  const isDenied = verdict.kind === "DENY";
  const isSilent = isHarmless && verdict.effects.every(isRoutine);
  const gateSuffices = (gate ?? agenda.gateQuestion) !== null && verdict.risk.level !== "high";
  if (!isDenied && (isSilent || gateSuffices)) return undefined;
  return {
    ...agenda,
    questions: canAskNow ? [...agenda.questions, askToReuse(values, isDenied)] : agenda.questions,
    moreStages: agenda.moreStages || !canAskNow,
    awaited: isDenied ? [...agenda.awaited, ...values.map(({ id }) => id)] : agenda.awaited,
  };
}

export interface Assessed {
  assessment: Assessment;
  mode: Mode;
  consulted: RecordedJudgeContext;
  /** Where carried values are to be asked about: what would follow if they stood. */
  ifReused?: Assessment;
}

function conclude(subject: Subject, agenda: Agenda, input: JudgeInput, ruling: Ruling, denials: Denial[]): Assessed {
  const round = subject.thread?.at(-1);
  const standing = round ? underQuestion(ruling, input, round, subject.answered.length > 0) : ruling;
  const { verdict, gate, decidedBy } = underSteering(standing, input);
  const isDenied = verdict.kind === "DENY";
  const stage = isDenied ? null : nextStage(subject, agenda, gate);
  if (stage && subject.alsoAsk) stage.alsoAsked = subject.alsoAsk;
  const judged: Assessment = { verdict, stage, values: agenda.values, parameters: agenda.parameters, rules: decidedBy };
  if (subject.questionContext.shared) judged.awaited = agenda.awaited;
  const assessment = !isDenied && denials.length >= DENIALS_BEFORE_SILENCE ? silenced(judged, denials) : judged;
  return {
    assessment,
    mode: modeOf(assessment, agenda, gate),
    consulted: recordJudgeContext(input, { verdict, gate, decidedBy }),
  };
}

/** Plans the questions, judges the whole, and works out what a person sees next. */
export function assess(subject: Subject, context: JudgeContext, denials: Denial[] = []): Assessed {
  const agenda = agendaFor(subject, context);
  const input = judgeInputFor(subject, context, agenda);
  const ruling = judge(input);
  const asCarried = conclude(subject, agenda, input, ruling, denials);
  const asking = withReuseQuestion(agenda, ruling);
  if (!asking) return asCarried;
  const askingInput = judgeInputFor(subject, context, asking);
  return { ...conclude(subject, asking, askingInput, judge(askingInput), denials), ifReused: asCarried.assessment };
}
