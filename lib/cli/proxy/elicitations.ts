import { tell } from "@/lib/cli/terminal";
import type { Decision } from "@/lib/contract/decision";
import type { Json, JsonObject } from "@/lib/contract/json";
import type { ListedQuestion } from "@/lib/contract/question";
import type { DecisionRequest } from "@/lib/contract/request";
import { shorten } from "@/lib/core/shorten";
import { claimFresh, isSettledByRules } from "@/lib/sdk/client";
import { messageOf } from "@/lib/sdk/errors";
import { isObject } from "@/lib/sdk/is-object";
import { contentOf, questionsOf } from "./form";
import { type Inbox, withoutSecrets } from "./inbox";
import { objectIn, setIn } from "./lines";
import type { OpenCall } from "./open-call";

export type ElicitationMode = "auto" | "always" | "never";

const TITLE_LENGTH = 400;
const MESSAGE_LENGTH = 20_000;
const CANCEL = { action: "cancel" };

/** A client that names no mode means forms. */
function shows(mode: Json, capabilities: Json | undefined): boolean {
  const { elicitation } = objectIn(capabilities);
  if (!isObject(elicitation)) return false;
  return Object.hasOwn(elicitation, String(mode)) || (mode === "form" && elicitation.url === undefined);
}

/** Markdown that shows the text as it is. */
function asPlainText(text: string): string {
  return text.replace(/^/gm, "    ");
}

function questionsIn(params: JsonObject): ListedQuestion[] | undefined {
  return (params.mode ?? "form") === "form" ? questionsOf(params) : undefined;
}

/** Answers a server's elicitations from the inbox, in the place of its client. */
export class Elicitations {
  constructor(
    private readonly inbox: Inbox,
    private readonly mode: ElicitationMode,
  ) {}

  /** Adds forms to the client's `capabilities`, which stand at `path` in the line, if the inbox will show them. */
  declareIn(line: string, path: string[], capabilities: Json | undefined): string {
    if (!isObject(capabilities) || this.mode === "never" || shows("form", capabilities)) return line;
    return setIn(line, [...path, "elicitation"], { ...objectIn(capabilities.elicitation), form: {} });
  }

  /** Whether the proxy answers this request. What has no place in the inbox goes to a client that can show it. */
  takes({ method, params }: JsonObject, capabilities: Json | undefined): boolean {
    if (method !== "elicitation/create" || this.mode === "never") return false;
    if (this.mode === "auto" && shows("form", capabilities)) return false;
    if (!shows(objectIn(params).mode ?? "form", capabilities)) return true;
    return questionsIn(objectIn(params)) !== undefined;
  }

  /** The elicitation's result. `calls` are those that it may belong to. It never throws. */
  async answer(params: JsonObject, calls: OpenCall[], signal: AbortSignal): Promise<JsonObject> {
    try {
      const shown = withoutSecrets(this.inbox, params);
      const questions = questionsIn(shown);
      if (!questions) throw new Error("It is a link, asks for a secret, or has a field that no form may have.");
      const decision = await this.#ask(this.#requestFor(String(shown.message), questions, calls), calls, signal);
      if (decision.status === "denied") return { action: "decline" };
      if (decision.status !== "approved" || isSettledByRules(decision)) return CANCEL;

      const schema = objectIn(params.requestedSchema);
      const content = contentOf(schema, decision.result?.parameters ?? {});
      const { findFault } = await import("@/lib/core/questions/schema/find-fault");
      const fault = findFault(schema, content);
      if (fault) throw new Error(`The answer ${fault}.`);
      await claimFresh(this.inbox.client, decision, undefined, { signal });
      return { action: "accept", content };
    } catch (error) {
      if (!signal.aborted) tell(`Sayso cancelled an elicitation of ${this.inbox.server}. ${messageOf(error)}`);
      return CANCEL;
    }
  }

  #requestFor(message: string, questions: ListedQuestion[], calls: OpenCall[]): DecisionRequest {
    const { server, runId, timeoutSeconds } = this.inbox;
    const tools = [...new Set(calls.map(({ request }) => request.tool))].join(" or ");
    const heading = `${server} asks${tools && `, for ${tools}`}: ${message}`;
    const title = shorten(heading.replace(/\s+/g, " "), TITLE_LENGTH);
    const details = title === heading ? undefined : asPlainText(shorten(message, MESSAGE_LENGTH));
    return { title, details, questions, runId, timeoutSeconds };
  }

  async #ask(request: DecisionRequest, calls: OpenCall[], signal: AbortSignal): Promise<Decision> {
    const { client } = this.inbox;
    const decision = await client.create(request);
    try {
      const waiting = client.wait(decision, { signal });
      await Promise.all(calls.map((call) => call.whileAsking(decision.url, () => waiting)));
      return await waiting;
    } catch (error) {
      await client.cancel(decision.id);
      throw error;
    }
  }
}
