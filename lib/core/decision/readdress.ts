import type { Stage } from "@/lib/contract/decision";
import type { DecisionState } from "./state";

export interface EmailChange {
  from: string;
  to: string;
}

export function withNewEmail(emails: string[], { from, to }: EmailChange): string[] {
  return emails.includes(from) ? [...new Set(emails.map((email) => (email === from ? to : email)))] : emails;
}

export function isAddressedTo(
  { assessment: { stage }, escalatedTo, guests = [], request, alsoAsk }: DecisionState,
  email: string,
): boolean {
  const { approvers = [], named = [] } = stage?.kind === "gate" ? stage.approvals : {};
  return [...escalatedTo, ...guests, ...approvers, ...named.flat(), alsoAsk, request.requester?.toLowerCase()].includes(
    email,
  );
}

function readdressStage(before: Stage, change: EmailChange): Stage {
  const stage = before.alsoAsked === change.from ? { ...before, alsoAsked: change.to } : before;
  if (stage.kind !== "gate") return stage;
  const { approvers, named } = stage.approvals;
  const approvals = {
    ...stage.approvals,
    ...(approvers && { approvers: withNewEmail(approvers, change) }),
    ...(named && { named: named.map((list) => withNewEmail(list, change)) }),
  };
  return { ...stage, approvals };
}

/** The same people are asked, and barred, as before. So the signatures and the version stand. */
export function readdress<State extends DecisionState>(state: State, change: EmailChange): State {
  const { assessment, escalatedTo, guests, request, thread } = state;
  const { stage } = assessment;
  return {
    ...state,
    ...(stage && { assessment: { ...assessment, stage: readdressStage(stage, change) } }),
    ...(state.alsoAsk === change.from && { alsoAsk: change.to }),
    ...(guests && { guests: withNewEmail(guests, change) }),
    ...(thread && {
      thread: thread.map((round) => (round.guests ? { ...round, guests: withNewEmail(round.guests, change) } : round)),
    }),
    ...(request.requester?.toLowerCase() === change.from && { request: { ...request, requester: change.to } }),
    escalatedTo: withNewEmail(escalatedTo, change),
  };
}
