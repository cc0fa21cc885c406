import { LIMITS } from "@/lib/contract/limits";
import type { DecisionRequest } from "@/lib/contract/request";
import type { AgentActor, Author } from "@/lib/core/actor";
import { asGraveAs, questionAnsweredBy, type QuestionedTry, threadWith } from "@/lib/core/ask-back/next-try";
import { withListedHistory } from "@/lib/core/questions/list-fields";
import type { QuestionContext } from "@/lib/core/questions/types";
import { refuseField } from "@/lib/core/refusal";
import { secondsAfter } from "@/lib/core/time";
import { assess, DENIALS_BEFORE_SILENCE, type Subject } from "./assess";
import { recordQuestionContext, unlessEmpty } from "./consulted";
import type { DecisionEvent, Denial, EventOf } from "./events";
import { evolveAll, initialState } from "./evolve";
import { askForFacts } from "./facts";
import { type IntakeInput, takeIn } from "./intake";
import { type Observing, settleObserved } from "./observe";
import { joinContext, withoutSecrets } from "./run-context";
import { requireHarmlessMasks } from "./secret-values";
import { settleUnasked } from "./settle";
import type { DecisionState, PlaceInPlan } from "./state";

const DENIAL_MEMORY_SECONDS = 600;

export interface CreateCommand extends IntakeInput {
  id: string;
  now: string;
  agent: Author & Pick<AgentActor, "owner">;
  project: string;
  batchId: string | null;
  step?: PlaceInPlan;
  observing?: Observing;
  request: DecisionRequest;
  questionContext: QuestionContext;
  /** People's denials in this run, newest first. */
  runDenials: (Denial & { fingerprint: string })[];
  /** Its agent's tries that people have asked about, and that this may be the next of. */
  questioned?: QuestionedTry[];
}

export function oldestRememberedDenial(now: string): string {
  return secondsAfter(now, -DENIAL_MEMORY_SECONDS);
}

export function create(command: CreateCommand): { events: DecisionEvent[]; state: DecisionState } {
  const { id, now, agent, project, batchId } = command;
  const questionContext = withListedHistory(command.questionContext);
  const { skill } = questionContext;
  const judgeContext = skill ? { ...command.judgeContext, skillDefinition: skill.definition } : command.judgeContext;
  const floor = judgeContext.policy.threshold;
  const { threshold = floor, timeoutSeconds = LIMITS.defaultTimeoutSeconds } = command.request;
  if (threshold < floor)
    throw refuseField("invalid_request", "threshold", `Cannot be below the project's, which is ${floor}.`);

  // Keys are listed rather than spread: on Node 20, adding keys after a spread costs more than judging the action.
  const {
    request: taken,
    title,
    fingerprint,
    reading,
    seal,
    needs,
    secrets,
  } = takeIn(command.request, questionContext, command);
  const context = withoutSecrets(command.context ?? {}, secrets);
  // Nobody would see an observed call's answer.
  const questioned = command.observing ? undefined : command.questioned;
  const next = { request: taken, reading, subagent: context.own?.subagent, at: now };
  const asked = questioned?.length ? questionAnsweredBy(next, questioned) : undefined;
  const tried = asked ? asGraveAs(asked.request, taken) : taken;
  const thread = asked && threadWith({ request: tried, reading }, asked);
  const request = asked ? { ...tried, retryOf: asked.decisionId } : taken;
  const subject: Subject = {
    request,
    reading,
    questionContext,
    threshold,
    answered: [],
    edited: false,
    createdAt: now,
    thread,
    alsoAsk: asked?.alsoAsk,
  };
  requireHarmlessMasks(subject, command.request, skill?.definition);
  const denials = command.runDenials
    .filter((denial) => denial.fingerprint === fingerprint && denial.at > oldestRememberedDenial(now))
    // A note is copied only where it becomes the answer, since a decision that holds it is erased with its source.
    .map(({ at, note, decisionId }, place, all) =>
      place === 0 && all.length >= DENIALS_BEFORE_SILENCE ? { at, note, decisionId } : { at },
    );
  const { assessment, mode, consulted } = assess(subject, judgeContext, denials);

  // Whatever rests on a missing fact has been judged with caution, so what goes through regardless needs none. A scope
  // is no caution: the facts may show that this is not what it was given for.
  const mayTurnOnFacts = assessment.verdict.kind !== "EXEC_AUTO" || consulted.grants !== undefined;
  if (needs.length > 0 && !command.facts?.isFinal && mayTurnOnFacts) throw askForFacts(needs);

  const created: EventOf<"decision.created"> = {
    type: "decision.created",
    at: now,
    by: agent,
    data: {
      title,
      request,
      contextSeq: context.contextSeq,
      run: context.own,
      fingerprint,
      reading,
      seal,
      assessment,
      mode,
      expiresAt: timeoutSeconds === 0 ? null : secondsAfter(now, timeoutSeconds),
      project,
      batchId: batchId ?? undefined,
      step: command.step,
      threshold,
      judgeContext: consulted,
      questionContext: recordQuestionContext(questionContext),
      denials: unlessEmpty(denials),
      thread,
      alsoAsk: asked?.alsoAsk,
    },
  };
  const state = initialState(id, created);
  state.run = joinContext(context);
  if (agent.owner) state.owner = agent.owner;
  const ending = command.observing ? settleObserved(state, command.observing, now) : settleUnasked(state, now);
  return { events: [created, ...ending], state: evolveAll(state, ending) };
}
