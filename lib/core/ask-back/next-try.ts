// Which question a new request answers, if any. A wrong link is worse than none, so a changed request is linked only
// where it is plainly about the same thing. A link can only add a person, and never spares one.
import type { Round } from "@/lib/contract/ask-back";
import type { Json } from "@/lib/contract/json";
import { LIMITS } from "@/lib/contract/limits";
import type { Action, DecisionRequest } from "@/lib/contract/request";
import { isRoutine } from "@/lib/core/actions/effects";
import type { Reading } from "@/lib/core/actions/types";
import { type DecisionState, isSettled } from "@/lib/core/decision/state";
import { shorten } from "@/lib/core/shorten";
import { secondsBetween } from "@/lib/core/time";
import { codeIn, hasRole } from "@/lib/core/tool-inputs";
import { compareTries, fieldsOf, namesThatDiffer, type Try } from "./compare-tries";
import { bareInputOf, explanationOf, replacesDetails, shellCommandOf, statedExplanation } from "./explanation";

/** A try that a person asked about, as far as its next try needs it. */
export interface QuestionedTry extends Try, Pick<Round, "decisionId" | "by" | "at" | "question" | "guests"> {
  /** `request` is as the agent sent it, and this as a person had edited it. */
  edited?: DecisionRequest;
  subagent: string | undefined;
  thread: Round[];
  /** The asker's email, where the next try would not go to them anyway and they may answer it. */
  alsoAsk?: string;
}

export interface NextTry extends Try {
  subagent: string | undefined;
  at: string;
}

function riskyPrograms({ parts }: Reading): string[] {
  return parts.flatMap(({ findings, command = "" }) =>
    findings.flatMap(({ effect }) => (isRoutine(effect) ? [] : command.split(" ", 1))),
  );
}

/** Before any edit, which is what its agent would send again. */
function asSent({ request, answered, handEdit }: DecisionState): DecisionRequest {
  if (handEdit && request.action) return { ...request, action: { ...request.action, input: handEdit.original } };
  return answered.find(({ before }) => before)?.before?.request ?? request;
}

export function asQuestioned(state: DecisionState): QuestionedTry | undefined {
  if (!isSettled(state)) return undefined;
  const { question, at, decidedBy } = state.settlement;
  const [asker] = decidedBy;
  if (!question || !asker) return undefined;
  return {
    decisionId: state.id,
    by: { id: asker.id, name: asker.name },
    at,
    question,
    guests: state.guests,
    request: asSent(state),
    edited: state.edited ? state.request : undefined,
    reading: state.reading,
    subagent: state.run?.subagent,
    thread: state.thread ?? [],
  };
}

export function usesSameMeans(earlier: DecisionRequest, next: DecisionRequest): boolean {
  const meansOf = ({ action, skill }: DecisionRequest): string =>
    JSON.stringify([action?.tool, action?.server, action?.cwd, skill]);
  return meansOf(earlier) === meansOf(next);
}

function asksSame(earlier: DecisionRequest, next: DecisionRequest): boolean {
  if (!usesSameMeans(earlier, next) || replacesDetails(earlier, next)) return false;
  return namesThatDiffer(fieldsOf(earlier), fieldsOf(next)).length === 0;
}

function isSame(earlier: DecisionRequest, next: DecisionRequest): boolean {
  const isInAnotherRun = earlier.runId !== undefined && next.runId !== undefined && earlier.runId !== next.runId;
  return !isInAnotherRun && asksSame(earlier, next);
}

function codeOf(action: Action | undefined): string | undefined {
  if (!action || !(shellCommandOf(action) ?? action.tool.toLowerCase() === "sql")) return undefined;
  return codeIn(action.tool, bareInputOf(action))?.text;
}

