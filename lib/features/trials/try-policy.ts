import type { Backtest, Policy, PolicyChange, PolicyTrial, Treatment } from "@/lib/contract/policy";
import type { Person } from "@/lib/core/actor";
import { judgeInputFor } from "@/lib/core/decision/assess";
import { readAgain } from "@/lib/core/decision/intake";
import { type DecisionState, wasSettledByPerson } from "@/lib/core/decision/state";
import { judge, JUDGE_VERSION } from "@/lib/core/policy";
import type { JudgeContext, Ruling } from "@/lib/core/policy/types";
import { findAgents } from "@/lib/features/agents/queries";
import { decideCreate, gatherForCreate } from "@/lib/features/decisions/create-decision";
import { findIds } from "@/lib/features/decisions/queries";
import { skillDefinitionOf } from "@/lib/features/skills/skill-version";
import type { App } from "@/lib/http/app";
import { Pacer } from "@/lib/record/pacer";
import { eachState } from "@/lib/record/state-groups";
import { ownPlacesOf } from "@/lib/features/policy/consult-policy";
import { applyChange, currentPolicy } from "@/lib/features/policy/project-policy";
import { dayBefore } from "@/lib/features/policy/rule-uses";
import { askerFor } from "./impersonation";

const BACKTEST_DECISIONS = 500;

function judgeAgain(app: App, state: DecisionState, context: JudgeContext): Ruling {
  // Only a server's hints are read differently under another policy.
  const reading = state.request.action?.annotations
    ? readAgain(state, { judgeContext: context, ...ownPlacesOf(app) })
    : state.reading;
  return judge({ ...judgeInputFor({ ...state, reading }, context), openQuestion: null, awaited: [] });
}

function treatmentOf({ verdict: { kind, rule, message }, gate }: Ruling): Treatment {
  if (gate)
    return { kind: gate.requireExplicitYes ? "typed" : "asked", approvals: gate.approvalsNeeded, rule, message };
  return { kind: kind === "DENY" ? "denied" : "automatic", approvals: 0, rule, message };
}

/** What an unsaved policy would do with one request. Nothing is recorded. */
export async function tryPolicy(app: App, admin: Person, project: string, trial: PolicyTrial): Promise<Treatment> {
  const asker = await askerFor(app, admin, { project, agent: trial.agent });
  const command = await gatherForCreate(app, asker, trial.request);
  const { state } = await decideCreate(app, asker, command);
  const context = command.judgeContext;
  const policy = applyChange(context.policy, trial.policy);
  const skillDefinition = command.questionContext.skill?.definition;
  return treatmentOf(judgeAgain(app, state, { ...context, policy, skillDefinition }));
}

/** Judges past decisions under one policy, oldest first, using up its daily limits as it goes. */
function replayer(app: App, policy: Policy, trusted: Set<string>): (state: DecisionState) => Promise<Treatment> {
  let uses: { id: string; at: string }[] = [];
  return async (state) => {
    const since = dayBefore(state.createdAt);
    uses = uses.filter(({ at }) => at > since);
    const counts = new Map<string, number>();
    for (const { id } of uses) counts.set(id, (counts.get(id) ?? 0) + 1);
    const ruling = judgeAgain(app, state, {
      judgeVersion: JUDGE_VERSION,
      agent: { name: state.agent.name, trusted: trusted.has(state.agent.id) },
      policy,
      policyVersion: 0,
      grants: [],
      ruleUses: Object.fromEntries(counts),
      failedLastTime: false,
      historicalSuccess: null,
      skillDefinition: await skillDefinitionOf(app.store, state),
    });
    uses.push(...ruling.decidedBy.map(({ id }) => ({ id, at: state.createdAt })));
    return treatmentOf(ruling);
  };
}

/** The project's latest decisions that a draft would treat differently from the saved policy, newest first. */
export async function backtestPolicy(
  app: App,
  project: string,
  change: PolicyChange,
  abandoned: AbortSignal,
): Promise<Backtest> {
  const { reader } = app.store;
  const { policy } = await currentPolicy(app, project);
  const trusted = new Set((await findAgents(reader, { project, trusted: true })).map(({ id }) => id));
  const underSaved = replayer(app, policy, trusted);
  const underDraft = replayer(app, applyChange(policy, change), trusted);
  const latest = await findIds(
    reader,
    { project, erasedAt: null },
    { orderBy: { seq: "desc" }, take: BACKTEST_DECISIONS },
  );

  const changes: Backtest["changes"] = [];
  const pacer = new Pacer(app.store.feed, abandoned);
  for await (const state of eachState(reader, latest.toReversed())) {
    await pacer.pauseIfDue();
    const [saved, draft] = [await underSaved(state), await underDraft(state)];
    if (saved.kind === draft.kind && saved.approvals === draft.approvals) continue;
    const wasDeniedByPerson = state.status === "denied" && wasSettledByPerson(state);
    changes.unshift({
      id: state.id,
      title: state.title,
      project,
      agent: state.agent.name,
      createdAt: state.createdAt,
      wasDeniedByPerson,
      saved,
      draft,
    });
  }
  return { examined: latest.length, changes };
}
