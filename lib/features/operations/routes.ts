import { endpoint } from "@/lib/http/endpoint";
import * as declared from "@/lib/contract/endpoints/operations";
import { markReviewed, unreviewedRestore } from "@/lib/features/restores/restores";
import { checkHealth } from "./health";
import { renderMetrics } from "./metrics";

const health = endpoint(declared.checkHealth, ({ app }) => checkHealth(app));

const metrics = endpoint(declared.readMetrics, async ({ app, actor, http }) =>
  http.body(await renderMetrics(app, actor.projects), 200, {
    "content-type": "text/plain; version=0.0.4; charset=utf-8",
  }),
);

const restore = endpoint(declared.readRestore, async ({ app }) => ({ unreviewed: await unreviewedRestore(app.store) }));

const reviewRestore = endpoint(declared.reviewRestore, async ({ app, actor }) => {
  await markReviewed(app.store, actor);
  return { ok: true as const };
});

export const operationEndpoints = [health, metrics, restore, reviewRestore];
