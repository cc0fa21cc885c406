// A decision names the policy and the skill that it was judged with. Each is defined once, and in full, by
// an earlier event. To let a decision refer to something more, give it a `Reference` here: the server's look-up, the
// export and offline replay all follow from that.
import type { AuditEvent } from "@/lib/contract/audit";
import { asTyped, type EventData, type EventType } from "@/lib/contract/events/catalogue";
import { DEFAULT_POLICY, type OrganisationPolicy, type VersionedPolicy } from "@/lib/contract/policy";
import type { RunContext } from "@/lib/contract/run-context";
import type { NamedSkill } from "@/lib/core/decision/consulted";
import type { JudgedEvent } from "@/lib/core/decision/events";
import type { DecisionState } from "@/lib/core/decision/state";
import { policyInForce } from "@/lib/core/policy/in-force";
import type { JudgeContext } from "@/lib/core/policy/types";

/** The part of each defining event's data that judging needs. */
interface Definitions {
  "policy.updated": Pick<EventData<"policy.updated">, "policy">;
  "organisation_policy.updated": Pick<EventData<"organisation_policy.updated">, "rules">;
  "skill.registered": Pick<EventData<"skill.registered">, "definition">;
  /** No verdict needs it, and it may have been erased. */
  "run.described": Pick<EventData<"run.described">, "context">;
}

export type DefiningType = keyof Definitions;
export type Definition<Type extends DefiningType = DefiningType> = Definitions[Type];

export interface Reference<Type extends DefiningType = DefiningType> {
  /** The type of the event that defines it. */
  type: Type;
  /** Unique in a record, and fit for a sentence. */
  name: string;
  /** Of that event, where it is referred to by that. */
  seq?: number;
}

/** Gives the data of a definition by its name. */
export type AtHand = Pick<ReadonlyMap<string, object>, "get">;

export const JUDGED_EVENTS = ["decision.created", "decision.assessed"] as const satisfies EventType[];

export function policyReference(project: string, version: number): Reference<"policy.updated"> {
  return { type: "policy.updated", name: `version ${version} of the policy of ${project}` };
}

export function organisationReference(version: number): Reference<"organisation_policy.updated"> {
  return { type: "organisation_policy.updated", name: `version ${version} of the organisation's policy` };
}

/** `project` is that of the decision. A skill for every project belongs to none. */
export function skillReference(
  project: string | null,
  { name, version, byAdmin, inProject }: Omit<NamedSkill, "byUntrusted">,
): Reference<"skill.registered"> {
  return {
    type: "skill.registered",
    name: `version ${version} of the skill ${name}${byAdmin && !inProject ? "" : ` of ${project}`}`,
  };
}

function contextReference(seq: number): Reference<"run.described"> {
  return { type: "run.described", name: `the context in event ${seq}`, seq };
}

export function contextAt({ contextSeq }: DecisionState, atHand: AtHand): RunContext | undefined {
  if (contextSeq === undefined) return undefined;
  return (atHand.get(contextReference(contextSeq).name) as Definition<"run.described"> | undefined)?.context;
}

/** What a line of the record defines, if anything. */
export function definedBy(line: AuditEvent): Reference | null {
  if (line.data === null) return null;
  const { type, data } = asTyped<EventType>(line);
  if (type === "run.described") return contextReference(line.seq);
  if (type === "policy.updated") return policyReference(data.project, data.version);
  if (type === "organisation_policy.updated") return organisationReference(data.version);
  return type === "skill.registered" ? skillReference(data.project, { ...data, byAdmin: data.project === null }) : null;
}

/** The copy of its skill that a decision of format 1 or 2 began with. An export of that time may hold no other. */
export function copiedSkill(line: AuditEvent): [Reference, Definition] | null {
  if (line.type !== "decision.created" || line.data === null) return null;
  const { project, questionContext } = asTyped<"decision.created">(line).data;
  const skill = questionContext?.skill;
  return skill?.definition ? [skillReference(project, skill), { definition: skill.definition }] : null;
}

/** What a line of one of this project's decisions refers to. Data that was mangled refers to nothing. */
export function referencesOf(line: AuditEvent, project: string): Reference[] {
  if (!JUDGED_EVENTS.some((type) => type === line.type)) return [];
  try {
    const { type, data } = asTyped<JudgedEvent["type"]>(line);
    const { policy, policyVersion, organisationVersion } = data.judgeContext;
    const skill = type === "decision.created" ? data.questionContext?.skill : null;
    const contextSeq = type === "decision.created" ? data.contextSeq : undefined;
    return [
      ...(typeof contextSeq === "number" ? [contextReference(contextSeq)] : []),
      ...(policy || policyVersion === 0 ? [] : [policyReference(project, policyVersion)]),
      ...(organisationVersion ? [organisationReference(organisationVersion)] : []),
      ...(skill ? [skillReference(project, skill)] : []),
    ];
  } catch {
    return [];
  }
}

export class MissingDefinition extends Error {
  constructor(readonly reference: Reference) {
    super(`${reference.name} is not at hand`);
  }
}

function need<Type extends DefiningType>(reference: Reference<Type>, atHand: AtHand): Definition<Type> {
  const definition = atHand.get(reference.name);
  if (!definition) throw new MissingDefinition(reference);
  return definition as Definition<Type>;
}

export interface JudgedUnder {
  policy: VersionedPolicy;
  organisation?: OrganisationPolicy;
}

export function policiesAt({ project }: DecisionState, { data }: JudgedEvent, atHand: AtHand): JudgedUnder {
  const { policy: copy, policyVersion, organisationVersion: version } = data.judgeContext;
  const policy =
    copy ?? (policyVersion === 0 ? DEFAULT_POLICY : need(policyReference(project, policyVersion), atHand).policy);
  return {
    policy: { ...policy, version: policyVersion },
    organisation: version ? { rules: need(organisationReference(version), atHand).rules, version } : undefined,
  };
}

/** The judge's context of an event, made whole again. `state` is the one that the event led to. */
export function judgeContextAt(state: DecisionState, event: JudgedEvent, atHand: AtHand): JudgeContext {
  const { type, data } = event;
  const { policy, organisation } = policiesAt(state, event, atHand);
  const { judgeVersion, agent, policyVersion, ...recorded } = data.judgeContext;
  const { skill } = state.questionContext;
  const copied = type === "decision.created" ? data.questionContext?.skill?.definition : undefined;
  return {
    judgeVersion,
    agent,
    policyVersion,
    project: recorded.project,
    policy: policyInForce(recorded.project ?? { name: state.project }, policy, organisation?.rules),
    organisationVersion: organisation?.version,
    groups: recorded.groups,
    requesterId: recorded.requesterId,
    spent: recorded.spent,
    grants: recorded.grants ?? [],
    nevers: recorded.nevers,
    ruleUses: recorded.ruleUses ?? {},
    failedLastTime: recorded.failedLastTime ?? false,
    historicalSuccess: recorded.historicalSuccess ?? null,
    steering: recorded.steering,
    skillDefinition: skill ? (copied ?? need(skillReference(state.project, skill), atHand).definition) : undefined,
  };
}
