import type { Me } from "@/lib/contract/access";
import type { StepLinks } from "@/lib/contract/batch";
import type { CallOutcome, OutcomeReport } from "@/lib/contract/commands";
import type { Decision, Judgement, Result } from "@/lib/contract/decision";
import type { JsonObject } from "@/lib/contract/json";
import { LIMITS } from "@/lib/contract/limits";
import type { DecisionFilter, DecisionPage } from "@/lib/contract/listing";
import type { Action, DecisionRequest } from "@/lib/contract/request";
import type { Skill } from "@/lib/contract/skill";
import { Connection, pause, type ApiRequest, type ConnectionOptions } from "./connection";
import { NotApprovedError, SaysoError } from "./errors";
import { fitText, withTaskFitted } from "./fit";
import { putSecretsBack } from "./put-back";
import { type FactSource, sendWithFacts } from "./with-facts";

/** Short enough for the idle limit of common proxies. */
const POLL_SECONDS = 25;
/** A server that is shutting down answers "pending" at once; this keeps the loop from spinning on it. */
const SHORTEST_POLL_MS = 250;
/** How long a request that nobody is waiting on may hold up its caller. */
const FAREWELL_MS = 3000;
const DETAIL_LENGTH = 2000;

export interface CallOptions {
  signal?: AbortSignal;
}

export interface FactOptions extends CallOptions {
  /** Looks at the disk where a verdict turns on it. A decision that was asked with one is claimed with one. */
  facts?: FactSource;
}

export interface AskOptions extends FactOptions {
  /** Set this to find the same decision again after your own process restarts. Random by default. */
  idempotencyKey?: string;
  /** Called once, if a person has to answer. `decision.url` is the card in the inbox. */
  onPending?: (decision: Decision) => void;
  /** Called if a person asks a question instead of deciding. Return an answer, and the request is sent again with it. */
  onQuestion?: (question: string, decision: Decision) => string | undefined | Promise<string | undefined>;
}

export interface ClaimOptions extends FactOptions {
  /** A repeat of the claim under this key succeeds. Random by default, so that only one claim does. */
  claimKey?: string;
  /** Also take up a claim that was suspended under another key. */
  resume?: boolean;
  /** Claim even a routine decision that has no action. */
  always?: boolean;
}

export type BatchItem = DecisionRequest & StepLinks;

/** Leave to run one action, once. */
export interface ClaimedApproval {
  decision: Decision;
  /** What to run: the person's edit if they made one, else the action's own input. */
  input: JsonObject;
}

/** The API's routes for agents, and the two sequences that everything else is built on: `ask` and `authorize`. */
export class Client {
  readonly #connection: Connection;
  /** What each pending decision was created from, whose secrets go back into its result. */
  readonly #requests = new WeakMap<Decision, DecisionRequest>();

  constructor(options: ConnectionOptions = {}) {
    this.#connection = new Connection(options);
  }

  /** Asks and waits until the decision is settled, whichever way. An abort withdraws it from the inbox. */
  async ask(request: DecisionRequest, options: AskOptions = {}): Promise<Decision> {
    const decision = await this.#askOnce(request, options);
    const question = decision.result?.question;
    const answer = question && (await options.onQuestion?.(question, decision));
    const explanation = fitText(answer || undefined, LIMITS.questionLength);
    if (!explanation) return decision;
    const idempotencyKey = options.idempotencyKey && `answer-${decision.id}`;
    return this.ask({ ...request, retryOf: decision.id, explanation }, { ...options, idempotencyKey });
  }

