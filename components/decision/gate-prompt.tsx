import { Fingerprint, UsersRound } from "lucide-react";
import type { ReactNode } from "react";
import { describeApprovers } from "@/components/policy/labels";
import type { GateStage } from "@/lib/contract/decision";
import { AgentText } from "./agent-text";

/** A gate's question, and who has signed where a rule asks for particular people or for several. */
export function GatePrompt({ stage: { questions, approvals, passkey } }: { stage: GateStage }): ReactNode {
  const { needed, given, by, approvers, named = [], notRequester } = approvals;
  // A group may be large, and its name says more than its emails.
  const who = approvers && describeApprovers((named.length === 1 && named[0]) || approvers);
  const signatures = [
    needed > 1 && `${given} of ${needed} approvals`,
    by.length > 0 && `Signed by ${by.map(({ name }) => name).join(", ")}`,
    who !== undefined && `For ${who || "nobody"} to approve`,
    notRequester && "Not whoever asked",
  ].filter(Boolean);
  return (
    <div className="min-w-0 flex-1 wrap-anywhere">
      <h3 className="max-h-32 overflow-y-auto text-base font-semibold">
        <AgentText>{questions[0]?.title ?? ""}</AgentText>
      </h3>
      {signatures.length > 0 && (
        <p className="mt-0.5 flex gap-1.5 text-xs text-muted">
          <UsersRound className="mt-px size-3.5 shrink-0" />
          {signatures.join(" · ")}
        </p>
      )}
      {passkey && (
        <p className="mt-0.5 flex gap-1.5 text-xs text-muted">
          <Fingerprint className="mt-px size-3.5 shrink-0" />A yes needs your passkey
        </p>
      )}
    </div>
  );
}
