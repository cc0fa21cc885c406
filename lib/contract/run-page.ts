/** Agents name their own runs, so it takes all three to tell one from another. A decision and its summary have them. */
export interface RunAddress {
  runId: string;
  agent: string;
  project: string;
}

/** The page of one run. A `runId` is any text, and a path cannot hold them all. */
export function runPagePath({ runId, agent, project }: RunAddress): string {
  return `/runs/${encodeURIComponent(project)}/${encodeURIComponent(agent)}?${new URLSearchParams({ id: runId })}`;
}
