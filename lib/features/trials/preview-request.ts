import { randomUUID } from "node:crypto";
import { setImmediate } from "node:timers/promises";
import type { Preview, PreviewRequest } from "@/lib/contract/preview";
import type { Actor, AgentActor } from "@/lib/core/actor";
import type { CreateCommand } from "@/lib/core/decision/create";
import { asDecider } from "@/lib/core/decision/evolve";
import { checkAnswers } from "@/lib/core/questions";
import { refuseField } from "@/lib/core/refusal";
import { decideCreate, gatherForCreate } from "@/lib/features/decisions/create-decision";
import { consultPolicy, ownPlacesOf } from "@/lib/features/policy/consult-policy";
import type { App } from "@/lib/http/app";
import { runTask } from "@/lib/http/run-task";
import { askerFor, type Impersonation } from "./impersonation";
import { showStage } from "@/lib/core/policy/scopes/wording";
import { scopesStandingIn } from "@/lib/features/decisions/run-scopes";

async function gatherForPreview(
  app: App,
  actor: Actor,
  agent: AgentActor,
  { request, draft }: PreviewRequest,
): Promise<CreateCommand> {
  if (!draft) return gatherForCreate(app, agent, request);
  if (request.skill === undefined)
    throw refuseField("invalid_request", "request.skill", "Name the skill that the draft stands for.");
  await runTask(app, { actor, about: draft }, "checkSkill", draft);
  const skill = { name: request.skill, version: 0, byAdmin: actor.kind === "person", definition: draft };
  return {
    judgeContext: await consultPolicy(app, agent, request, scopesStandingIn(app, agent.id, request, null)),
    ...ownPlacesOf(app),
    salt: randomUUID(),
    sealKey: app.config.secret,
    questionContext: { skill, history: [], carried: [], retry: null },
    runDenials: [],
    id: "preview",
    now: new Date().toISOString(),
    agent,
    project: agent.project,
    batchId: null,
    request,
  };
}

/** Plays a request through some stages of answers, as the inbox would. Nothing is stored. */
export async function previewRequest(
  app: App,
  actor: Actor,
  preview: PreviewRequest,
  as: Impersonation,
): Promise<Preview> {
  const asker = await askerFor(app, actor, as);
  const command = await gatherForPreview(app, actor, asker, preview);
  const judgeContext = { ...command.judgeContext, skillDefinition: command.questionContext.skill?.definition };
  let { state } = await decideCreate(app, actor, command);
  for (const [at, given] of (preview.answers ?? []).entries()) {
    const { stage } = state.assessment;
    if (stage?.kind !== "questions")
      throw refuseField("invalid_request", `answers.${at}`, "No question is open by then.");
    const answers = checkAnswers(given, stage.questions);
    const answered = [...state.answered, { by: asDecider(actor), answers, origin: state.id }];
    const subject = { ...state, answered };
    const { assessment } = await runTask(
      app,
      { actor, about: [subject, judgeContext.skillDefinition] },
      "assess",
      subject,
      judgeContext,
    );
    state = { ...subject, assessment };
    // Other requests get their turn between stages.
    await setImmediate();
  }
  const { verdict, values, parameters } = state.assessment;
  return { mode: state.mode, verdict, stage: showStage(state), values, parameters };
}
