import type { Today } from "@/lib/contract/audit";
import type { Person } from "@/lib/core/actor";
import { readOffline } from "@/lib/core/record/recompute";
import { assess } from "@/lib/core/decision/assess";
import { Refusal } from "@/lib/core/refusal";
import { judgeContextOf } from "@/lib/features/decisions/judge-context";
import type { App } from "@/lib/http/app";
import { loadDecision } from "@/lib/features/decisions/load-decision";
import { showStage } from "@/lib/core/policy/scopes/wording";

/** What today's judge and policy would make of a decision, with the answers that people gave. Nothing is recorded. */
export async function judgeToday(app: App, person: Person, id: string): Promise<Today> {
  const state = await loadDecision(app, person, id);
  if (state.erasure) throw new Refusal("conflict", "This decision was erased, so it cannot be judged again.");
  // Whether its run is paused or stopped now says nothing of the policy.
  const judgeContext = { ...(await judgeContextOf(app, state)), steering: undefined };
  const { mode, assessment } = assess({ ...state, reading: readOffline(state, judgeContext) }, judgeContext);
  return {
    mode,
    verdict: assessment.verdict,
    stage: showStage({ ...state, assessment }),
    policyVersion: judgeContext.policyVersion,
  };
}
