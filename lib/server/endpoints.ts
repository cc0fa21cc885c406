import { erasureEndpoints } from "@/lib/features/erasure/routes";
import { trialEndpoints } from "@/lib/features/trials/routes";
import { endpoint, type Endpoint } from "@/lib/http/endpoint";
import { machineEndpoints } from "@/lib/features/machines/routes";
import { housekeepingEndpoints } from "@/lib/features/housekeeping/routes";
import { mcpEndpoints } from "@/lib/features/mcp/routes";
import { readOpenApi } from "@/lib/contract/endpoints/operations";
import type { JsonObject } from "@/lib/contract/json";
import { signInEndpoints } from "@/lib/features/people/sign-in-routes";
import { answerEndpoints } from "@/lib/features/decisions/answer-routes";
import { auditEndpoints } from "@/lib/features/audit/routes";
import { batchEndpoints } from "@/lib/features/decisions/batches/routes";
import { dashboardEndpoints } from "@/lib/features/dashboard/routes";
import { decisionEndpoints } from "@/lib/features/decisions/routes";
import { streamEndpoints } from "@/lib/features/decisions/stream-routes";
import { agentEndpoints } from "@/lib/features/agents/routes";
import { notificationEndpoints } from "@/lib/features/notifications/routes";
import { pushEndpoints } from "@/lib/features/notifications/push/routes";
import { observingEndpoints } from "@/lib/features/observing/routes";
import { operationEndpoints } from "@/lib/features/operations/routes";
import { passkeyEndpoints } from "@/lib/features/people/passkeys/routes";
import { signOnEndpoints } from "@/lib/features/people/sign-on/routes";
import { policyEndpoints } from "@/lib/features/policy/routes";
import { replayEndpoints } from "@/lib/features/audit/replay-routes";
import { runEndpoints } from "@/lib/features/supervision/routes";
import { skillEndpoints } from "@/lib/features/skills/routes";
import { teamEndpoints } from "@/lib/features/people/team-routes";

const openApi = endpoint(readOpenApi, async ({ app }): Promise<JsonObject> => {
  const { openApiDocument } = await import("@/lib/http/openapi");
  const declarations = ENDPOINTS.map(({ declaration }) => declaration);
  return openApiDocument(declarations, app.config.publicUrl) as JsonObject;
});

export const ENDPOINTS: Endpoint[] = [
  ...decisionEndpoints,
  ...answerEndpoints,
  ...batchEndpoints,
  ...runEndpoints,
  ...skillEndpoints,
  ...policyEndpoints,
  ...trialEndpoints,
  ...streamEndpoints,
  ...replayEndpoints,
  ...auditEndpoints,
  ...erasureEndpoints,
  ...mcpEndpoints,
  ...dashboardEndpoints,
  ...observingEndpoints,
  ...signInEndpoints,
  ...signOnEndpoints,
  ...passkeyEndpoints,
  ...agentEndpoints,
  ...machineEndpoints,
  ...housekeepingEndpoints,
  ...teamEndpoints,
  ...notificationEndpoints,
  ...pushEndpoints,
  ...operationEndpoints,
  openApi,
];
