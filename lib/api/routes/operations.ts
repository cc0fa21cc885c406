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

export const operationEndpoints = [health];
