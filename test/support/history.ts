import type { Role } from "@/lib/contract/access";
import { decisionRequestSchema } from "@/lib/contract/request";
import { type AgentActor, COMMAND_LINE, type Person } from "@/lib/core/actor";
import { create } from "@/lib/core/decision/create";
import { type Command, decide } from "@/lib/core/decision/decide";
import { evolveAll } from "@/lib/core/decision/evolve";
import type { IntakeInput } from "@/lib/core/decision/intake";
import { splitContext } from "@/lib/core/decision/run-context";
import type { DecisionState } from "@/lib/core/decision/state";
import { secondsAfter } from "@/lib/core/time";
import { gatherForCreate } from "@/lib/features/decisions/create-decision";
import { addUser } from "@/lib/features/people/add-user";
import { createAgentKey } from "@/lib/features/agents/create-key";
import type { App } from "@/lib/http/app";
import { commitChange } from "@/lib/features/decisions/commit";
import { insertAnswers } from "@/lib/record/answers";
import type { DecisionChange } from "@/lib/record/decisions";
import { newId } from "@/lib/record/ids";
import { PASSWORD } from "./client";

/** Something that happens to a decision, `after` so many seconds from its creation. */
export type Turn = { after: number } & (
  | { opens: Person }
  | { by: Person; reply: string; note?: string }
  | { approves: Person }
  | { denies: Person; note?: string }
  | { outcome: "succeeded" | "failed"; detail?: string }
  | { ends: "claim" | "cancel" | "check-deadline" }
);

export interface Story {
  at: string;
  agent: AgentActor;
  request: object;
  /** A function is given the decision as it was created. */
  turns?: Turn[] | ((created: DecisionState) => Turn[]);
}

function commandFor(turn: Turn, state: DecisionState, by: AgentActor, input: IntakeInput): Command {
  const { version, assessment, request } = state;
  const answer = (person: Person, reply: string, note?: string): Command => ({
    type: "answer",
    by: person,
    answer: { version, reply, note },
    ...input,
  });
  if ("opens" in turn) return { type: "see", by: turn.opens, version };
  if ("reply" in turn) return answer(turn.by, turn.reply, turn.note);
  if ("approves" in turn) return answer(turn.approves, assessment.stage?.questions[0]?.options?.length ? "1" : "yes");
  if ("denies" in turn) return { type: "deny", by: turn.denies, note: turn.note };
  if ("outcome" in turn) return { type: "report-outcome", by, report: { status: turn.outcome, detail: turn.detail } };
  return { type: turn.ends, by, action: request.action, idempotencyKey: null, emails: new Map(), ...input };
}

function changesOf({ at, agent, request, turns = [] }: Story, input: IntakeInput): DecisionChange[] {
  const parsed = decisionRequestSchema.parse(request);
  const created = create({
    ...input,
    id: newId("dec"),
    now: at,
    agent,
    project: agent.project,
    batchId: null,
    request: parsed,
    context: parsed.runId ? splitContext(parsed.run ?? {}) : { own: parsed.run },
    questionContext: { skill: null, history: [], carried: [], retry: null },
    runDenials: [],
  });
  const changes: DecisionChange[] = [created];
  for (const turn of Array.isArray(turns) ? turns : turns(created.state)) {
    const before = changes.at(-1)!.state;
    const { events, refusal } = decide(before, commandFor(turn, before, agent, input), secondsAfter(at, turn.after));
    if (events.length === 0) throw refusal ?? new Error(`Nothing came of ${JSON.stringify(turn)}`);
    changes.push({ events, state: evolveAll(before, events), before });
  }
  return changes;
}

/** Writes the past: decisions at any time you like, through the real core and the real writer. */
export class History {
  private readonly inputs = new Map<string, IntakeInput>();

  constructor(private readonly app: App) {}

  async agent(name: string, project = "default"): Promise<AgentActor> {
    const { id, owner } = await createAgentKey(this.app.store, COMMAND_LINE, { agent: name, project, trusted: true });
    const agent: AgentActor = { kind: "agent", id: owner.id, name, credential: id, project, trusted: true };
    const { judgeContext, protectedPaths, salt, sealKey } = await gatherForCreate(this.app, agent, {});
    this.inputs.set(agent.id, { judgeContext, protectedPaths, salt, sealKey });
    return agent;
  }

  /** Finds or adds them. Their password is `PASSWORD`. */
  async person(name: string, role: Role = "approver"): Promise<Person> {
    const { store } = this.app;
    const email = `${name.toLowerCase().replaceAll(" ", "-")}@example.com`;
    const known = await store.reader.user.findUnique({ where: { email } });
    const id = known?.id ?? (await addUser(store, { email, name, role, password: PASSWORD }, { by: COMMAND_LINE }));
    return { kind: "person", id, name, email, role, projects: null, credential: "seed" };
  }

  /**
   * Resolves to how each story ended. A story is stored whole, because a running server would expire a decision from
   * last week the moment that it saw it pending.
   */
  async tell(...stories: Story[]): Promise<DecisionState[]> {
    const { app } = this;
    const turns = stories.map((story) => changesOf(story, this.inputs.get(story.agent.id)!));
    const wholes = turns.map((told) => ({ events: told.flatMap(({ events }) => events), state: told.at(-1)!.state }));
    await app.store.write(async (commit) => {
      for (const whole of wholes) await commitChange(app, commit, whole);
    });
    await app.store.write(async (commit) => {
      for (const turn of turns.flat()) await insertAnswers(commit, turn);
    });
    return wholes.map(({ state }) => state);
  }
}
