import { endpoint } from "@/lib/http/endpoint";
import * as declared from "@/lib/contract/endpoints/replay";
import { judgeToday } from "./judge-today";
import { replayDecision } from "./replay-decisions";
import { replayRun, replayTries } from "./replay-slices";

const decision = endpoint(declared.replayDecision, ({ app, actor, params }) => replayDecision(app, actor, params.id));

const today = endpoint(declared.judgeToday, ({ app, actor, params }) => judgeToday(app, actor, params.id));

const run = endpoint(declared.replayRun, async ({ app, actor, params, query, http, turn }) => {
  await turn.takeHeavy();
  return replayRun(app, actor, params.runId, query, http.req.raw.signal);
});

const tries = endpoint(declared.replayTries, async ({ app, actor, params, http, turn }) => {
  await turn.takeHeavy();
  return replayTries(app, actor, params.id, http.req.raw.signal);
});

export const replayEndpoints = [decision, today, run, tries];
