import canonicalize from "canonicalize";
import type { Backtest, Rule, Treatment } from "@/lib/contract/policy";
import { type PolicyFile, SETTINGS } from "./policy-file";

const TREATMENTS: Record<Treatment["kind"], string> = {
  automatic: "goes through",
  asked: "asked",
  typed: "needs the typed yes",
  denied: "denied",
};

export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

function changedKeys<T extends object>(before: T, after: T, keys: readonly (keyof T & string)[]): string[] {
  const shown = (value: unknown): string => canonicalize(value) ?? "(none)";
  return keys
    .filter((key) => shown(before[key]) !== shown(after[key]))
    .map((key) => `${key}: ${shown(before[key])} -> ${shown(after[key])}`);
}

function summaryOf({ id, then, match, where }: Rule): string {
  return `${id}: ${then} ${JSON.stringify(match)}${where ? ` where ${JSON.stringify(where)}` : ""}`;
}

/** A line for each difference, and so none if saving the draft would change nothing. */
export function describeChanges(saved: PolicyFile, draft: PolicyFile): string[] {
  const byId = ({ rules }: PolicyFile): Map<string, Rule> => new Map(rules.map((rule) => [rule.id, rule]));
  const [before, after] = [byId(saved), byId(draft)];
  const order = (one: typeof before, other: typeof before): string =>
    [...one.keys()].filter((id) => other.has(id)).join("\n");
  return [
    ...changedKeys(saved, { ...saved, ...draft }, SETTINGS).map((change) => `~ ${change}`),
    ...saved.rules.filter(({ id }) => !after.has(id)).map((rule) => `- ${summaryOf(rule)}`),
    ...draft.rules.flatMap((rule) => {
      const old = before.get(rule.id);
      if (!old) return `+ ${summaryOf(rule)}`;
      const keys = Object.keys({ ...old, ...rule }) as (keyof Rule)[];
      return changedKeys(old, rule, keys).map((change) => `~ ${rule.id}: ${change}`);
    }),
    ...(order(before, after) === order(after, before) ? [] : ["~ the order of the rules"]),
  ];
}

function describeTreatment({ kind, approvals, approvers, notRequester, passkey }: Treatment): string {
  const terms = [
    approvals > 1 && counted(approvals, "approval"),
    approvers && `by ${approvers.join(", ") || "nobody"}`,
    notRequester && "not by whoever asked",
    passkey && "with a passkey",
  ].filter(Boolean);
  return terms.length > 0 ? `${TREATMENTS[kind]} (${terms.join(", ")})` : TREATMENTS[kind];
}

export function describeRejudged(change: Backtest["changes"][number]): string {
  const { id, title, excerpt, agent, project, saved, draft } = change;
  const subject = `${title}${excerpt ? ` (${excerpt})` : ""}`.replace(/\s+/g, " ");
  return `  ${describeTreatment(saved)} -> ${describeTreatment(draft)}: ${subject} [${agent} in ${project}, ${id}]`;
}
