import type { Decider } from "@/lib/contract/decision";
import type {
  Backtest,
  OrganisationChange,
  PolicyChange,
  PolicyTrial,
  Treatment,
  TrialResult,
} from "@/lib/contract/policy";
import type { Person } from "@/lib/core/actor";
import { judgeInputFor } from "@/lib/core/decision/assess";
import { unlessEmpty } from "@/lib/core/decision/consulted";
import { readAgain } from "@/lib/core/decision/intake";
import { type DecisionState, listedStatusOf, wasSettledByPerson } from "@/lib/core/decision/state";
import { judge, JUDGE_VERSION } from "@/lib/core/policy";
import { withUses } from "@/lib/core/policy/budgets";
import { policyInForce } from "@/lib/core/policy/in-force";
import { explainShortfalls } from "@/lib/core/policy/shortfalls";
import type { JudgeContext, JudgeInput, PolicyInForce, Ruling } from "@/lib/core/policy/types";
import { shorten } from "@/lib/core/shorten";
import { dayBefore } from "@/lib/core/time";
import { findAgents } from "@/lib/features/agents/queries";
import { decideCreate, gatherForCreate } from "@/lib/features/decisions/create-decision";
import { findIds } from "@/lib/features/decisions/queries";
import { skillDefinitionOf } from "@/lib/features/skills/skill-version";
import type { App } from "@/lib/http/app";
import { Pacer } from "@/lib/record/pacer";
import { eachState } from "@/lib/record/state-groups";
import { countSpent } from "@/lib/features/policy/budget-uses";
import { consultTeam, ownPlacesOf } from "@/lib/features/policy/consult-policy";
import { currentlyInForce, currentOrganisationPolicy, currentPolicy } from "@/lib/features/policy/policies";
import { applyChange } from "@/lib/features/policy/project-policy";
import { countRuleUses } from "@/lib/features/policy/rule-uses";
import { warningsAbout } from "@/lib/features/policy/stranded";
import { askerFor } from "./impersonation";

const BACKTEST_DECISIONS = 500;
const EXCERPT_LENGTH = 160;

/** An unsaved change to either policy. */
export interface Draft {
  project?: PolicyChange;
  organisation?: OrganisationChange;
}

async function inForceUnder(app: App, project: string, draft: Draft): Promise<PolicyInForce> {
  const policy = applyChange((await currentPolicy(app, project)).policy, draft.project ?? {});
  return policyInForce(
    (await app.store.directory.read()).namesOfProject(project),
    policy,
    draft.organisation?.rules ?? (await currentOrganisationPolicy(app)).rules,
  );
}

function inputUnder(app: App, state: DecisionState, context: JudgeContext): JudgeInput {
  // Only a server's hints are read differently under another policy.
  const reading = state.request.action?.annotations
    ? readAgain(state, { judgeContext: context, ...ownPlacesOf(app) })
    : state.reading;
  return { ...judgeInputFor({ ...state, reading }, context), openQuestion: null, awaited: [] };
}

function treatmentOf({ verdict: { kind, rule, organisation, message }, gate }: Ruling): Treatment {
  const cause = { rule, organisation, message };
  if (!gate) return { kind: kind === "DENY" ? "denied" : "automatic", approvals: 0, ...cause };
  const { requireExplicitYes, approvalsNeeded, approvers, notRequester, passkey } = gate;
  return {
    kind: requireExplicitYes ? "typed" : "asked",
    approvals: approvalsNeeded,
    approvers,
    notRequester,
    passkey,
    ...cause,
  };
}

/** What a draft would do with one request. Nothing is recorded. */
export async function tryPolicy(
  app: App,
  admin: Person,
  project: string,
  draft: Draft,
  { agent, request }: Omit<PolicyTrial, "policy">,
): Promise<TrialResult> {
  const asker = await askerFor(app, admin, { project, agent });
  const command = await gatherForCreate(app, asker, request);
  const { state } = await decideCreate(app, asker, command);
  const policy = await inForceUnder(app, project, draft);
  const input = inputUnder(app, state, {
    ...command.judgeContext,
    ...(await consultTeam(app, asker.owner?.id, request)),
    policy,
    ruleUses: await countRuleUses(app, project, policy.rules),
    spent: await countSpent(app, project, policy.rules, request),
    skillDefinition: command.questionContext.skill?.definition,
  });
  const treatment = treatmentOf(judge(input));
  return treatment.kind === "automatic"
    ? treatment
    : { ...treatment, shortfalls: unlessEmpty(explainShortfalls(input)) };
}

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
      judgeVersion: JUDGE_VERSION,
      agent: { ...app.store.directory.latest.namesOf(state.agent), trusted: trusted.has(state.agent.id) },
      policy,
      policyVersion: 0,
      grants: [],
      ruleUses: {},
      failedLastTime: false,
      historicalSuccess: null,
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
