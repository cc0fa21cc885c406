import type { OrganisationChange, PolicyChange } from "@/lib/contract/policy";
import type { PolicyTrial, Treatment, TrialResult } from "@/lib/contract/trials";
import type { Person } from "@/lib/core/actor";
import { judgeInputFor } from "@/lib/core/decision/assess";
import { unlessEmpty } from "@/lib/core/decision/consulted";
import { readAgain } from "@/lib/core/decision/intake";
import type { DecisionState } from "@/lib/core/decision/state";
import { judge } from "@/lib/core/policy";
import { policyInForce } from "@/lib/core/policy/in-force";
import { explainShortfalls } from "@/lib/core/policy/shortfalls";
import type { JudgeContext, JudgeInput, PolicyInForce, Ruling } from "@/lib/core/policy/types";
import { decideCreate, gatherForCreate } from "@/lib/features/decisions/create-decision";
import type { App } from "@/lib/http/app";
import { countSpent } from "@/lib/features/policy/budget-uses";
import { consultTeam, ownPlacesOf } from "@/lib/features/policy/consult-policy";
import { currentOrganisationPolicy, currentPolicy } from "@/lib/features/policy/policies";
import { applyChange } from "@/lib/features/policy/project-policy";
import { countRuleUses } from "@/lib/features/policy/rule-uses";
import { askerFor } from "./impersonation";

/** An unsaved change to either policy. */
export interface Draft {
  project?: PolicyChange;
  organisation?: OrganisationChange;
}

export async function inForceUnder(app: App, project: string, draft: Draft): Promise<PolicyInForce> {
  const policy = applyChange((await currentPolicy(app, project)).policy, draft.project ?? {});
  return policyInForce(
    (await app.store.directory.read()).namesOfProject(project),
    policy,
    draft.organisation?.rules ?? (await currentOrganisationPolicy(app)).rules,
  );
}

export function inputUnder(app: App, state: DecisionState, context: JudgeContext): JudgeInput {
  // Only a server's hints are read differently under another policy.
  const reading = state.request.action?.annotations
    ? readAgain(state, { judgeContext: context, ...ownPlacesOf(app) })
    : state.reading;
  return { ...judgeInputFor({ ...state, reading }, context), openQuestion: null, awaited: [] };
}

export function treatmentOf({ verdict: { kind, rule, organisation, message }, gate }: Ruling): Treatment {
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
