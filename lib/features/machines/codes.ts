import type { Key } from "@/lib/contract/agents";
import { LIMITS } from "@/lib/contract/limits";
import type { CodeRequest } from "@/lib/contract/machines";
import type { Person } from "@/lib/core/actor";
import { secondsAfter } from "@/lib/core/time";
import { findKeys } from "@/lib/features/agents/keys";
import type { App } from "@/lib/http/app";
import type { Transaction } from "@/lib/record/database";
import type { ConnectCode, Prisma } from "@/lib/record/generated/sqlite/client";

export function requestOf(code: ConnectCode): CodeRequest {
  return JSON.parse(code.request);
}

export function isOver({ expiresAt }: ConnectCode): boolean {
  return expiresAt <= new Date().toISOString();
}

export function findCode(client: Transaction, where: { hash: string } | { code: string }): Promise<ConnectCode | null> {
  return client.connectCode.findUnique({ where });
}

export async function saveCode(tx: Transaction, hash: string, data: Prisma.ConnectCodeUpdateInput): Promise<void> {
  await tx.connectCode.updateMany({ where: { hash }, data });
}

export async function deleteCode(tx: Transaction, hash: string): Promise<void> {
  await tx.connectCode.deleteMany({ where: { hash } });
}

/** A full table refuses nobody: the address that holds the most codes loses its oldest. */
export async function insertCode(tx: Transaction, data: Prisma.ConnectCodeCreateInput): Promise<void> {
  // An expired code stays a while, so that whoever comes late is told so.
  const forgotten = secondsAfter(data.createdAt, -LIMITS.connectCodeSeconds);
  await tx.connectCode.deleteMany({ where: { expiresAt: { lt: forgotten } } });
  if ((await tx.connectCode.count()) >= LIMITS.connectCodes) {
    const [greediest] = await tx.connectCode.groupBy({
      by: ["address"],
      orderBy: [{ _count: { address: "desc" } }, { _min: { createdAt: "asc" } }],
      take: 1,
    });
    const oldest = await tx.connectCode.findFirstOrThrow({ where: greediest, orderBy: { createdAt: "asc" } });
    await deleteCode(tx, oldest.hash);
  }
  await tx.connectCode.create({ data });
}

/** Only the person's own, so that no machine can end someone else's key by claiming to be theirs. Newest first. */
export function earlierKeysOf(app: App, person: Person, request: CodeRequest, client?: Transaction): Promise<Key[]> {
  const installation = { in: request.clients.map(({ installation }) => installation) };
  return findKeys(app, { installation, agent: { ownerId: person.id } }, client);
}
