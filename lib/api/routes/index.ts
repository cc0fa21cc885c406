import { endpoint, type Endpoint } from "@/lib/api/endpoint";
import { mcpEndpoints } from "@/lib/api/mcp/routes";
import { jsonObjectSchema, type JsonObject } from "@/lib/contract/json";
import { accessEndpoints } from "./access";
import { answerEndpoints } from "./answers";
import { auditEndpoints } from "./audit";
import { batchEndpoints } from "./batches";
import { dashboardEndpoints } from "./dashboard";
import { decisionEndpoints } from "./decisions";
import { eventEndpoints } from "./events";
import { keyEndpoints } from "./keys";
import { notificationEndpoints } from "./notifications";
import { operationEndpoints } from "./operations";
import { policyEndpoints } from "./policy";
import { replayEndpoints } from "./replay";
import { skillEndpoints } from "./skills";
import { teamEndpoints } from "./team";

const openApi = endpoint(
  { method: "get", path: "/api/openapi.json", summary: "This document", access: "public", response: jsonObjectSchema },
  async ({ app }): Promise<JsonObject> => {
    const { openApiDocument } = await import("@/lib/api/openapi");
    const declarations = ENDPOINTS.map(({ declaration }) => declaration);
    return openApiDocument(declarations, app.config.publicUrl) as JsonObject;
  },
);

export const ENDPOINTS: Endpoint[] = [
  ...decisionEndpoints,
  ...answerEndpoints,
  ...batchEndpoints,
  ...skillEndpoints,
  ...policyEndpoints,
  ...eventEndpoints,
  ...replayEndpoints,
  ...auditEndpoints,
  ...mcpEndpoints,
  ...dashboardEndpoints,
  ...accessEndpoints,
  ...keyEndpoints,
  ...teamEndpoints,
  ...notificationEndpoints,
  ...operationEndpoints,
  openApi,
];
