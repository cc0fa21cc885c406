import type { Tone } from "@/components/ui/badge";
import type { Effect } from "@/lib/contract/effects";
import { type Condition, groupNamedBy, type Rule } from "@/lib/contract/policy";

export const THEN_LOOKS: Record<Rule["then"], { label: string; tone: Tone; hint: string }> = {
  allow: { label: "Allow", tone: "success", hint: "Goes through without asking. This is your yes, given in advance." },
  ask: { label: "Ask", tone: "accent", hint: "Always asks, even if it looks routine." },
  stop: { label: "Stop", tone: "warning", hint: "Always asks, and the person has to type yes." },
  deny: { label: "Deny", tone: "danger", hint: "Is refused at once. Nobody is asked." },
};

/** Each finishes "anything that…". */
export const EFFECT_LABELS: Record<Effect, string> = {
  read: "reads",
  local_edit: "edits the project",
  destructive: "deletes data",
  irreversible: "can't be undone",
  production: "touches production",
  external: "changes shared state",
  money: "spends money",
  secrets: "handles secrets",
  unknown: "is unknown to Sayso",
};

export const OPERATOR_LABELS: Record<Condition["op"], string> = {
  "==": "is",
  "!=": "is not",
  "<": "is under",
  "<=": "is at most",
  ">": "is over",
  ">=": "is at least",
  in: "is one of",
  glob: "matches",
};

export function describeApprovers(approvers: string[]): string {
  return approvers
    .map((approver) => (groupNamedBy(approver) ? `the group ${groupNamedBy(approver)}` : approver))
    .join(", ");
}
