import type { Grant, Scope } from "@/lib/contract/scopes";
import { type Person, showOwner } from "@/lib/core/actor";
import { isSettled } from "@/lib/core/decision/state";
import { canSee } from "@/lib/core/decision/visibility";
import { reachOfMine } from "@/lib/core/policy/scopes/mine";
import { describeStopped } from "@/lib/core/policy/scopes/nevers";
import { describeAllowed } from "@/lib/core/policy/scopes/wording";
import type { App } from "@/lib/http/app";
import { eachState } from "@/lib/record/state-groups";
import { type GrantRow, isNever } from "./grant-rows";

export function coversOf(row: GrantRow): string {
  return (isNever(row) ? describeStopped : describeAllowed)(row.key);
}

type Origin = Pick<Grant, "agent" | "owner"> & { runId?: string; repo?: string; note?: string; isSeen: boolean };

/** A row holds no runId, repository or note, so that they go when its decision is erased. */
export async function showGrants({ store }: App, person: Person, rows: GrantRow[]): Promise<Grant[]> {
  const needsOrigin = (row: GrantRow): boolean =>
    (row.run ?? row.repo) !== null || isNever(row) || person.role === "approver";
  const wanted = new Set(rows.filter(needsOrigin).map(({ decisionId }) => decisionId));
  const origins = new Map<string, Origin>();
  const ids = [...wanted].map((id) => ({ id }));
  for await (const state of eachState(store.reader, ids)) {
    const note = isSettled(state) ? state.settlement.note : undefined;
    origins.set(state.id, {
      agent: store.directory.latest.namesOf(state.agent).name,
      owner: showOwner(state.owner),
      runId: state.request.runId,
      repo: reachOfMine(state)?.repo,
      note,
      isSeen: canSee(person, state),
    });
  }
  return rows.map((row) => {
    const { id, key, project, grantedBy, decisionId, createdAt } = row;
    const origin = origins.get(decisionId);
    const ofRun = row.run === null ? undefined : origin;
    const ofOwner = row.repo === null ? undefined : origin;
    return {
      id,
      kind: isNever(row) ? "never" : "allow",
      scope: (row.scope as Scope | null) ?? "project",
      covers: coversOf(row),
      key,
      project,
      agent: ofRun?.agent ?? null,
      owner: (ofRun ?? ofOwner)?.owner ?? null,
      runId: ofRun?.runId ?? null,
      repo: ofOwner?.repo ?? null,
      note: (isNever(row) && origin?.note) || null,
      grantedBy,
      decisionId: origin?.isSeen === false ? null : decisionId,
      createdAt,
      expiresAt: isNever(row) ? null : row.expiresAt,
    };
  });
}

export async function showGrant(app: App, person: Person, row: GrantRow): Promise<Grant> {
  const [grant] = await showGrants(app, person, [row]);
  if (!grant) throw new Error("Each row is shown");
  return grant;
}