  async #askOnce(request: DecisionRequest, options: AskOptions): Promise<Decision> {
    const { signal, onPending } = options;
    signal?.throwIfAborted();
    // An abort does not cut the first request off at once: its reply holds the id that is needed to cancel.
    const created = await withGrace(signal, (later) => this.create(request, { ...options, signal: later }));
    try {
      if (created.status === "pending") onPending?.(created);
      const settled = await this.wait(created, { signal });
      signal?.throwIfAborted();
      return settled;
    } catch (error) {
      await this.cancel(created.id);
      throw error;
    }
  }

  /** Asks, waits, and claims the approval so that it is used once. Throws unless the action may run. */
  async authorize(request: DecisionRequest, options: AskOptions = {}): Promise<ClaimedApproval> {
    const decision = await this.ask(request, options);
    return options.idempotencyKey === undefined
      ? claimFresh(this, decision, request.action, options)
      : this.redeem(decision, request.action, options);
  }

  /** The second half of `authorize`, for a decision that you waited for yourself. `action` is the one you posted. */
  async redeem(decision: Decision, action?: Action, options: ClaimOptions = {}): Promise<ClaimedApproval> {
    const claimed = withInput(decision, action);
    // A claim needs the action. Without one, routine work is given nothing to run, unless it is a step of a plan.
    if (action === undefined && isSettledByRules(decision) && !decision.step && !options.always) return claimed;
    const { claimKey: idempotencyKey = randomKey(), resume, signal } = options;
    const path = `${pathOf(decision.id)}/claim`;
    const body = { action: action && { ...action, input: claimed.input }, resume };
    const { claimedAt } = await sendWithFacts(options.facts, undefined, (facts) =>
      this.#decision({ method: "POST", path, body: { ...body, facts }, idempotencyKey, signal }),
    );
    return { ...claimed, decision: { ...decision, claimedAt } };
  }

  /** Posts a decision and returns at once. */
  async create(
    request: DecisionRequest,
    options: Omit<AskOptions, "onPending" | "onQuestion"> = {},
  ): Promise<Decision> {
    const { idempotencyKey = randomKey(), signal } = options;
    const body = withTaskFitted(request);
    const decision = await sendWithFacts(options.facts, request.action, (facts) =>
      this.#decision({ method: "POST", path: "/decisions", body: { ...body, facts }, idempotencyKey, signal }),
    );
    return this.#asCreated(decision, request);
  }

  /** Posts a batch or a plan, and returns its decisions at once, in the order given. */
  async createBatch(
    items: BatchItem[],
    options: Pick<AskOptions, "idempotencyKey" | "signal"> = {},
  ): Promise<Decision[]> {
    const { idempotencyKey = randomKey(), signal } = options;
    signal?.throwIfAborted();
    const body = { items: items.map(withTaskFitted) };
    // An abort does not cut it off at once: its reply holds the ids that are needed to cancel.
    const { decisions } = await withGrace(signal, (later) =>
      this.#connection.send<{ decisions?: Decision[] }>({
        method: "POST",
        path: "/batches",
        body,
        idempotencyKey,
        signal: later,
      }),
    );
    if (decisions?.length !== items.length)
      throw new SaysoError("bad_response", "The server's reply is not a batch. Check the address.");
    return decisions.map((decision, at) => this.#asCreated(decision, items[at] ?? {}));
  }

  #asCreated(decision: Decision, request: DecisionRequest): Decision {
    if (decision.status === "pending") this.#requests.set(decision, request);
    return putSecretsBack(decision, request);
  }

  /** The decision as it stands, after waiting up to `waitSeconds` (at most 60) for it to settle. */
  get(id: string, options: CallOptions & { waitSeconds?: number } = {}): Promise<Decision> {
    return this.#decision({ method: "GET", path: pathOf(id), ...options });
  }

  /** Waits until it is settled, through any outage that ends before its deadline. An abort leaves it pending. */
  async wait(decision: Decision | string, { signal }: CallOptions = {}): Promise<Decision> {
    let latest = typeof decision === "string" ? await this.get(decision, { signal }) : decision;
    while (latest.status === "pending") {
      const startedAt = Date.now();
      const retryUntil = latest.expiresAt ? Date.parse(latest.expiresAt) : Infinity;
      const path = pathOf(latest.id);
      latest = await this.#decision({ method: "GET", path, waitSeconds: POLL_SECONDS, retryUntil, signal });
      if (latest.status === "pending") await pause(Math.max(0, startedAt + SHORTEST_POLL_MS - Date.now()), signal);
    }
    const request = typeof decision === "string" ? undefined : this.#requests.get(decision);
    return request ? putSecretsBack(latest, request) : latest;
  }

  /** Takes the card out of the inbox. It never throws: false means that it was settled, or the server is away. */
  cancel(id: string): Promise<boolean> {
    return this.#notify(`${pathOf(id)}/cancel`, {});
  }

  /** Sets a claim aside, for one `redeem` with `resume`. It never throws: false means that the approval is spent. */
  suspend(id: string, claimKey: string): Promise<boolean> {
    return this.#notify(`${pathOf(id)}/suspend`, {}, claimKey);
  }

  /** Records how the action went. It never throws: false means that this could not be recorded. */
  report(id: string, { status, ending, detail }: OutcomeReport): Promise<boolean> {
    return this.#notify(`${pathOf(id)}/outcome`, { status, ending, detail: fitText(detail, DETAIL_LENGTH) });
  }

  /** `report`, for a caller that has the call's `callId` or its action, and not its decision. It resolves to that. */
  reportCall(outcome: CallOutcome): Promise<Decision | undefined> {
    return this.#decision({
      method: "POST",
      path: "/outcomes",
      body: { ...outcome, detail: fitText(outcome.detail, DETAIL_LENGTH) },
      // The same action may have been approved before, and never have run.
      isOnce: outcome.callId === undefined,
      signal: AbortSignal.timeout(FAREWELL_MS),
    }).catch(() => undefined);
  }

  /** This agent's own decisions, newest first. */
  list(filter: DecisionFilter & { limit?: number; cursor?: string } = {}): Promise<DecisionPage> {
    const given = Object.entries(filter).filter(([, value]) => value !== undefined);
    const query = new URLSearchParams(given.map(([name, value]) => [name, String(value)]));
    return this.#connection.send({ method: "GET", path: `/decisions?${query}` });
  }

  /** What would happen to this request. Nothing is recorded. */
  judge(request: DecisionRequest, { signal }: CallOptions = {}): Promise<Judgement> {
    return this.#connection.send({ method: "POST", path: "/judge", body: withTaskFitted(request), signal });
  }

  /** Takes a skill's definition, or a whole MCP, Anthropic or OpenAI tool definition. An unchanged one adds no version. */
  registerSkill(name: string, definition: object, { signal }: CallOptions = {}): Promise<Skill> {
    const path = `/skills/${encodeURIComponent(name)}`;
    return this.#connection.send({ method: "PUT", path, body: definition, signal });
  }

  /** Whose key this is. */
  me({ signal }: CallOptions = {}): Promise<Me> {
    return this.#connection.send({ method: "GET", path: "/me", signal });
  }

  #notify(path: string, body: object, idempotencyKey?: string): Promise<boolean> {
    const signal = AbortSignal.timeout(FAREWELL_MS);
    return this.#connection.send({ method: "POST", path, body, idempotencyKey, signal }).then(
      () => true,
      () => false,
    );
  }

  async #decision(call: ApiRequest): Promise<Decision> {
    const decision = await this.#connection.send<Decision>(call);
    if (typeof decision.id !== "string" || typeof decision.status !== "string") {
      throw new SaysoError("bad_response", "The server's reply is not a decision. Check the address.");
    }
    return decision;
  }
}

