import { queryOptions, useQuery } from "@tanstack/react-query";
import { meSchema, type Me } from "@/lib/contract/access";
import { api } from "./client";

export type Person = Extract<Me, { kind: "person" }>;

export const meQuery = queryOptions({
  queryKey: ["me"],
  queryFn: ({ signal }) => api.get("/me", meSchema.options[0], { signal }),
  staleTime: 60_000,
});

/** The signed-in person. The shell draws no page until they are known. */
export function useMe(): Person {
  const { data } = useQuery(meQuery);
  if (!data) throw new Error("useMe is only for pages inside the shell");
  return data;
}
