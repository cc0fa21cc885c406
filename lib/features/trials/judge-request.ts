import type { Judgement } from "@/lib/contract/decision";
import type { DecisionRequest } from "@/lib/contract/request";
import type { Actor } from "@/lib/core/actor";
import { decideCreate, gatherForCreate } from "@/lib/features/decisions/create-decision";
import type { App } from "@/lib/http/app";
import { askerFor, type Impersonation } from "./impersonation";
import { showStage } from "@/lib/core/policy/scopes/wording";

export async function judgeRequest(
  app: App,
  actor: Actor,
  request: DecisionRequest,
  as: Impersonation,
): Promise<Judgement> {
  const asker = await askerFor(app, actor, as);
  const { state } = await decideCreate(app, asker, await gatherForCreate(app, asker, request));
  return { mode: state.mode, verdict: state.assessment.verdict, stage: showStage(state) };
}
