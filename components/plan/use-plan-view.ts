import { useQuery, useQueryClient, type UseQueryResult } from "@tanstack/react-query";
import { useState } from "react";
import { api, type ApiError } from "@/components/api/client";
import { decisionQuery } from "@/components/api/decisions";
import { type Person, useMe } from "@/components/api/me";
import { isPlanId, rowIdOf } from "@/components/api/plan-rows";
import { planQuery, storePlan } from "@/components/api/plans";
import { useLiveRefresh } from "@/components/api/use-live-refresh";
import { whyCannotApprove } from "@/components/inbox/eligibility";
import { readPlan } from "@/lib/contract/endpoints/batches";
import type { Plan } from "@/lib/contract/plan";

const REFRESH_MS = 500;

export interface PlanView {
  query: UseQueryResult<Plan, ApiError>;
  /** A step's id, or the plan's own for its questions. */
  shownId: string;
  /** What the plan needs next. */
  nextId: string | undefined;
  /** Rises with each of the person's own answers, which give a fresh card. */
  turn: number;
  show: (id: string) => void;
  /** After the person's own answer: on to what the plan needs next, or out of the plan. */
  moveOn: () => void;
  /** The same, for an answer that brought the plan back with it. */
  moveOnWith: (plan: Plan) => Promise<void>;
}

function nextOf({ id, stage, decisions }: Plan, me: Person): string | undefined {
  if (stage) return id;
  const mine = decisions.find((step) => step.stage?.kind === "gate" && !whyCannotApprove(step.stage, me));
  return (mine ?? decisions.find((step) => step.stage))?.id;
}

/** A link to a step shows that step, unless something else must be answered before it. */
function firstOf(plan: Plan, openedId: string, me: Person): string {
  const opened = plan.decisions.find(({ id }) => id === openedId);
  if (opened && (opened.status !== "pending" || (opened.stage && !plan.stage))) return opened.id;
  return nextOf(plan, me) ?? plan.decisions.at(-1)?.id ?? plan.id;
}

/**
 * Which part of a plan is on screen. Undefined for a decision that is in none. Another person's answer to a gate leaves
 * that gate in view, as it does any card, so that no other gate slips under a finger.
 */
export function usePlanView(openedId: string, onFinished: (planId: string) => void): PlanView | undefined {
  const me = useMe();
  const client = useQueryClient();
  const { data: planId = openedId } = useQuery({
    ...decisionQuery(openedId),
    enabled: false,
    gcTime: 0,
    select: rowIdOf,
  });
  const isPlan = isPlanId(planId);
  const query = useQuery({ ...planQuery(planId), enabled: isPlan });
  const plan = query.data;
  const isStep = (id: string | null): boolean => plan?.decisions.some((step) => step.id === id) ?? true;
  useLiveRefresh(["plan", planId], ({ decisionId }) => isPlan && isStep(decisionId), REFRESH_MS);

  const [turn, setTurn] = useState(0);
  const [shown, setShown] = useState<{ id: string; isAsking: boolean }>();
  const isAsking = Boolean(plan?.stage);
  if (plan && shown?.isAsking !== isAsking) {
    const isOvertaken = !shown || isAsking || shown.id === planId;
    setShown({ id: isOvertaken ? firstOf(plan, shown ? planId : openedId, me) : shown.id, isAsking });
  }
  if (!isPlan) return undefined;

  async function moveOnWith(answered: Plan): Promise<void> {
    const id = nextOf(answered, me);
    // A step that was looked at while it was held must not appear as it was then.
    if (id && id !== planId) await client.prefetchQuery({ ...decisionQuery(id), staleTime: 0 });
    storePlan(client, answered);
    setTurn((before) => before + 1);
    if (id) setShown({ id, isAsking: answered.stage !== null });
    else onFinished(planId);
  }
  return {
    query,
    shownId: shown?.id ?? planId,
    nextId: plan && nextOf(plan, me),
    turn,
    show: (id) => setShown({ id, isAsking }),
    // If the plan cannot be fetched, the settled step stays in view, with a way on once it can.
    moveOn: () => void api(readPlan, { params: { id: planId } }).then(moveOnWith, () => {}),
    moveOnWith,
  };
}
