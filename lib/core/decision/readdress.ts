import type { DecisionState } from "./state";

export interface EmailChange {
  from: string;
  to: string;
}

export function withNewEmail(emails: string[], { from, to }: EmailChange): string[] {
  return emails.includes(from) ? [...new Set(emails.map((email) => (email === from ? to : email)))] : emails;
}

export function isAddressedTo({ assessment: { stage }, escalatedTo, guests = [] }: DecisionState, email: string): boolean {
  return [...escalatedTo, ...guests, ...((stage?.kind === "gate" && stage.approvals.approvers) || [])].includes(email);
}

/** The same people are asked as before, so the signatures and the version stand. */
export function readdress<State extends DecisionState>(state: State, change: EmailChange): State {
  const { assessment, escalatedTo, guests } = state;
  const { stage } = assessment;
  const gate = stage?.kind === "gate" &&
    stage.approvals.approvers && { ...stage, approvals: { ...stage.approvals, approvers: withNewEmail(stage.approvals.approvers, change) } };
  return {
    ...state,
    ...(gate && { assessment: { ...assessment, stage: gate } }),
    ...(guests && { guests: withNewEmail(guests, change) }),
    escalatedTo: withNewEmail(escalatedTo, change),
  };
}
