import * as declared from "@/lib/contract/endpoints/runs";
import type { Run } from "@/lib/contract/runs";
import type { Person } from "@/lib/core/actor";
import type { App } from "@/lib/http/app";
import { endpoint } from "@/lib/http/endpoint";
import type { Turn } from "@/lib/http/turn";
import { browseRuns, showRun, type WhichRun } from "./show-runs";
import { type Order, steerRun } from "./steer-run";

interface Named {
  params: { runId: string };
  query: { agent?: string; owner?: string; project?: string; id?: string };
}

function whichOf({ params, query: { id = params.runId, agent, owner, project } }: Named): WhichRun {
  return { runId: id, agent, owner, project };
}

async function steer(input: Named & { app: App; actor: Person; turn: Turn }, order: Order): Promise<Run> {
  const { app, actor, turn } = input;
  await steerRun(app, actor, whichOf(input), order);
  return showRun(app, actor, whichOf(input), turn);
}

export const runEndpoints = [
  endpoint(declared.listRuns, ({ app, actor, query, turn, http }) =>
    browseRuns(app, actor, query, turn, http.req.raw.signal),
  ),
  endpoint(declared.readRun, (input) => showRun(input.app, input.actor, whichOf(input), input.turn)),
  endpoint(declared.pauseRun, (input) => steer(input, { type: "run.paused" })),
  endpoint(declared.resumeRun, (input) => steer(input, { type: "run.resumed", from: input.body.from })),
  endpoint(declared.stopRun, (input) => steer(input, { type: "run.stopped", note: input.body.note })),
];
