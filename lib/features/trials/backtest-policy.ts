import type { Decider } from "@/lib/contract/decision";
import type { PolicyChange } from "@/lib/contract/policy";
import type { Backtest, Treatment } from "@/lib/contract/trials";
import { type DecisionState, listedStatusOf, wasSettledByPerson } from "@/lib/core/decision/state";
import { judge } from "@/lib/core/policy";
import { bareContext } from "@/lib/core/policy/bare-input";
import { withUses } from "@/lib/core/policy/budgets";
import type { JudgeContext, PolicyInForce } from "@/lib/core/policy/types";
import { shorten } from "@/lib/core/shorten";
import { dayBefore } from "@/lib/core/time";
import { findAgents } from "@/lib/features/agents/queries";
import { findIds } from "@/lib/features/decisions/queries";
import { consultTeam } from "@/lib/features/policy/consult-policy";
import { currentlyInForce } from "@/lib/features/policy/policies";
import { warningsAbout } from "@/lib/features/policy/stranded";
import { skillDefinitionOf } from "@/lib/features/skills/skill-version";
import type { App } from "@/lib/http/app";
import { Pacer } from "@/lib/record/pacer";
import { eachState } from "@/lib/record/state-groups";
import { type Draft, inForceUnder, inputUnder, treatmentOf } from "./try-policy";

const BACKTEST_DECISIONS = 500;
const EXCERPT_LENGTH = 160;

/** Judges past decisions, oldest first, using up daily limits and budgets as it goes. */
function replayer(
  app: App,
  policyOf: (project: string) => Promise<PolicyInForce>,
  trusted: Set<string>,
): (state: DecisionState) => Promise<Treatment> {
  const policies = new Map<string, PolicyInForce>();
  let uses: { by: Decider; project: string; at: string }[] = [];
  return async (state) => {
    const { project, createdAt } = state;
    const policy = policies.get(project) ?? (await policyOf(project));
    policies.set(project, policy);
    const since = dayBefore(createdAt);
    uses = uses.filter(({ at }) => at > since);
    const context: JudgeContext = {
      ...bareContext(policy, state.agent.name),
      agent: { ...app.store.directory.latest.namesOf(state.agent), trusted: trusted.has(state.agent.id) },
      skillDefinition: await skillDefinitionOf(app.store, state),
      ...(await consultTeam(app, state.owner?.id, state.request)),
    };
    const counted = uses.filter((use) => use.by.organisation ?? use.project === project).map(({ by }) => by);
    const ruling = judge(inputUnder(app, state, withUses(context, counted)));
    uses.push(...ruling.decidedBy.map((by) => ({ by, project, at: createdAt })));
    return treatmentOf(ruling);
  };
}

function demandsOf({ kind, approvals, approvers, notRequester, passkey }: Treatment): string {
  return JSON.stringify([kind, approvals, approvers?.toSorted(), notRequester, passkey]);
}

/** Every call of a tool or a skill may have the same title. A command is its own. */
function excerptOf({ title, request, assessment }: DecisionState): string | undefined {
  const values = Object.entries(request.action?.input ?? assessment.parameters)
    .map(([key, value]) => [key, typeof value === "string" ? value : JSON.stringify(value)] as const)
    .filter(([, text], _at, all) => all.length > 1 || !title.includes(text));
  return shorten(values.map((pair) => pair.join(": ")).join(", "), EXCERPT_LENGTH) || undefined;
}

/** The latest decisions that a draft would treat differently, newest first: a project's, or with null everyone's. */
export async function backtestPolicy(
  app: App,
  project: string | null,
  change: PolicyChange,
  abandoned: AbortSignal,
): Promise<Backtest> {
  const { reader } = app.store;
  const scope = project === null ? {} : { project };
  const draft: Draft = project === null ? { organisation: change } : { project: change };
  const trusted = new Set((await findAgents(reader, { ...scope, trusted: true })).map(({ id }) => id));
  const underSaved = replayer(app, async (name) => (await currentlyInForce(app, name)).policy, trusted);
  const underDraft = replayer(app, (name) => inForceUnder(app, name, draft), trusted);
  const latest = await findIds(
    reader,
    { ...scope, erasedAt: null },
    { orderBy: { seq: "desc" }, take: BACKTEST_DECISIONS },
  );

  const changes: Backtest["changes"] = [];
  const pacer = new Pacer(app.store.feed, abandoned);
  for await (const state of eachState(reader, latest.toReversed())) {
    await pacer.pauseIfDue();
    const [saved, drafted] = [await underSaved(state), await underDraft(state)];
    if (demandsOf(saved) === demandsOf(drafted)) continue;
    changes.unshift({
      id: state.id,
      title: state.title,
      project: state.project,
      agent: app.store.directory.latest.namesOf(state.agent).name,
      excerpt: excerptOf(state),
      createdAt: state.createdAt,
      wasDeniedByPerson: listedStatusOf(state) === "denied" && wasSettledByPerson(state),
      saved,
      draft: drafted,
    });
  }
  return { examined: latest.length, changes, warnings: await warningsAbout(app, project, change.rules) };
}
