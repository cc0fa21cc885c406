import type { Decider, GateStage } from "@/lib/contract/decision";
import type { Effect } from "@/lib/contract/effects";
import type { Steering } from "@/lib/contract/events/run-events";
import type { JsonObject } from "@/lib/contract/json";
import type { Group } from "@/lib/contract/groups";
import type { Policy, Rule } from "@/lib/contract/policy";
import type { DecisionRequest } from "@/lib/contract/request";
import type { SkillDefinition } from "@/lib/contract/skill";
import type { Verdict } from "@/lib/contract/verdict";
import type { Found } from "@/lib/core/actions/findings";
import type { Reading } from "@/lib/core/actions/types";
import type { Scope } from "@/lib/contract/scopes";
import type { Names } from "@/lib/core/directory";

export interface Grant {
  id: string;
  key: string;
  /** The name of the person who gave it. */
  by: string;
  /** Absent on a grant of format 1 or 2. */
  scope?: Scope;
}

export interface Never {
  id: string;
  key: string;
  by: string;
  /** The denial on which it was said. */
  decisionId: string;
  note?: string;
}

export type RuleInForce = Rule & { organisation?: true };

/** A project's policy, with the organisation's rules ahead of its own. */
export type PolicyInForce = Omit<Policy, "rules"> & { rules: RuleInForce[] };

/** Everything outside the request that the cascade consults. The record holds or names it, so that replay can recompute. */
export interface JudgeContext {
  judgeVersion: number;
  agent: Names & { trusted: boolean };
  /** Only if it was renamed, and some rule names a project. `policy` already follows from it. */
  project?: Names;
  policy: PolicyInForce;
  policyVersion: number;
  organisationVersion?: number;
  /** With their active members. */
  groups?: Group[];
  /** The requester's account, if they have an active one. */
  requesterId?: string;
  /** Each active person's email by their id. No verdict needs it: it tells whose signature no longer stands. */
  emails?: Record<string, string>;
  /** Millionths spent in the last day, by `keyOfRule` and then by the digest of `per`. What is under "" counts for all. */
  spent?: Record<string, Record<string, number>>;
  /** The scopes in force for this agent and run. */
  grants: Grant[];
  nevers?: Never[];
  /** Uses in the last day of each rule that has a `maxPerDay`, by `keyOfRule`. */
  ruleUses: Record<string, number>;
  failedLastTime: boolean;
  /** The share of recorded outcomes that succeeded, once there are five. */
  historicalSuccess: number | null;
  /** Set while its run is paused or stopped. */
  steering?: Steering;
  /** The version of its skill that a decision names, if it names one. */
  skillDefinition?: SkillDefinition;
}

export interface JudgeInput {
  /** As recorded: secrets masked, and any edit applied. */
  request: DecisionRequest;
  /** The request's `cost` was then stated for another action. */
  isEditedByHand?: boolean;
  reading: Reading;
  context: JudgeContext;
  /** The effects of the named skill. An admin's are believed; an agent's own only if that agent is trusted. */
  skill: { effects: Effect[]; byAdmin: boolean } | null;
  /** The effects that the schema declares for the values chosen so far. */
  chosenEffects: Effect[];
  /** What those values' own words admit to, and the effects of listed options. These only ever add a risk. */
  admitted: Found[];
  /** The titles of the listed questions that nobody has said no to. A yes to one is as good as a yes to a title. */
  proposed: string[];
  parameters: JsonObject;
  /** Some parameter is under a key that the schema does not name. */
  hasOtherValues?: boolean;
  /** The ids of the parameters that a person has yet to settle. */
  awaited: string[];
  /** The title of the first open question. */
  openQuestion: string | null;
  /** Only the request's `text` raised it, so the verdict of a gate stands. */
  isOpenForText?: boolean;
  /** The title of a lone yes/no, which is asked as the gate. */
  gateQuestion: string | null;
}

export interface Gate extends Omit<GateStage["approvals"], "needed" | "given" | "by"> {
  /** Why a person is asked, in one sentence. */
  message: string;
  requireExplicitYes: boolean;
  /** Each yes needs a fresh passkey. */
  passkey?: true;
  approvalsNeeded: number;
  /** The keys of the scopes that would together let it through. Empty if none is on offer. */
  scopeKeys: string[];
  /** The ids of the nevers that match. */
  stoppedBy?: string[];
  /** The places of the parts whose commands a rule or a never matched. */
  ruled?: number[];
}

export interface Ruling {
  verdict: Verdict;
  /** The gate that applies once no question is open. It is set even while one is. */
  gate: Gate | null;
  /** The rules and grants that let it through or denied it without a person. */
  decidedBy: Decider[];
}
