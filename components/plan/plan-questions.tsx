import { useQuery, useQueryClient } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { api, type ApiError } from "@/components/api/client";
import { decisionQuery } from "@/components/api/decisions";
import { noticeRefusedAnswer } from "@/components/api/ended-sign-in";
import { deliveries, isInDoubt, REPLY_LIMIT_MS } from "@/components/inbox/deliveries";
import { BLANK_DRAFT, drafts } from "@/components/inbox/drafts";
import { OpenCard } from "@/components/inbox/open-card";
import { Loaded } from "@/components/ui/states";
import { toast } from "@/components/ui/toast";
import type { Decision } from "@/lib/contract/decision";
import { answerPlan, denyPlan, goBackInPlan } from "@/lib/contract/endpoints/batches";
import type { Plan } from "@/lib/contract/plan";
import { RISK_LEVELS } from "@/lib/contract/verdict";
import { PlanSteps } from "./plan-steps";
import type { PlanView } from "./use-plan-view";

/** The plan's questions in the form that a card takes. `step` lends what a plan has none of, such as its agent. */
function asCard({ id, version, stage, canGoBack, decisions }: Plan, step: Decision): Decision {
  const level = RISK_LEVELS.findLast((one) =>
    decisions.some(({ risk, status }) => risk === one && status === "pending"),
  );
  const verdict = { ...step.verdict, risk: { ...step.verdict.risk, level: level ?? "high" } };
  const text = stage?.userWords.join("\n") ?? null;
  return { ...step, id, version, status: "pending", stage, canGoBack, verdict, text, action: null, batchId: null };
}

/** The parameters of all the steps, asked together. */
export function PlanQuestions({
  plan,
  view,
  isSelecting,
}: {
  plan: Plan;
  view: PlanView;
  isSelecting: boolean;
}): ReactNode {
  const { id, version, decisions } = plan;
  const client = useQueryClient();
  const step = useQuery({ ...decisionQuery(decisions[0]?.id ?? ""), staleTime: Infinity });

  async function send(post: (call: { params: { id: string }; signal: AbortSignal }) => Promise<Plan>): Promise<void> {
    if (deliveries.get(id).sending) return;
    deliveries.change(id, { sending: "now", failure: null });
    try {
      const answered = await post({ params: { id }, signal: AbortSignal.timeout(REPLY_LIMIT_MS) });
      drafts.change(id, BLANK_DRAFT);
      if (!answered.decisions.some(({ status }) => status === "pending"))
        toast("Every step of the plan is settled.", "neutral");
      await view.moveOnWith(answered);
    } catch (thrown) {
      const error = thrown as ApiError;
      noticeRefusedAnswer(error);
      const label = isInDoubt(error) ? "Not confirmed" : "Not recorded";
      const message = `Your answer ${isInDoubt(error) ? "is not confirmed" : "was not recorded"}. ${error.message}`;
      deliveries.change(id, { failure: { label, message, version } });
      // The card shows a failure only while it stays as it was.
      await client.invalidateQueries({ queryKey: ["plan", id] });
      if (client.getQueryData<Plan>(["plan", id])?.version !== version) {
        deliveries.change(id, { failure: null });
        toast(message, "danger");
      }
    } finally {
      deliveries.change(id, { sending: false });
    }
  }

  const steps = (
    <>
      <PlanSteps view={view} />
      <p className="mb-5 text-sm text-muted">
        These are asked once for the whole plan. A step that needs a yes asks for it next, and any other goes ahead.
        Denying here ends the whole plan.
      </p>
    </>
  );
  return (
    <Loaded query={step}>
      {(first) => (
        <OpenCard
          decision={asCard(plan, first)}
          isSelecting={isSelecting}
          onSettled={view.moveOn}
          plan={{
            steps,
            commands: {
              answer: ({ reply, answers }) => {
                const body = { version, reply, answers, note: drafts.get(id).note || undefined };
                void send((call) => api(answerPlan, { ...call, body }));
              },
              deny: (note) => void send((call) => api(denyPlan, { ...call, body: { note: note || undefined } })),
              goBack: () => void send((call) => api(goBackInPlan, { ...call, body: { version } })),
            },
          }}
        />
      )}
    </Loaded>
  );
}
