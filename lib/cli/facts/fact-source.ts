import { existsSync } from "node:fs";
import { isAbsolute, resolve } from "node:path";
import type { DecisionRequest } from "@/lib/contract/request";
import type { FactSource } from "@/lib/sdk/with-facts";
import type { Surroundings } from "./places";
import { volunteer } from "./volunteer";

/**
 * Undefined where this process cannot see the files that the action would. The judge spells Windows's paths otherwise.
 * With no repository, the workspace is the folder where the agent was started.
 */
export function factSourceFor({ action, run = {} }: DecisionRequest, startFolder?: string): FactSource | undefined {
  const cwd = action?.cwd;
  if (process.platform === "win32" || cwd === undefined || !isAbsolute(cwd) || !existsSync(cwd)) return undefined;
  const folders = run.root === undefined ? [startFolder || cwd] : [run.root, ...(run.worktrees ?? [])];
  const surroundings: Surroundings = { cwd: resolve(cwd), folders: folders.map((folder) => resolve(folder)) };
  return {
    volunteer: (asked) => volunteer(asked, surroundings),
    // It is bundled apart, so that a routine call does not pay for the masks and the rest.
    gather: async (needs, given) => (await import("./gather-facts")).gatherFacts(needs, given, surroundings),
  };
}
