// A run with no server: the core's own commands, for an untrusted agent in a project with no rules.
import type { OutcomeReport } from "@/lib/contract/commands";
import type { Answer } from "@/lib/contract/commands";
import type { Facts } from "@/lib/contract/facts";
import { DEFAULT_POLICY } from "@/lib/contract/policy";
import type { Action } from "@/lib/contract/request";
import type { Author, Person } from "@/lib/core/actor";
import { create, type CreateCommand } from "@/lib/core/decision/create";
import { type Command, decide } from "@/lib/core/decision/decide";
import type { DecisionEvent } from "@/lib/core/decision/events";
import { evolveAll } from "@/lib/core/decision/evolve";
import type { DecisionState } from "@/lib/core/decision/state";
import { bareContext } from "@/lib/core/policy/bare-input";
import { secondsAfter } from "@/lib/core/time";
import { RunHistory } from "./run-history";
import type { Grant, JudgeContext, Never } from "@/lib/core/policy/types";
import { stepOf } from "./steps";

const AGENT: Author = { id: "bot", name: "bot", credential: "key" };
const PERSON: Person = {
  kind: "person",
  id: "ana",
  name: "Ana",
  credential: "session",
  email: "ana@example.com",
  role: "admin",
  projects: null,
};
export const SURROUNDINGS = {
  judgeContext: bareContext(DEFAULT_POLICY, AGENT.name),
  protectedPaths: ["/srv/sayso-data"],
  ownAddresses: ["http://localhost:4100"],
  salt: "salt",
  sealKey: "key",
};
const SECONDS_BETWEEN_CALLS = 5;

/** `ask` raises a card whatever the action. */
type More = Partial<CreateCommand> & { ask?: boolean };

export class SimulatedRun {
  readonly history = new RunHistory();
  private readonly scopes: (Grant & { decisionId: string })[] = [];
  private readonly nevers: Never[] = [];
  private calls = 0;
  private now = "2026-01-01T00:00:00.000Z";

  /** With the scopes and nevers that were given in this run. */
  get judgeContext(): JudgeContext {
    return { ...SURROUNDINGS.judgeContext, grants: this.history.scopes.standing(this.scopes), nevers: this.nevers };
  }

  ask(action: Action, more: More = {}): DecisionState {
    this.now = secondsAfter(this.now, SECONDS_BETWEEN_CALLS);
    const { events, state } = this.create(action, `dec_${++this.calls}`, more);
    return this.note(events, state);
  }

  /** As `ask`, but the run does not hear of it. */
  judge(action: Action): DecisionState {
    return this.create(action, "dec_0").state;
  }

  private create(action: Action, id: string, { ask, ...more }: More = {}): ReturnType<typeof create> {
    return create({
      ...SURROUNDINGS,
      id,
      now: this.now,
      agent: AGENT,
      project: "default",
      batchId: null,
      request: { action, runId: "run", editable: true, ...(ask && { ask: "always" }) },
      questionContext: { skill: null, history: [], carried: [], retry: null },
      runDenials: [],
      knowledge: this.history.knowledge,
      judgeContext: this.judgeContext,
      ...more,
    });
  }

  answer(state: DecisionState, reply: string | Omit<Answer, "version">): DecisionState {
    const given = typeof reply === "string" ? { reply } : reply;
    return this.carryOut(state, {
      type: "answer",
      by: PERSON,
      answer: { version: state.version, ...given },
      ...SURROUNDINGS,
      judgeContext: this.judgeContext,
    });
  }

  claim(state: DecisionState, action: Action, facts?: Facts): DecisionState {
    const emails = new Map([[PERSON.id, PERSON.email]]);
    return this.carryOut(state, {
      type: "claim",
      by: AGENT,
      action,
      idempotencyKey: null,
      emails,
      filesHaveChanged: this.history.hasOutdated(state),
      facts,
      ...SURROUNDINGS,
      judgeContext: this.judgeContext,
    });
  }

  report(state: DecisionState, status: "succeeded" | "failed", ending?: OutcomeReport["ending"]): DecisionState {
    return this.carryOut(state, { type: "report-outcome", by: AGENT, report: { status, ending } });
  }

  wait(seconds: number): void {
    this.now = secondsAfter(this.now, seconds);
  }

  /**
   * Asks, says yes to any card and claims it, and reports the outcome. Gives the decision as it was first judged.
   * With `remembers`, it takes the `run` scope if the card offers it.
   */
  call(action: Action, status: "succeeded" | "failed" = "succeeded", { remembers = false } = {}): DecisionState {
    const asked = this.ask(action);
    const { stage } = asked.assessment;
    const remember = remembers && stage?.kind === "gate" && stage.forRun ? "run" : undefined;
    this.report(stage ? this.claim(this.answer(asked, { reply: "yes", remember }), action) : asked, status);
    return asked;
  }

  private carryOut(before: DecisionState, command: Command): DecisionState {
    const { events, refusal } = decide(before, command, this.now);
    if (refusal) throw refusal;
    return this.note(events, evolveAll(before, events));
  }

  private note(events: DecisionEvent[], state: DecisionState): DecisionState {
    for (const { type, data, by } of events) {
      const given = (key: string, at: number): Never => ({
        id: `${state.id}_${at}`,
        key,
        by: by.name,
        decisionId: state.id,
      });
      if (type === "gate.signed")
        this.scopes.push(...(data.remembered ?? []).map((key, at) => ({ ...given(key, at), scope: data.scope })));
      if (type === "decision.denied")
        this.nevers.push(...(data.never?.keys ?? []).map((key, at) => ({ ...given(key, at), note: data.note })));
    }
    for (const step of events.map(({ type }) => stepOf(type, state))) if (step) this.history.apply(step);
    return state;
  }
}