/** Options may come and go, and words may be added, but each operand stays or becomes a path below itself. */
function keepsOperands(before: string, after: string): boolean {
  const operandsOf = (code: string): string[] => code.split(/[\s;"']+/).filter((word) => /^[^-]/.test(word));
  const kept = new Set<string>();
  for (const word of operandsOf(after)) {
    kept.add(word);
    for (const { index } of word.slice(0, LIMITS.changeLength).matchAll(/(?<=.)\//g)) kept.add(word.slice(0, index));
  }
  return operandsOf(before).every((word) => kept.has(word) || kept.has(word.replace(/\/\*?$/, "")));
}

/** Whether a value says what a call is about, as an id, an address or a path does, and not how much or why. */
function identifies(name: string, value: Json): boolean {
  const key = name.slice(name.lastIndexOf(".") + 1);
  if (typeof value === "number")
    return /(?:^|_)(?:id|no)$|Id$|number$|^(?:order|issue|ticket|pr|user|account)$/i.test(key);
  if (typeof value !== "string") return Array.isArray(value);
  return !/\s/.test(value) || hasRole(key, "file") || /^(?:title|name|to|recipient|customer)$/.test(key);
}

function keepsSubject(earlier: DecisionRequest, next: DecisionRequest): boolean {
  const before = fieldsOf(earlier);
  const subject = new Set([...before].flatMap(([name, value]) => (identifies(name, value) ? name : [])));
  const isTold = earlier.runId !== undefined || !replacesDetails(earlier, next);
  return isTold && subject.size > 0 && !namesThatDiffer(before, fieldsOf(next)).some((name) => subject.has(name));
}

function isRevision({ request: earlier, ...asked }: QuestionedTry, { request, ...next }: NextTry): boolean {
  if (earlier.runId !== request.runId || asked.subagent !== next.subagent || !usesSameMeans(earlier, request))
    return false;
  if (secondsBetween(asked.at, next.at) > LIMITS.revisedTrySeconds) return false;
  const saysSo = statedExplanation(request) !== undefined;
  const [before, after] = [codeOf(earlier.action), codeOf(request.action)];
  if (before === undefined || after === undefined) return saysSo || keepsSubject(earlier, request);
  // Looking around in order to answer, or a dry run, is no try.
  const questioned = new Set(riskyPrograms(asked.reading));
  const hasSameRisk = riskyPrograms(next.reading).some((program) => questioned.has(program));
  return hasSameRisk && (saysSo || keepsOperands(before, after));
}

/** `questions` are the agent's open ones, oldest first, and the one that the request names, open or not. */
export function questionAnsweredBy(next: NextTry, questions: QuestionedTry[]): QuestionedTry | undefined {
  const named = questions.find(({ decisionId }) => decisionId === next.request.retryOf);
  if (named) return named;
  const recent = questions.filter(({ at }) => secondsBetween(at, next.at) <= LIMITS.sameTrySeconds);
  const same = recent.findLast(
    ({ request, edited }) => isSame(request, next.request) || (edited && isSame(edited, next.request)),
  );
  if (same) return same;
  const [revised, ...others] = recent.filter((asked) => isRevision(asked, next));
  return others.length === 0 ? revised : undefined;
}

/** An agent that sends the same thing again cannot make it easier by no longer saying how grave it is. */
export function asGraveAs(earlier: DecisionRequest, request: DecisionRequest): DecisionRequest {
  if (!asksSame(earlier, request)) return request;
  const next = { ...request };
  if (earlier.effects) next.effects = [...new Set([...earlier.effects, ...(request.effects ?? [])])];
  if (earlier.cost) next.cost ??= earlier.cost;
  if (earlier.requireExplicitYes) next.requireExplicitYes = true;
  return next;
}

/** The rounds so far, with the one that this request completes. */
export function threadWith(next: Try, asked: QuestionedTry): Round[] {
  const { decisionId, by, at, question, guests } = asked;
  const explanation = explanationOf(next.request, asked.request);
  const round: Round = {
    decisionId,
    by,
    at,
    question,
    guests,
    explanation: explanation && shorten(explanation, LIMITS.questionLength),
    ...compareTries(asked, next),
  };
  return [...asked.thread, round].slice(-LIMITS.rounds);
}
