// The scope `mine` reaches one person's agents in one repository.
import type { Owner } from "@/lib/contract/owner";
import type { RunContext } from "@/lib/contract/run-context";
import type { Scope } from "@/lib/contract/scopes";

export interface OwnedWork {
  owner?: Owner;
  run?: RunContext | null;
}

/** Whose agents, and where. A repository with no remote is known by its whole path, since many folders share a name. */
export function reachOfMine({ owner, run }: OwnedWork): { owner: Owner; repo: string } | undefined {
  const repo = run?.repo ?? run?.root;
  return owner && repo !== undefined ? { owner, repo } : undefined;
}

/** From anyone but the owner, "my agents" would mean somebody else's. */
export function mayGive({ id }: { id: string }, scope: Scope, { owner }: OwnedWork): boolean {
  return scope !== "mine" || owner?.id === id;
}
