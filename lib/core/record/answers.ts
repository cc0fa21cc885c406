import type { Json } from "@/lib/contract/json";
import type { Question } from "@/lib/contract/question";
import type { DecisionEvent } from "@/lib/core/decision/events";
import { evolve, initialState } from "@/lib/core/decision/evolve";
import { type DecisionState, isWaiting, type WaitingDecision } from "@/lib/core/decision/state";
import { confidenceLevel } from "@/lib/core/policy/confidence";
import { asList, keyOf, own } from "@/lib/core/questions/values";
import { secondsBetween } from "@/lib/core/time";
import type { History } from "./history";

const HASTY_SECONDS = 2;

/** What the dashboard needs to know about one person's answer to one question or gate. */
export interface AnswerFacts {
  personId: string;
  said: "yes" | "no" | "choice";
  /** Null if they never opened the card, as with an answer from Slack, a push or the API. */
  readSeconds: number | null;
  flag: "hasty" | "unopened" | null;
  confidence: string | null;
  suggestion: "accepted" | "rejected" | null;
}

type SuggestionFacts = Pick<AnswerFacts, "confidence" | "suggestion">;

const NO_SUGGESTION: SuggestionFacts = { confidence: null, suggestion: null };

function suggestionFacts(confidence: number | undefined, isAccepted: boolean): SuggestionFacts {
  return {
    confidence: confidence === undefined ? "unstated" : confidenceLevel(confidence).toLowerCase(),
    suggestion: isAccepted ? "accepted" : "rejected",
  };
}

function weighChoice(question: Question, answer: Json | undefined): SuggestionFacts {
  const marked = (question.options ?? []).filter(({ suggested }) => suggested).map(({ value }) => value);
  const suggested = question.suggestion === undefined ? marked : asList(question.suggestion);
  if (suggested.length === 0 || answer === undefined) return NO_SUGGESTION;
  const inAnyOrder = (values: Json[]): string => JSON.stringify(values.map(keyOf).sort());
  return suggestionFacts(question.confidence, inAnyOrder(suggested) === inAnyOrder(asList(answer)));
}

/** At a gate, the action itself is the suggestion, if the agent said how sure it was. */
function weighGate({ assessment: { stage, verdict } }: WaitingDecision, isApproved: boolean): SuggestionFacts {
  return stage.kind === "gate" && verdict.confidence
    ? suggestionFacts(verdict.confidence.score, isApproved)
    : NO_SUGGESTION;
}

/** The answers that an event holds, given the state that the person was looking at. */
function answersIn(event: DecisionEvent, before: DecisionState): AnswerFacts[] {
  if (!isWaiting(before)) return [];
  const { stage, verdict } = before.assessment;
  const opened = before.seen.find(({ personId }) => personId === event.by.id);
  const readSeconds = opened ? secondsBetween(opened.at, event.at) : null;
  const common = { personId: event.by.id, readSeconds, flag: null };

  if (event.type === "stage.answered") {
    return stage.questions.map((question) => ({
      ...common,
      said: "choice",
      ...weighChoice(question, own(event.data.answers, question.id)),
    }));
  }
  if (event.type === "gate.signed") {
    const doubt = readSeconds === null ? "unopened" : readSeconds < HASTY_SECONDS ? "hasty" : null;
    return [{ ...common, said: "yes", flag: verdict.risk.level === "high" ? doubt : null, ...weighGate(before, true) }];
  }
  if (event.type === "decision.denied" && event.data.decidedBy.some(({ kind }) => kind === "person")) {
    return [{ ...common, said: "no", ...weighGate(before, false) }];
  }
  return [];
}

/** With the place of its event within the decision, and of its question within the stage. */
export type PlacedAnswer = AnswerFacts & { n: number; position: number };

export function answersAfter(start: DecisionState, events: DecisionEvent[]): PlacedAnswer[] {
  let before = start;
  return events.flatMap((event) => {
    const answers = answersIn(event, before).map((facts, position) => ({ n: before.eventCount, position, ...facts }));
    before = evolve(before, event);
    return answers;
  });
}

export function answersOf({ events: [first, ...later], state }: History): PlacedAnswer[] {
  if (first?.type === "decision.erased") return first.data.answers ?? [];
  return first?.type === "decision.created" ? answersAfter(initialState(state.id, first), later) : [];
}
