// Given past events, when a command, then these events or this refusal. The judge and the planner are the real ones.
import { expect } from "vitest";
import type { Answer } from "@/lib/contract/commands";
import type { Decision } from "@/lib/contract/decision";
import { DEFAULT_POLICY, ruleSchema } from "@/lib/contract/policy";
import type { ProblemCode } from "@/lib/contract/problem";
import { decisionRequestSchema } from "@/lib/contract/request";
import type { Author, Person } from "@/lib/core/actor";
import { bareContext } from "@/lib/core/policy/bare-input";
import type { JudgeContext } from "@/lib/core/policy/types";
import { secondsAfter } from "@/lib/core/time";
import type { AnswerCommand } from "./answer-command";
import { create, type CreateCommand } from "./create";
import { type Command, decide } from "./decide";
import type { DecisionEvent } from "./events";
import { evolveAll, initialState } from "./evolve";
import { present } from "./present";
import type { DecisionState } from "./state";
import type { ClaimCommand } from "./use-approval";

function person(name: string): Person {
  const id = name.toLowerCase();
  return { kind: "person", id, name, credential: "session", email: `${id}@example.com`, role: "admin", projects: null };
}

export const [ANA, BEN, CY] = [person("Ana"), person("Ben"), person("Cy")];
export const BOT: Author = { id: "bot", name: "bot", credential: "key" };

/** A time, in seconds since the decision was asked for. */
export function second(seconds: number): string {
  return secondsAfter("2026-01-01T00:00:00.000Z", seconds);
}

export function shell(command: string, more: object = {}): object {
  return { action: { tool: "shell", input: { command } }, ...more };
}

/** The default policy, with one rule for every shell command if it is given a treatment. */
export function policy(treatment?: object): { judgeContext: JudgeContext } {
  const rules = treatment ? [ruleSchema.parse({ id: "house-rule", match: { tool: "shell" }, ...treatment })] : [];
  return { judgeContext: { ...bareContext({ ...DEFAULT_POLICY, rules }, BOT.name), policyVersion: 1 } };
}

const SURROUNDINGS = { ...policy(), protectedPaths: [], salt: "salt", sealKey: "key" };

/** The events of a new decision. */
export function asked(request: object, more: Partial<CreateCommand> = {}): DecisionEvent[] {
  return create({
    ...SURROUNDINGS,
    id: "dec_1",
    now: second(0),
    agent: BOT,
    project: "default",
    batchId: null,
    request: decisionRequestSchema.parse(request),
    questionContext: { skill: null, history: [], carried: [], retry: null },
    runDenials: [],
    ...more,
  }).events;
}

/** A bare text is a reply to the first version. */
export function answers(by: Person, given: string | Answer, more: Partial<AnswerCommand> = {}): Command {
  const answer = typeof given === "string" ? { version: 1, reply: given } : given;
  return { type: "answer", by, answer, ...SURROUNDINGS, ...more };
}

export function claims(request: object, more: Partial<ClaimCommand> = {}): Command {
  const { action } = decisionRequestSchema.parse(request);
  const emails = new Map([ANA, BEN, CY].map(({ id, email }) => [id, email]));
  return { type: "claim", by: BOT, action, idempotencyKey: null, emails, ...SURROUNDINGS, ...more };
}

/** Events are folded as they come back from storage, which is as JSON. */
export function stateAfter(events: DecisionEvent[]): DecisionState {
  const [created, ...later]: DecisionEvent[] = JSON.parse(JSON.stringify(events));
  if (created?.type !== "decision.created") throw new Error("A past begins with decision.created");
  return evolveAll(initialState("dec_1", created), later);
}

/** A longer past, in which each of these commands was accepted. */
export function after(past: DecisionEvent[], ...commands: Command[]): DecisionEvent[] {
  return commands.reduce((events, command) => {
    const decided = decide(stateAfter(events), command, second(10));
    if (decided.refusal) throw decided.refusal;
    return [...events, ...decided.events];
  }, past);
}

/** An event's type, or its type and a part of its data. */
type Expected = DecisionEvent["type"] | [DecisionEvent["type"], object];

/** These events and no others, in this order. */
export function expectEvents(events: DecisionEvent[], ...expected: Expected[]): void {
  const shapes = expected.map((one) => (typeof one === "string" ? { type: one } : { type: one[0], data: one[1] }));
  expect(events.map(({ type }) => type)).toEqual(shapes.map(({ type }) => type));
  expect(events).toMatchObject(shapes);
}

/** Each gives the decision as the API would then show it. */
interface Then {
  thenEvents(...expected: Expected[]): Decision;
  thenNothing(): Decision;
  /** `recorded` are the events that are kept all the same. */
  thenRefused(code: ProblemCode, words: string, ...recorded: Expected[]): Decision;
}

export function given(past: DecisionEvent[]): { when(command: Command, now?: string): Then } {
  return {
    when(command, now = second(20)) {
      const { events, refusal } = decide(stateAfter(past), command, now);
      const check = (refused: object | undefined, expected: Expected[]): Decision => {
        expect(refusal && { code: refusal.code, message: refusal.message }).toEqual(refused);
        expectEvents(events, ...expected);
        return present(stateAfter([...past, ...events]), "");
      };
      return {
        thenEvents: (...expected) => check(undefined, expected),
        thenNothing: () => check(undefined, []),
        thenRefused: (code, words, ...recorded) => check({ code, message: expect.stringContaining(words) }, recorded),
      };
    },
  };
}
