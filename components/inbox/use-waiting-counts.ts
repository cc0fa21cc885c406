import { useQuery } from "@tanstack/react-query";
import { useCallback } from "react";
import { meQuery } from "@/components/api/me";
import { pendingQuery } from "@/components/api/pending";
import { rowIdOf } from "@/components/api/plan-rows";
import type { DecisionSummary, SummaryPage } from "@/lib/contract/summary";
import { isMineToAnswer } from "./eligibility";

const NONE = { mine: "", all: "" };

/** How many decisions and plans wait, for this person and in all, as text: "" for none, "1000+" past the limit. */
export function useWaitingCounts(): typeof NONE {
  const me = useQuery(meQuery).data;
  const select = useCallback(
    ({ items, nextCursor }: SummaryPage) => {
      const label = (rows: DecisionSummary[]): string =>
        rows.length === 0 ? "" : `${new Set(rows.map(rowIdOf)).size}${nextCursor ? "+" : ""}`;
      return me ? { mine: label(items.filter((row) => isMineToAnswer(row, me))), all: label(items) } : NONE;
    },
    [me],
  );
  return useQuery({ ...pendingQuery, select }).data ?? NONE;
}
