import type { DecisionRequest } from "@/lib/contract/request";
import type { QuestionContext } from "@/lib/core/questions/types";
import { refuseField } from "@/lib/core/refusal";
import type { App } from "@/lib/services/app";
import type { Asker } from "@/lib/services/policy/consult-policy";

/** Gathers what planning consults. It runs on every create, so a request with no questions costs no query. */
export async function consultMemory(_app: App, _asker: Asker, request: DecisionRequest): Promise<QuestionContext> {
  if (request.skill !== undefined) throw refuseField("invalid_request", "skill", `No skill is named ${request.skill}.`);
  return { skill: null, history: [], carried: [], retry: null };
}
