import { randomUUID } from "node:crypto";
import type { OutcomeReport } from "@/lib/contract/commands";
import type { Json, JsonObject } from "@/lib/contract/json";
import { LIMITS } from "@/lib/contract/limits";
import { changesBetween } from "@/lib/core/changes";
import { keyOf } from "@/lib/core/questions/values";
import type { ClaimedApproval } from "@/lib/sdk/client";
import { explainRefusal, NotApprovedError } from "@/lib/sdk/errors";
import { fitText } from "@/lib/sdk/fit";
import { isObject } from "@/lib/sdk/is-object";
import { type Admission, UnfitArguments } from "./admission";
import type { Elicitations } from "./elicitations";
import { changeIn, type Ends, errorLine, INVALID_REQUEST, objectIn, setIn } from "./lines";
import { withLongNumbersAsText } from "./long-numbers";
import { type CallRequest, OpenCall } from "./open-call";
import { DROPPED, MAY_HAVE_RUN, outcomeOf, withRemark } from "./outcome";
import type { Tasks } from "./tasks";

export const NEEDS_OWN_ID = "A tool call needs an id of its own.";
const INVALID_PARAMS = -32602;
const CAPABILITIES_KEY = "io.modelcontextprotocol/clientCapabilities";
/** As many as the official client allows. */
const MAX_ROUNDS = 10;
const UNANSWERED = "The server asked for input, and the client left the call there.";

/** A tool has no place for an answer to a person's question, so the proxy takes one more argument. */
const REPLY_ARGUMENT = "sayso_reply";
const HOW_TO_REPLY = `Add your answer to the call as the argument "${REPLY_ARGUMENT}". They see it, and the tool does not.`;

interface Options extends Ends {
  holdSeconds: number;
  admission: Admission;
  elicitations: Elicitations;
  tasks: Tasks;
  report(claimed: ClaimedApproval, outcome: OutcomeReport): void;
  /** Takes work that must end before the proxy does. */
  track(work: Promise<unknown>): void;
}

/** An approved call, as it was last sent to the server. */
interface Sent {
  call: OpenCall;
  claimed: ClaimedApproval;
  id: string | number;
  line: string;
  round: number;
}

/** Sayso would refuse it too, but the stack could overflow on the way there. */
function isTooDeep(value: Json, depth = 0): boolean {
  if (typeof value !== "object" || value === null) return false;
  return depth > LIMITS.nesting || Object.values(value).some((item) => isTooDeep(item, depth + 1));
}

function capabilitiesOf({ params }: CallRequest): Json | undefined {
  return objectIn(params._meta)[CAPABILITIES_KEY];
}

function explainFailure(error: unknown): string {
  if (error instanceof UnfitArguments) return `Sayso: ${error.message}`;
  const refusal = explainRefusal(error);
  return error instanceof NotApprovedError && error.question ? `${refusal} ${HOW_TO_REPLY}` : refusal;
}

function pauseKey({ key }: CallRequest, requestState: Json | undefined): string {
  return key + JSON.stringify(requestState ?? null);
}

/** Takes each `tools/call` from the client's request to the server's last reply. */
export class ToolCalls {
  readonly #open = new Set<OpenCall>();
  /** By the id that the server knows. */
  readonly #running = new Map<Json | undefined, Sent>();
  /** Approved calls that the server paused for the client's input, with what the inbox has answered of it. */
  readonly #paused = new Map<string, { claimed: ClaimedApproval; responses: JsonObject }>();

  constructor(private readonly options: Options) {}

