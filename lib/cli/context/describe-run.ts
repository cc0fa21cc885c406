import type { RunContext } from "@/lib/contract/run-context";
import { ifLabel } from "@/lib/sdk/fit";
import { attempt } from "./files";
import { repositoryAround } from "./repository";

export interface Whereabouts {
  /** Where a person started the agent. Its repository becomes the workspace, so no model may have chosen it. */
  startFolder?: string;
  /** Where this call works. */
  workFolder?: string;
  subagent?: string;
}

/** What cannot be found, or would get the request refused, is left out. */
export function describeRun({ startFolder, workFolder, subagent }: Whereabouts, task?: string): RunContext {
  const repository = startFolder ? attempt(() => repositoryAround(startFolder, workFolder)) : undefined;
  const { root, worktrees = [], repo, branch } = repository ?? {};
  return {
    task,
    root,
    worktrees: worktrees.length > 0 ? worktrees : undefined,
    repo: ifLabel(repo, 500),
    branch: ifLabel(branch, 255),
    host: ifLabel(attempt(process.getBuiltinModule("os").hostname), 255),
    subagent: ifLabel(subagent),
  };
}
