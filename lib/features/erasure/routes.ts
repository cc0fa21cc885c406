import * as declared from "@/lib/contract/endpoints/erasure";
import { show } from "@/lib/features/decisions/load-decision";
import { endpoint } from "@/lib/http/endpoint";
import { runScan } from "@/lib/http/scans";
import { compactRecord } from "./compact";
import { eraseDecisions, eraseOne } from "./erase-decisions";
import { previewErasure } from "./preview-erasure";
import { listRetention, previewRetention, readRetention, setRetention } from "./retention";
import { weighRecord } from "./weigh-record";

export const erasureEndpoints = [
  endpoint(declared.eraseDecision, async ({ app, actor, params, body }) => {
    const { state, compacted } = await eraseOne(app, actor, params.id, body.reason);
    return { ...show(app, state), compacted };
  }),
  endpoint(declared.previewErasure, (call) =>
    runScan(call, (abandoned) => previewErasure(call.app, call.body, abandoned)),
  ),
  endpoint(declared.eraseDecisions, ({ app, actor, body }) => eraseDecisions(app, actor, body)),
  endpoint(declared.listRetention, async ({ app }) => ({ items: await listRetention(app) })),
  endpoint(declared.readRetention, ({ app, params }) => readRetention(app, params.name)),
  endpoint(declared.setRetention, ({ app, actor, params, body }) => setRetention(app, actor, params.name, body)),
  endpoint(declared.previewRetention, (call) =>
    runScan(call, (abandoned) => previewRetention(call.app, call.params.name, call.body, abandoned)),
  ),
  endpoint(declared.readWeight, ({ app, actor }) => weighRecord(app, actor)),
  endpoint(declared.compactRecord, ({ app }) => compactRecord(app)),
];
