import type { EventData } from "@/lib/contract/events/catalogue";
import type { Passkey } from "@/lib/contract/passkeys";
import type { Author } from "@/lib/core/actor";
import { sha256 } from "@/lib/core/record/chain";
import { Refusal } from "@/lib/core/refusal";
import type { App } from "@/lib/http/app";
import type { Commit } from "@/lib/record/commit";
import type { Transaction } from "@/lib/record/database";
import type { DecisionChange } from "@/lib/record/decisions";
import type { Passkey as PasskeyRow, Prisma } from "@/lib/record/generated/sqlite/client";
import type { SettingsTable } from "@/lib/record/projections/projection";

export type OwnedPasskey = PasskeyRow & { user: { email: string } };

export const PASSKEY_ROWS: SettingsTable<"Passkey"> = {
  model: "Passkey",
  key: ["id"],
  types: ["passkey.added", "passkey.confirmed", "passkey.renamed", "passkey.removed"],
  evolve(rows, { type, data, at }) {
    if (type === "passkey.added") {
      const { passkeyId: id, userId, name, credentialId, publicKey } = data;
      rows.add({ id, userId, name, credentialId, publicKey, createdAt: at, confirmedAt: null });
    }
    if (type === "passkey.confirmed") rows.update({ id: data.passkeyId }, { confirmedAt: at });
    if (type === "passkey.renamed") rows.update({ id: data.passkeyId }, { name: data.name });
    if (type === "passkey.removed") rows.remove({ id: data.passkeyId });
  },
  filler: () => ({ counter: 0 }),
};

/** Its code comes from its id, which whoever adds it cannot choose. */
export function presentPasskey({ id, name, createdAt, confirmedAt, lastUsedAt }: PasskeyRow): Passkey {
  return { id, name, code: sha256(id).slice(0, 6).toUpperCase(), createdAt, confirmedAt, lastUsedAt };
}

export function findPasskeys(client: Transaction, where: Prisma.PasskeyWhereInput): Promise<OwnedPasskey[]> {
  return client.passkey.findMany({ where, include: { user: { select: { email: true } } } });
}

export async function hasAnyPasskey(client: Transaction): Promise<boolean> {
  return (await client.passkey.findFirst({ select: { id: true } })) !== null;
}

export function aboutPasskey({ id, name, userId, user }: OwnedPasskey): EventData<"passkey.removed"> {
  return { passkeyId: id, name, userId, email: user.email };
}

export async function removePasskeys(commit: Commit, by: Author, where: Prisma.PasskeyWhereInput): Promise<void> {
  for (const passkey of await findPasskeys(commit.tx, where))
    commit.record({ type: "passkey.removed", by, data: aboutPasskey(passkey) });
  await commit.tx.passkey.deleteMany({ where });
}

export async function requireUnremoved({ tx }: Commit, id: string): Promise<void> {
  if ((await tx.passkey.count({ where: { id } })) === 0) throw new Refusal("forbidden", "This passkey was removed.");
}

/** Under the chain's lock, so that no yes is recorded after the removal of its passkey. */
export async function requireSignersPasskey(_app: App, commit: Commit, { events }: DecisionChange): Promise<void> {
  for (const { type, data } of events)
    if (type === "gate.signed" && data.passkeyId) await requireUnremoved(commit, data.passkeyId);
}
