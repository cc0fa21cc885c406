import { type CallToolResult, McpServer, type RequestId } from "@modelcontextprotocol/server";
import { idParams } from "@/lib/contract/endpoints/declaration";
import { toProblem } from "@/lib/http/problem";
import { LIMITS } from "@/lib/contract/limits";
import type { Problem } from "@/lib/contract/problem";
import { decisionRequestSchema } from "@/lib/contract/request";
import type { AgentActor } from "@/lib/core/actor";
import type { DecisionState } from "@/lib/core/decision/state";
import { refuseField } from "@/lib/core/refusal";
import { validate } from "@/lib/core/validate";
import type { App } from "@/lib/http/app";
import { createDecision } from "@/lib/features/decisions/create-decision";
import { runCommand } from "@/lib/features/decisions/run-command";
import { waitForDecision } from "@/lib/features/decisions/wait-for-decision";
import { explainFailure } from "@/lib/http/failures";
import type { Turn } from "@/lib/http/turn";
import manifest from "@/package.json";
import { describeSkills } from "./describe-skills";
import { handOver } from "./hand-over";
import { askSchema, cancelSchema, confirmSchema, skillsSchema, standingSchema, waitSchema } from "./schemas";

const INSTRUCTIONS =
  "Sayso reaches the person you work for. Call `confirm` before anything that is hard to undo, costs money, " +
  "touches production or affects other people, and `ask` when you need a choice from them. " +
  "With a `skill` (see `skills`) or a `schema`, the person is asked for the parameters that you lack. " +
  "Go ahead only on the status `approved`. On `pending`, call `wait` until it changes.";

const MAX_LISTED_OPTIONS = 50;

export interface Caller {
  app: App;
  agent: AgentActor;
  requestId: string;
  hangUp: AbortSignal;
  turn: Turn;
  /** What any server can find this call's decision by. */
  handle?: string;
}

/** Runs the work of one JSON-RPC request, as its own caller. */
export type RunCall = (id: RequestId, work: (caller: Caller) => Promise<CallToolResult>) => Promise<CallToolResult>;

/** There is no tool to answer with: only people answer. */
export function createServer(run: RunCall): McpServer {
  const server = new McpServer(
    { name: "sayso", version: manifest.version },
    { instructions: INSTRUCTIONS, capabilities: { tools: { listChanged: false } } },
  );
  const common = { outputSchema: standingSchema, annotations: { destructiveHint: false, openWorldHint: false } };

  server.registerTool(
    "confirm",
    {
      ...common,
      inputSchema: confirmSchema,
      description: "Get leave to do something. Routine work is approved at once; anything else goes to a person.",
    },
    ({ waitSeconds, ...request }, { mcpReq }) =>
      run(mcpReq.id, (caller) => reply(caller, create(caller, request, waitSeconds))),
  );
  server.registerTool(
    "ask",
    {
      ...common,
      inputSchema: askSchema,
      description: "Ask a person one or more questions. Put all that you need in one call.",
    },
    ({ waitSeconds, ...request }, { mcpReq }) =>
      run(mcpReq.id, (caller) => reply(caller, ask(caller, request, waitSeconds))),
  );
  server.registerTool(
    "wait",
    {
      ...common,
      inputSchema: waitSchema,
      annotations: { readOnlyHint: true, openWorldHint: false },
      description: "Keep waiting for a request that is still pending.",
    },
    ({ id, waitSeconds }, { mcpReq }) => run(mcpReq.id, (caller) => reply(caller, wait(caller, id, waitSeconds))),
  );
  server.registerTool(
    "cancel",
    {
      ...common,
      inputSchema: cancelSchema,
      description: "Withdraw a pending request that you no longer need answered.",
    },
    ({ id }, { mcpReq }) => run(mcpReq.id, (caller) => reply(caller, cancel(caller, id))),
  );
  server.registerTool(
    "skills",
    {
      inputSchema: skillsSchema,
      annotations: { readOnlyHint: true, openWorldHint: false },
      description: "List the skills that `confirm` and `ask` take by name, or read the schema of one.",
    },
    ({ name }, { mcpReq }) =>
      run(mcpReq.id, (caller) =>
        resultOf(caller, async () => {
          await caller.turn.takeHeavy();
          return describeSkills(caller.app, caller.agent, name);
        }),
      ),
  );
  return server;
}

async function ask(
  caller: Caller,
  request: { questions?: object[]; skill?: string; schema?: unknown },
  waitSeconds: number | undefined,
): Promise<DecisionState> {
  if (!request.questions?.length && (request.skill ?? request.schema) === undefined)
    throw refuseField("invalid_request", "questions", "Give at least one, or a skill or a schema.");
  return create(caller, request, waitSeconds);
}

async function create(caller: Caller, request: object, waitSeconds: number | undefined): Promise<DecisionState> {
  const valid = validate(decisionRequestSchema, request, "arguments");
  const { state } = await createDecision(caller.app, caller.agent, valid, { fromModel: true, handle: caller.handle });
  if (state.status !== "pending") return state;
  const latest = await wait(caller, state.id, waitSeconds);
  // A caller that hung up never learned the id, so nobody could collect the answer.
  return latest.status === "pending" && caller.hangUp.aborted ? cancel(caller, state.id) : latest;
}

/** Checks a decision's id, and waits for the turn that its size calls for. */
async function turnTo({ app, turn }: Caller, given: string): Promise<string> {
  const id = validate(idParams.id, given, "id");
  await turn.take(await app.store.states.bytesToRead(id));
  return id;
}

async function wait(caller: Caller, id: string, seconds = Infinity): Promise<DecisionState> {
  const { app, agent, hangUp, turn } = caller;
  return waitForDecision(app, agent, await turnTo(caller, id), {
    turn,
    seconds: hangUp.aborted ? 0 : Math.min(seconds, LIMITS.mcpWaitSeconds),
    onHangUp: (stop) => hangUp.addEventListener("abort", stop),
  });
}

export async function cancel(caller: Caller, id: string): Promise<DecisionState> {
  const { app, agent } = caller;
  return runCommand(app, agent, await turnTo(caller, id), { type: "cancel", by: agent });
}

/** A model sees only the text, so the hints go into that. */
function explain({ detail, suggestions = [], availableOptions }: Problem): string {
  const hints = suggestions.length > 0 ? [`Nearest: ${suggestions.join(", ")}.`] : [];
  if (availableOptions) {
    const more = availableOptions.length - MAX_LISTED_OPTIONS;
    const listed = availableOptions.slice(0, MAX_LISTED_OPTIONS).join(", ") || "none";
    hints.push(`Available: ${listed}${more > 0 ? ` and ${more} more` : ""}.`);
  }
  return [detail, ...hints].join(" ");
}

async function resultOf(caller: Caller, work: () => Promise<Record<string, unknown>>): Promise<CallToolResult> {
  try {
    const structuredContent = await work();
    return { structuredContent, content: [{ type: "text", text: JSON.stringify(structuredContent) }] };
  } catch (error) {
    const text = explain(toProblem(explainFailure(caller.app, error, caller.requestId)));
    return { isError: true, content: [{ type: "text", text }] };
  }
}

function reply(caller: Caller, work: Promise<DecisionState>): Promise<CallToolResult> {
  return resultOf(caller, async () => handOver(caller.app, caller.agent, await work, caller.hangUp));
}
