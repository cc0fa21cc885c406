import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import type { Decision } from "@/lib/contract/decision";
import { ApiClient, type Reply, shell } from "@/test/support/client";
import { pick, type Random } from "@/test/support/random";
import { type Asked, type Attempt, Notes, type Project } from "./notes";

/** Longer than any outage that `Trouble` has patience for. */
export const PATIENCE_MS = 600_000;
const MOST_MISHAPS = 200;

export interface Caller {
  name: string;
  key?: string;
  owner?: string;
  /** The only server that it calls. */
  url?: string;
}

export interface Person extends Caller {
  email: string;
}

export interface Agent extends Caller {
  project: Project;
}

export interface Team {
  admin: Person;
  ana: Person;
  ben: Person;
}

export function privateWordOf({ name }: Person): string {
  return `private-${name}`;
}

function saysTryAgain({ status, body }: Reply): boolean {
  return status === 503 || (status === 409 && body.detail.includes("at the same time"));
}

/** How clients reach the servers. Whatever passes through is noted. */
export class World {
  readonly notes = new Notes();
  isOver = false;

  constructor(
    private readonly urls: string[],
    readonly team: Team,
    readonly random: Random,
  ) {}

  pick<T>(items: readonly T[]): T {
    return pick(this.random, items);
  }

  /** For so many creates, whatever the machine's speed. */
  async rest(creates: number): Promise<void> {
    const until = this.notes.creates + creates;
    while (this.notes.creates < until && !this.isOver) await sleep(50);
  }

  /** Plays rounds until the soak is over, and at least one. A round that fails is a mishap, and the next is played. */
  async repeat(restCreates: number, play: (round: number) => Promise<void>): Promise<void> {
    let round = 0;
    do {
      await play(++round).catch((error: unknown) => this.notes.mishap(String(error)));
      this.isOver ||= this.notes.mishaps.length >= MOST_MISHAPS;
      await this.rest(restCreates);
    } while (!this.isOver);
  }

  /** Repeats a request, on any server, until one gives a definite reply. */
  async send(caller: Caller, method: string, path: string, body?: object, idempotencyKey?: string): Promise<Reply> {
    const headers: Record<string, string> = idempotencyKey ? { "idempotency-key": idempotencyKey } : {};
    const deadline = performance.now() + PATIENCE_MS;
    for (let attempt = 1; performance.now() < deadline; attempt++) {
      const client = new ApiClient(caller.url ?? this.pick(this.urls), caller.key);
      const reply = await client.send(method, path, body, headers).catch(() => null);
      if (reply && !saysTryAgain(reply)) {
        if (reply.status >= 500) this.notes.mishap(`${method} ${path} gave ${reply.text}`);
        this.noteShown(caller, path, reply);
        return reply;
      }
      await sleep(Math.min(attempt * 50, 400));
    }
    throw new Error(`No server answered ${method} ${path}.`);
  }

  /** The body of a request that must succeed. */
  async ok(...request: Parameters<World["send"]>): Promise<Reply["body"]> {
    const { status, text, body } = await this.send(...request);
    if (status >= 300) throw new Error(`${request[1]} ${request[2]} gave ${text}`);
    return body;
  }

  async addAgent(project: Project, name: string, owner?: Person): Promise<Agent> {
    const { key } = await this.ok(this.team.admin, "POST", "/keys", { agent: name, project, owner: owner?.email });
    return { name, key, project, owner: owner?.name };
  }

  async setRules(project: Project, rules: object[]): Promise<void> {
    await this.ok(this.team.admin, "PUT", `/projects/${project}/policy?create=true`, { rules });
  }

  /** Sends the command, run and repository that `about` names, with the `rest` of the request. */
  async ask(
    agent: Agent,
    about: Omit<Asked, "project" | "agent" | "owner">,
    rest: object = {},
    idempotencyKey: string = randomUUID(),
  ): Promise<Decision> {
    const { command, runId, repo } = about;
    const request = { ...(command && shell(command)), runId, run: repo && { repo } };
    const decision: Decision = await this.ok(agent, "POST", "/decisions", { ...request, ...rest }, idempotencyKey);
    const account = this.notes.account(decision.id);
    account.asked = { ...about, project: agent.project, agent: agent.name, owner: agent.owner };
    account.firstStatus = decision.status;
    this.notes.creates++;
    return decision;
  }

  async settled(agent: Agent, { id }: Decision): Promise<Decision> {
    for (const deadline = performance.now() + PATIENCE_MS; performance.now() < deadline;) {
      const decision: Decision = await this.ok(agent, "GET", `/decisions/${id}?wait=10`);
      if (decision.status !== "pending") return decision;
    }
    throw new Error(`${id} was left waiting.`);
  }

  async withdraw(agent: Agent, { id, status }: Decision): Promise<void> {
    if (status === "pending") await this.send(agent, "POST", `/decisions/${id}/cancel`);
  }

  /** A 409 is no failure: it may be this very answer that landed before a kill. */
  async answer(person: Person, { id, version }: Decision, reply: string, extra: object = {}): Promise<Reply> {
    const account = this.notes.account(id);
    if (reply === "yes") account.yesSentBy.add(person.name);
    const told = await this.send(person, "POST", `/decisions/${id}/answer`, { version, reply, ...extra });
    if (told.status === 200) account.answers.push(`${told.body.status} by ${person.name}`);
    return told;
  }

  async claim(agent: Agent, { id }: Decision, command: string, extra: { resume?: true } = {}): Promise<Reply> {
    const key = randomUUID();
    const reply = await this.send(agent, "POST", `/decisions/${id}/claim`, { ...shell(command), ...extra }, key);
    if (reply.status === 200) this.notes.account(id).claims.add(key);
    return reply;
  }

  /** Sets aside the claim that was last acknowledged. */
  async suspend(agent: Agent, { id }: Decision): Promise<void> {
    const account = this.notes.account(id);
    await this.ok(agent, "POST", `/decisions/${id}/suspend`, undefined, [...account.claims].at(-1));
    account.suspensions++;
  }

  async mustRefuse({ id }: Decision, attempt: Attempt, statuses: number[], sending: Promise<Reply>): Promise<void> {
    const { status, text } = await sending;
    if (statuses.includes(status)) this.notes.account(id).refused.push(attempt);
    else if (status < 300) this.notes.account(id).accepted.push(attempt);
    else this.notes.mishap(`${id}: ${attempt} was refused for the wrong reason: ${text}`);
  }

  private noteShown(caller: Caller, path: string, { status, text, body }: Reply): void {
    if (status < 300 && body?.id?.startsWith("dec_")) this.notes.account(body.id).statuses.add(body.status);
    if (caller === this.team.admin) return;
    const reader = caller.owner ?? caller.name;
    // A refusal may quote the id that was asked for.
    for (const [id] of text.matchAll(/\bdec_\w+/g))
      if (status < 300 || !path.includes(id)) this.notes.account(id).shownTo.add(reader);
    const shown = this.notes.privateWordShownTo;
    for (const owner of [this.team.ana, this.team.ben])
      if (text.includes(privateWordOf(owner))) shown.set(owner.name, (shown.get(owner.name) ?? new Set()).add(reader));
  }
}

/** Makes what it needs before any trouble starts, and gives the work that then runs until the soak is over. */
export type Client = (world: World) => Promise<() => Promise<unknown>>;
