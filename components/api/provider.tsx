"use client";

import { MutationCache, QueryCache, QueryClient, QueryClientProvider } from "@tanstack/react-query";
import { useState, type ReactNode } from "react";
import { ApiError } from "./client";
import { meQuery } from "./me";

function isTransient(error: unknown): boolean {
  return error instanceof ApiError && (error.problem.status === 0 || error.problem.status >= 500);
}

function createClient(): QueryClient {
  // The shell sends the person to sign in once `/me` is refused too.
  function checkSignIn(error: unknown): void {
    if (error instanceof ApiError && error.problem.status === 401) void client.invalidateQueries(meQuery);
  }
  const client = new QueryClient({
    queryCache: new QueryCache({
      onError: (error, query) => query.queryKey[0] !== meQuery.queryKey[0] && checkSignIn(error),
    }),
    mutationCache: new MutationCache({ onError: checkSignIn }),
    defaultOptions: {
      queries: { networkMode: "always", retry: (failures, error) => failures < 2 && isTransient(error) },
      // By default a mutation made offline is queued, and an approval would be sent long after its click.
      mutations: { networkMode: "always" },
    },
  });
  return client;
}

export function ApiProvider({ children }: { children: ReactNode }): ReactNode {
  const [client] = useState(createClient);
  return <QueryClientProvider client={client}>{children}</QueryClientProvider>;
}
