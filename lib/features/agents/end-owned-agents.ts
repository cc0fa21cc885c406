import { canAnswerIn, type Member } from "@/lib/contract/team";
import type { Author } from "@/lib/core/actor";
import type { App } from "@/lib/http/app";
import type { Commit } from "@/lib/record/commit";
import { revokeKeysOf } from "./keys";
import { findAgents } from "./queries";

/**
 * Shuts out each of a person's agents whose cards they can no longer answer. Returns what finishes the work, to be
 * called after the commit.
 */
export async function endOwnedAgents(
  app: App,
  commit: Commit,
  by: Author,
  member: Member,
): Promise<() => Promise<void>> {
  const agents = (await findAgents(commit.tx, { ownerId: member.id })).filter(
    ({ project }) => !canAnswerIn(member, project),
  );
  for (const agent of agents) {
    await revokeKeysOf(commit, by, agent);
    await app.announce("agent.shut_out", commit, by, agent.id);
  }
  if (agents.length > 0) await app.announce("owner.shut_out", commit, by, member);
  return async () => {
    for (const { id } of agents) await app.announce("agent.was_shut_out", by, id, commit.startSeq + 1);
  };
}
