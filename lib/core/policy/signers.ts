import type { GateStage } from "@/lib/contract/decision";
import type { Group } from "@/lib/contract/groups";
import { groupNamedBy, type Rule } from "@/lib/contract/policy";
import type { Gate, JudgeContext, RuleInForce } from "./types";

/** Of two different people, at least one is not whoever asked. */
const NEEDED_WITHOUT_REQUESTER = 2;

export function needsTeam({ approvers, notRequester }: Rule): boolean {
  return notRequester === true || (approvers?.some(groupNamedBy) ?? false);
}

/** The emails of those who are on every list, and so satisfy every rule. */
export function onEveryList(lists: string[][], groups: Group[] = []): string[] {
  const emailsOf = (approver: string): string[] => {
    const group = groupNamedBy(approver);
    return group === undefined ? [approver] : (groups.find(({ name }) => name === group)?.members ?? []);
  };
  const [first = [], ...others] = lists.map((list) => new Set(list.flatMap(emailsOf)));
  return [...first].filter((email) => others.every((list) => list.has(email)));
}

export type Signers = Omit<Gate, "message" | "requireExplicitYes" | "scopeKeys" | "stoppedBy" | "ruled">;

export function signersFor(rules: RuleInForce[], { groups, requesterId }: JudgeContext): Signers {
  const lists = rules.flatMap(({ approvers }) => (approvers ? [approvers] : []));
  const notRequester = rules.some((rule) => rule.notRequester);
  const fewest = notRequester && requesterId === undefined ? NEEDED_WITHOUT_REQUESTER : 1;
  return {
    approvalsNeeded: Math.max(fewest, ...rules.map((rule) => rule.approvals ?? 1)),
    ...(rules.some((rule) => rule.passkey) && { passkey: true }),
    ...(lists.length > 0 && { approvers: onEveryList(lists, groups) }),
    ...(lists.flat().some(groupNamedBy) && { named: lists }),
    ...(rules.some(({ organisation, approvers }) => organisation && approvers) && { noBackups: true }),
    ...(notRequester && { notRequester, barred: requesterId }),
  };
}

/** The emails of all who may sign a gate, or undefined if it names nobody. */
export function namedSigners(
  { approvers, noBackups }: Pick<GateStage["approvals"], "approvers" | "noBackups">,
  escalatedTo: string[],
): string[] | undefined {
  return approvers && [...new Set([...approvers, ...(noBackups ? [] : escalatedTo)])];
}
