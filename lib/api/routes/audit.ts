import { endpoint, idParams } from "@/lib/api/endpoint";
import { replaySchema, verificationSchema } from "@/lib/contract/audit";
import { word } from "@/lib/contract/fields";
import { decisionFilterShape } from "@/lib/contract/listing";
import { exportJsonLines } from "@/lib/services/audit/export-record";
import { replayDecision } from "@/lib/services/audit/replay-decisions";
import { verifyChain } from "@/lib/services/audit/verify-chain";

/** Pulls a piece only when the client is ready for it. A failure cuts the connection, so no part passes for the whole. */
function streamOf(pieces: AsyncGenerator<string>): ReadableStream<Uint8Array> {
  return new ReadableStream({
    async pull(controller) {
      const { done, value } = await pieces.next();
      if (done) controller.close();
      else controller.enqueue(Buffer.from(value));
    },
  });
}

const replay = endpoint(
  {
    method: "get",
    path: "/api/v1/decisions/{id}/replay",
    summary: "Rebuild a decision event by event, and recompute each verdict and menu",
    access: "person",
    params: idParams,
    response: replaySchema,
  },
  ({ app, actor, params }) => replayDecision(app, actor, params.id),
);

const exportRecord = endpoint(
  {
    method: "get",
    path: "/api/v1/audit/export",
    summary: "Download the record",
    access: "auditor",
    query: { format: word(["jsonl"]).optional().describe("`jsonl` by default."), ...decisionFilterShape },
    response: ["application/jsonl"],
  },
  ({ app, query: { format = "jsonl", ...filter }, http }) =>
    http.body(streamOf(exportJsonLines(app, filter)), 200, {
      "content-type": "application/jsonl; charset=utf-8",
      "content-disposition": `attachment; filename="sayso-audit-${new Date().toISOString().slice(0, 10)}.${format}"`,
    }),
);

const verify = endpoint(
  {
    method: "get",
    path: "/api/v1/audit/verify",
    summary: "Check every hash and link of the record",
    access: "auditor",
    response: verificationSchema,
  },
  ({ app }) => verifyChain(app),
);

export const auditEndpoints = [replay, exportRecord, verify];
