import { setImmediate } from "node:timers/promises";
import type { Preview, PreviewRequest } from "@/lib/contract/preview";
import type { Actor } from "@/lib/core/actor";
import { assess } from "@/lib/core/decision/assess";
import { asDecider } from "@/lib/core/decision/evolve";
import { checkAnswers } from "@/lib/core/questions";
import { refuseField } from "@/lib/core/refusal";
import type { App } from "@/lib/services/app";
import { askerFor, draftDecision, type Impersonation } from "@/lib/services/decisions/draft-decision";
import { surroundingsFor } from "@/lib/services/decisions/surroundings";

/** Plays a request through some stages of answers, as the inbox would. Nothing is stored. */
export async function previewRequest(
  app: App,
  actor: Actor,
  { request, answers = [] }: PreviewRequest,
  as: Impersonation,
): Promise<Preview> {
  const asker = await askerFor(app, actor, as);
  const { judgeContext } = await surroundingsFor(app, asker, request);
  let { state } = await draftDecision(app, asker, request);
  for (const [at, given] of answers.entries()) {
    const { stage } = state.assessment;
    if (stage?.kind !== "questions")
      throw refuseField("invalid_request", `answers.${at}`, "No question is open by then.");
    const answered = [...state.answered, { by: asDecider(actor), answers: checkAnswers(given, stage.questions) }];
    state = { ...state, answered, assessment: assess({ ...state, answered }, judgeContext).assessment };
    await setImmediate();
  }
  const { verdict, stage, values, parameters } = state.assessment;
  return { mode: state.mode, verdict, stage, values, parameters };
}
