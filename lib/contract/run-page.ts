import { NO_OWNER } from "./owner";

/** Agents name their own runs, so it takes all of these to tell one from another. A decision and its summary have them. */
export interface RunAddress {
  runId: string;
  agent: string;
  owner: { email: string } | null;
  project: string;
}

/** The page of one run. A `runId` is any text, and a path cannot hold them all. */
export function runPagePath({ runId, agent, owner, project }: RunAddress): string {
  const query = new URLSearchParams({ id: runId, ...(owner && { owner: owner.email }) });
  return `/runs/${encodeURIComponent(project)}/${encodeURIComponent(agent)}?${query}`;
}

/** What picks that one run out of any list. */
export function runFilterOf({ runId, agent, owner, project }: RunAddress): Record<keyof RunAddress, string> {
  return { runId, agent, owner: owner?.email ?? NO_OWNER, project };
}
