import type { Answer } from "@/lib/contract/commands";
import type { Person } from "@/lib/core/actor";
import type { DecisionState } from "@/lib/core/decision/state";
import { spendOnAnswer } from "@/lib/features/people/passkeys/use-passkey";
import { ownPlacesOf } from "@/lib/features/policy/consult-policy";
import type { App } from "@/lib/http/app";
import { newSalt } from "@/lib/record/ids";
import { retryOnConflict } from "@/lib/record/store";
import { shareAnswers } from "./batches/share-answers";
import { siblingsOf } from "./batches/siblings";
import { commitChanges } from "./commit";
import { judgeContextOf, withJudgeContexts } from "./judge-context";
import { loadDecision } from "./load-decision";
import { shareInPlan } from "./plans/answer-plan";
import { decideChange } from "./run-command";
import { requireScopeStanding } from "./run-scopes";

/** Answers a stage, and in the same commit the items of its batch that ask the same questions. */
export async function answerDecision(
  app: App,
  by: Person,
  id: string,
  answer: Answer,
  inBulk = false,
): Promise<DecisionState> {
  const { passkey, version } = answer;
  const passkeyId = passkey && (await spendOnAnswer(app, by, passkey, { decisionId: id, version }));
  return retryOnConflict(app.store, async () => {
    const before = await loadDecision(app, by, id);
    const judgeContext = await judgeContextOf(app, before);
    const reached = (before.step ? [] : await siblingsOf(app, by, before)).filter(
      ({ state }) => answer.shareWith?.includes(state.id) ?? true,
    );
    const siblings = await withJudgeContexts(app, reached);

    const { change, refusal } = await decideChange(app, by, before, {
      type: "answer",
      by,
      answer,
      inBulk,
      passkeyId,
      judgeContext,
      ...ownPlacesOf(app),
      salt: newSalt(),
      sealKey: app.config.secret,
    });
    await requireScopeStanding(app, change);
    const changes = before.step
      ? await shareInPlan(app, by, change, answer)
      : [change, ...shareAnswers(change, siblings)];

    await commitChanges(app, changes);
    if (refusal) throw refusal;
    return change.state;
  });
}
