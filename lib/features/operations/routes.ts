import { DONE } from "@/lib/contract/access";
import { endpoint } from "@/lib/http/endpoint";
import * as declared from "@/lib/contract/endpoints/operations";
import { Refusal } from "@/lib/core/refusal";
import { markReviewed, unreviewedRestore } from "@/lib/features/restores/restores";
import { clientFile } from "./client-file";
import { checkHealth } from "./health";
import { renderMetrics } from "./metrics";

const health = endpoint(declared.checkHealth, ({ app }) => checkHealth(app));

const metrics = endpoint(declared.readMetrics, async ({ app, actor, http }) =>
  http.body(await renderMetrics(app, actor.projects), 200, {
    "content-type": "text/plain; version=0.0.4; charset=utf-8",
  }),
);

const client = endpoint(declared.readClient, ({ http }) => {
  const file = clientFile();
  if (!file) throw new Refusal("not_found", "This server was started without its client. Run `npm run build cli`.");
  const etag = `"${file.build}"`;
  const headers = { etag, "cache-control": "no-cache" };
  // A proxy that compresses it marks the tag as weak, and a cache may send several.
  if (http.req.header("if-none-match")?.includes(etag)) return http.body(null, 304, headers);
  return http.body(file.bytes(), 200, { ...headers, "content-type": "text/javascript; charset=utf-8" });
});

const restore = endpoint(declared.readRestore, async ({ app }) => ({ unreviewed: await unreviewedRestore(app.store) }));

const reviewRestore = endpoint(declared.reviewRestore, async ({ app, actor }) => {
  await markReviewed(app.store, actor);
  return DONE;
});

export const operationEndpoints = [health, metrics, client, restore, reviewRestore];