/** `redeem`, for a decision that was made for this one call. Nobody can use that twice, so routine work skips the claim. */
export async function claimFresh(
  client: Client,
  decision: Decision,
  action: Action | undefined,
  options: FactOptions,
): Promise<ClaimedApproval> {
  // While a call was held, what it was judged by may have changed.
  const wasHeld = decision.result?.decidedAt !== decision.createdAt;
  return isSettledByRules(decision) && !wasHeld
    ? withInput(decision, action)
    : client.redeem(decision, action, options);
}

/** Claims what a person approved, for a caller that will act on the word alone. It throws unless that may happen. */
export async function claimAnswer(
  client: Client,
  decision: Decision,
  { action }: DecisionRequest,
  { idempotencyKey, signal, facts }: AskOptions = {},
): Promise<Decision> {
  if (idempotencyKey === undefined) return (await claimFresh(client, decision, action, { signal, facts })).decision;
  // Under the caller's own key an answer can be read again, as after a crash. An action still runs only once.
  return (await client.redeem(decision, action, { signal, facts, claimKey: action ? undefined : idempotencyKey }))
    .decision;
}

function withInput(decision: Decision, action: Action | undefined): ClaimedApproval {
  return { decision, input: approvedResult(decision).input ?? action?.input ?? {} };
}

export function approvedResult(decision: Decision): Result {
  if (decision.status !== "approved" || !decision.result) throw new NotApprovedError(decision);
  return decision.result;
}

/** Settled by rules alone, with no person involved. */
export function isSettledByRules({ result }: Decision): boolean {
  return result !== null && result.decidedBy.length > 0 && result.decidedBy.every(({ kind }) => kind === "rule");
}

function pathOf(id: string): string {
  return `/decisions/${encodeURIComponent(id)}`;
}

function randomKey(): string {
  return crypto.randomUUID();
}

/** Runs `work` with a signal that aborts a little after `signal` does. */
async function withGrace<T>(signal: AbortSignal | undefined, work: (later: AbortSignal) => Promise<T>): Promise<T> {
  const later = new AbortController();
  let timer: ReturnType<typeof setTimeout> | undefined;
  const startTimer = (): void => {
    timer = setTimeout(() => later.abort(signal?.reason), FAREWELL_MS);
  };
  signal?.addEventListener("abort", startTimer);
  try {
    return await work(later.signal);
  } finally {
    clearTimeout(timer);
    signal?.removeEventListener("abort", startTimer);
  }
}
