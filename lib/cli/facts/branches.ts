import type { FactAbout } from "@/lib/contract/facts";
import { workspaceOver } from "./bounds";
import { git } from "./git";
import { realPathOf, type Surroundings } from "./places";

const PLAIN_NAME = /^(?!.*\.\.)\w[\w./-]{0,200}$/;
/** Other local branches are left out, since two could vouch for each other and both be deleted. */
const HOLDERS = ["refs/remotes", "refs/heads/main", "refs/heads/master", "refs/heads/trunk"];

/** Whether all of a branch's commits are on a remote's branch, or on the main one. */
export async function isHeld(need: FactAbout<"branch">, surroundings: Surroundings): Promise<boolean | undefined> {
  const folder = realPathOf(need.path);
  if (!PLAIN_NAME.test(need.name) || workspaceOver(folder, surroundings) === undefined) return undefined;
  const own = `refs/heads/${need.name}`;
  const holders = await git(
    folder,
    "for-each-ref",
    "--count=2",
    "--format=%(refname)",
    `--contains=${own}`,
    ...HOLDERS,
  );
  return holders?.split("\n").some((ref) => ref !== "" && ref !== own);
}
