import { type QueryClient, queryOptions, type UseQueryOptions } from "@tanstack/react-query";
import { readPlan } from "@/lib/contract/endpoints/batches";
import type { Plan } from "@/lib/contract/plan";
import { api, type ApiError } from "./client";
import { storeRows } from "./pending";

/** Responses can overtake each other. The list hears of the steps too, so that a finished plan leaves it at once. */
function takeIn(client: QueryClient, received: Plan): Plan {
  const held = client.getQueryData<Plan>(["plan", received.id]);
  if (held && held.version > received.version) return held;
  storeRows(client, received.decisions);
  return received;
}

export function planQuery(id: string): UseQueryOptions<Plan, ApiError, Plan, string[]> {
  return queryOptions({
    queryKey: ["plan", id],
    queryFn: async ({ client, signal }) => takeIn(client, await api(readPlan, { params: { id }, signal })),
    gcTime: 0,
  });
}

export function storePlan(client: QueryClient, received: Plan): void {
  client.setQueryData(["plan", received.id], takeIn(client, received));
}
