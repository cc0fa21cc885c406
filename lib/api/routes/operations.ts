import { endpoint } from "@/lib/api/endpoint";
import { healthSchema } from "@/lib/contract/health";
import { checkHealth } from "@/lib/services/health";

const health = endpoint(
  {
    method: "get",
    path: "/api/health",
    summary: "Test the database and the disk",
    access: "public",
    response: healthSchema,
  },
  ({ app }) => checkHealth(app),
);

const metrics = endpoint(
  {
    method: "get",
    path: "/api/metrics",
    summary: "Metrics for Prometheus",
    access: "auditor",
    response: ["text/plain"],
  },
  async ({ app, http }) =>
    http.body(await app.metrics.render(), 200, { "content-type": "text/plain; version=0.0.4; charset=utf-8" }),
);

export const operationEndpoints = [health, metrics];
