// Which folders a caller's word adds to what is known of its workspace.
import { MASK } from "@/lib/contract/mask";
import type { RunContext } from "@/lib/contract/run-context";
import { type Knowledge, knowledgeOf } from "./knowledge";
import { canBeProject, folderOf, isAbsolute } from "./paths";

function projectAt(written: string): string | undefined {
  if (!isAbsolute(written) || written.includes(MASK)) return undefined;
  const folder = folderOf(written);
  return canBeProject(folder) ? folder : undefined;
}

/** Lets more folders count as workspace. One that can be no project is left out. */
function withFolders(knowledge: Knowledge, folders: string[]): Knowledge {
  const further = folders.flatMap((folder) => projectAt(folder) ?? []);
  return further.length === 0 ? knowledge : { ...knowledge, folders: [...(knowledge.folders ?? []), ...further] };
}

/**
 * A client finds the root from where the model has gone, so only a run's first root is its workspace. A later one
 * counts if it is another checkout of that, and then cannot vouch for any third.
 */
export function withCheckouts(
  knowledge: Knowledge | undefined,
  { root: written, worktrees = [] }: RunContext = {},
  cwd: string | undefined,
): Knowledge | undefined {
  if (written === undefined || cwd === undefined) return knowledge;
  const workspace = knowledge?.workspace;
  const root = written === workspace ? workspace : projectAt(written);
  if (root === undefined) return knowledge;
  if (!knowledge || workspace === undefined)
    return withFolders({ ...(knowledge ?? knowledgeOf()), workspace: root }, worktrees);
  if (root === workspace) return withFolders(knowledge, worktrees);
  return worktrees.some((folder) => projectAt(folder) === workspace) ? withFolders(knowledge, [root]) : knowledge;
}
