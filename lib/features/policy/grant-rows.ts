// Scopes and nevers share a table, and are told apart by their ids.
import type { EventData } from "@/lib/contract/events/catalogue";
import type { Scope } from "@/lib/contract/scopes";
import type { Grant as GrantRow } from "@/lib/record/generated/sqlite/client";

export type { GrantRow };

/** What both events of a scope or a never say of it. */
export type GrantNaming = EventData<"never.revoked">;

export const NO_END = "9999-12-31T00:00:00.000Z";

export function isNever({ id }: Pick<GrantRow, "id">): boolean {
  return id.startsWith("never_");
}

export function rowOf(
  data: GrantNaming & { fromDecision: string; expiresAt?: string },
  grantedBy: string,
  createdAt: string,
): GrantRow {
  const { grantId: id, project, key, fromDecision: decisionId, expiresAt = NO_END } = data;
  const { scope = null, agentId = null, run = null, ownerId = null, repo = null } = data;
  return { id, project, key, grantedBy, decisionId, createdAt, expiresAt, scope, agentId, run, ownerId, repo };
}

export function namingOf({ id: grantId, project, key, scope, agentId, run, ownerId, repo }: GrantRow): GrantNaming {
  return {
    grantId,
    project,
    key,
    scope: (scope as Scope | null) ?? undefined,
    agentId: agentId ?? undefined,
    run: run ?? undefined,
    ownerId: ownerId ?? undefined,
    repo: repo ?? undefined,
  };
}
