// An observed call has no column of its own, which every enforced one would pay for. It is the only kind of row that a
// rule cancelled, and `cardKind` says what would have become of it.
import type { WouldBe } from "@/lib/contract/observed";
import type { Person } from "@/lib/core/actor";
import type { ObservedDecision } from "@/lib/core/decision/state";
import { cardKindDigestOf } from "@/lib/core/record/card-kind";
import type { Transaction } from "./database";
import { Prisma } from "./generated/sqlite/client";

export const OBSERVED_ROW = { status: "cancelled", decidedBy: "rule" } as const;
/** Those that are not erased. It is spelled as their index is, or the database would not use that. */
export const IS_OBSERVED = Prisma.sql`"status" = 'cancelled' AND "decidedBy" = 'rule' AND "erasedAt" IS NULL`;

export function isObservedRow(status: string, decidedBy: string | null): boolean {
  return status === OBSERVED_ROW.status && decidedBy === OBSERVED_ROW.decidedBy;
}

/** Null for routine work, and once it is erased. */
export function observedKindOf(state: ObservedDecision): string | null {
  const { wouldBe = "allowed" } = state.settlement;
  return wouldBe === "allowed" ? null : `${cardKindDigestOf(state) ?? "other"}:${wouldBe}`;
}

export function readObservedKind(cardKind: string | null): { kind: string; wouldBe: WouldBe } {
  const [kind = "", wouldBe = "allowed"] = cardKind?.split(":") ?? [];
  return { kind, wouldBe: wouldBe as WouldBe };
}

/** The ids of the agents that a person oversees and that have an observed call. */
export async function findObservedAgents(client: Transaction, { id, role, projects }: Person): Promise<string[]> {
  const inProjects = projects ? Prisma.sql`AND a."project" IN (${Prisma.join(["", ...projects])})` : Prisma.empty;
  const unlessOthers = role === "approver" ? Prisma.sql`AND COALESCE(a."ownerId", ${id}) = ${id}` : Prisma.empty;
  const agents = await client.$queryRaw<{ id: string }[]>`
    SELECT a."id" FROM "Agent" a
    WHERE (SELECT MAX("seq") FROM "Decision" WHERE "agentId" = a."id" AND ${IS_OBSERVED}) IS NOT NULL
      ${inProjects} ${unlessOthers}`;
  return agents.map((agent) => agent.id);
}