  get running(): OpenCall[] {
    return [...this.#running.values()].map(({ call }) => call);
  }

  /** Whether the client or the server still knows a call by this id. */
  has(id: Json | undefined): boolean {
    return this.#running.has(id) || this.#awaited(id) !== undefined;
  }

  start(line: string, { id, params }: JsonObject, explanation?: string): void {
    if (typeof id !== "string" && typeof id !== "number")
      return this.options.toClient(errorLine(null, INVALID_REQUEST, NEEDS_OWN_ID));
    const parsedInput = objectIn(params).arguments ?? {};
    if (!isObject(params) || typeof params.name !== "string" || !isObject(parsedInput)) {
      const cause = "A tool call needs a name, and its arguments must be an object.";
      return this.options.toClient(errorLine(id, INVALID_PARAMS, cause));
    }
    if (isTooDeep(parsedInput))
      return this.options.toClient(
        errorLine(id, INVALID_PARAMS, `The arguments are nested over ${LIMITS.nesting} deep.`),
      );
    const { [REPLY_ARGUMENT]: reply, ...bare } = parsedInput;
    if (typeof reply === "string") {
      const without = changeIn(line, ["params", "arguments"], [{ path: [REPLY_ARGUMENT], value: undefined }]);
      return this.start(without, { id, params: { ...params, arguments: bare } }, fitText(reply, LIMITS.questionLength));
    }
    const input = withLongNumbersAsText(line, parsedInput);
    const key = keyOf(input === parsedInput ? [params.name, input] : [params.name, input, parsedInput]);
    const request = { id, line, params, tool: params.name, parsedInput, input, explanation, key };
    const paused = this.#takePaused(request);
    const left = !paused && [...this.#open].find((call) => call.left.aborted && call.request.key === key);
    if (left) return left.takeUp(request);

    const call: OpenCall = new OpenCall(request, this.options, () => this.#open.delete(call));
    this.#open.add(call);
    if (paused) this.#forward(call, paused.claimed, paused.responses);
    else this.options.track(this.#admit(call));
  }

  /** Takes the client's cancellation. False if it is the server's to hear as it is. */
  cancel(id: Json | undefined, line: string): boolean {
    const call = this.#awaited(id);
    if (!call) return this.#running.has(id);
    call.cancel();
    const sent = [...this.#running.values()].find((one) => one.call === call);
    if (!sent) return true;
    this.#running.delete(sent.id);
    this.#reportFailure(sent.claimed, `The client cancelled the call before the server replied. ${MAY_HAVE_RUN}`);
    this.options.toServer(sent.id === id ? line : setIn(line, ["params", "requestId"], sent.id));
    return true;
  }

  /** Takes a reply of the server's. False if it answers no tool call. */
  hear(line: string, reply: JsonObject): boolean {
    const sent = this.#running.get(reply.id);
    if (!sent) return false;
    this.#running.delete(reply.id);
    const { call, claimed, id } = sent;
    const { result } = reply;
    if (isObject(result) && result.resultType === "input_required") {
      this.options.track(this.#supplyInput(sent, line, result));
      return true;
    }
    const approved = { asked: call.request.input, claimed };
    if (this.options.tasks.follow(objectIn(result), approved)) {
      call.reply(line, id);
      return true;
    }
    this.options.report(claimed, outcomeOf(reply, claimed));
    call.reply(withRemark(line, ["result"], result, approved), id);
    return true;
  }

  /** Ends a call that will get no reply. False if the id is no tool call's. */
  lose(id: Json | undefined, cause: string): boolean {
    const sent = this.#running.get(id);
    if (!sent) return false;
    this.#running.delete(id);
    this.#reportFailure(sent.claimed, cause);
    sent.call.fail(`Sayso: ${cause}`);
    return true;
  }

  /** Once the server can say no more. */
  end(): void {
    for (const id of this.#running.keys()) this.lose(id, `${DROPPED} ${MAY_HAVE_RUN}`);
    for (const { claimed } of this.#paused.values()) this.#reportFailure(claimed, UNANSWERED);
    this.#paused.clear();
  }

  /** Withdraws every call that the server is not at work on. */
  close(): void {
    const { running } = this;
    for (const call of this.#open) if (!running.includes(call)) call.cancel();
  }

  #reportFailure(claimed: ClaimedApproval, detail: string): void {
    this.options.report(claimed, { status: "failed", detail });
  }

  /** The call whose reply the client waits for under this id. */
  #awaited(id: Json | undefined): OpenCall | undefined {
    return [...this.#open].find((call) => !call.left.aborted && call.request.id === id);
  }

  #takePaused(request: CallRequest): { claimed: ClaimedApproval; responses: JsonObject } | undefined {
    const { requestState, inputResponses } = request.params;
    if (requestState === undefined && inputResponses === undefined) return undefined;
    const key = pauseKey(request, requestState);
    const paused = this.#paused.get(key);
    this.#paused.delete(key);
    return paused;
  }

  async #admit(call: OpenCall): Promise<void> {
    try {
      const claimed = await this.options.admission.admit(call);
      if (call.cancelled.aborted) this.#reportFailure(claimed, "Not run. The client cancelled the call.");
      else this.#forward(call, claimed);
    } catch (error) {
      call.fail(explainFailure(error));
    }
  }

  /** The client's own line goes on, with only what a person changed. */
  #forward(call: OpenCall, claimed: ClaimedApproval, responses: JsonObject = {}): void {
    const { request } = call;
    const { arguments: asked, inputResponses } = request.params;
    const changes = [
      ...changesBetween(isObject(asked) ? request.input : asked, claimed.input, ["arguments"]),
      ...(Object.keys(responses).length > 0
        ? [{ path: ["inputResponses"], value: { ...objectIn(inputResponses), ...responses } }]
        : []),
    ];
    const changed = changeIn(request.line, ["params"], changes);
    const path = ["params", "_meta", CAPABILITIES_KEY];
    const line = this.options.elicitations.declareIn(changed, path, capabilitiesOf(request));
    this.#send({ call, claimed, id: request.id, line, round: 1 });
  }

  #send(sent: Sent): void {
    this.#running.set(sent.id, sent);
    this.options.toServer(sent.line);
  }

  /** Answers the forms among what the server asks for. If that is all, the call goes on without the client. */
  async #supplyInput(sent: Sent, line: string, { inputRequests, requestState }: JsonObject): Promise<void> {
    const { call, claimed, id, round } = sent;
    const { elicitations } = this.options;
    const requests = Object.entries(objectIn(inputRequests));
    const taken = requests.filter(([, request]) => elicitations.takes(objectIn(request), capabilitiesOf(call.request)));
    if (taken.length > 0 && round > MAX_ROUNDS) {
      const detail = `The server still asked for input after ${MAX_ROUNDS} rounds.`;
      call.fail(`Sayso: ${detail}`);
      return this.#reportFailure(claimed, detail);
    }
    const answering = taken.map(async ([name, request]): Promise<[string, Json]> => {
      return [name, await elicitations.answer(objectIn(objectIn(request).params), [call], call.cancelled)];
    });
    const responses = taken.length > 0 ? Object.fromEntries(await Promise.all(answering)) : {};
    if (call.cancelled.aborted) return this.#reportFailure(claimed, UNANSWERED);

    if (taken.length === 0 || taken.length < requests.length) {
      this.#paused.set(pauseKey(call.request, requestState), { claimed, responses });
      const answered = taken.map(([name]) => ({ path: [name], value: undefined }));
      return call.reply(changeIn(line, ["result", "inputRequests"], answered), id);
    }
    const nextId = `sayso-${randomUUID()}`;
    const again = changeIn(
      sent.line,
      [],
      [
        { path: ["id"], value: nextId },
        { path: ["params", "inputResponses"], value: responses },
        { path: ["params", "requestState"], value: requestState },
      ],
    );
    this.#send({ call, claimed, id: nextId, line: again, round: round + 1 });
  }
}
