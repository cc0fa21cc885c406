import type { Transaction } from "@/lib/record/database";
import type { Prisma, User } from "@/lib/record/generated/sqlite/client";
import { newId } from "@/lib/record/ids";

/** Better Auth keeps a password in an account of its own, beside the user. Someone who joined by sign-on has none. */
export const PASSWORD_ACCOUNT = "credential";

export type Who = { id: string } | { email: string };

export function findUser(client: Transaction, where: Who): Promise<User | null> {
  return client.user.findUnique({ where });
}

export function findUsers(client: Transaction): Promise<User[]> {
  return client.user.findMany();
}

export async function hasAdmin(client: Transaction): Promise<boolean> {
  return (await client.user.count({ where: { role: "admin" } })) > 0;
}

export async function hasActiveAdminBesides(client: Transaction, id: string): Promise<boolean> {
  return (await client.user.count({ where: { role: "admin", deactivatedAt: null, id: { not: id } } })) > 0;
}

export async function insertUser(
  tx: Transaction,
  user: Pick<User, "id" | "email" | "name" | "role" | "projects">,
): Promise<void> {
  await tx.user.create({ data: { ...user, emailVerified: false, createdAt: new Date(), updatedAt: new Date() } });
}

export async function insertAccount(
  tx: Transaction,
  account: Pick<Prisma.AccountUncheckedCreateInput, "userId" | "providerId" | "accountId" | "password">,
): Promise<void> {
  await tx.account.create({ data: { id: newId("acc"), ...account, createdAt: new Date(), updatedAt: new Date() } });
}

export async function saveUser(tx: Transaction, id: string, data: Prisma.UserUpdateInput): Promise<void> {
  await tx.user.update({ where: { id }, data });
}

/** Null unless the account exists, is active and has a password. */
export async function passwordHashOf(client: Transaction, email: string): Promise<string | null> {
  const where = { providerId: PASSWORD_ACCOUNT, user: { email, deactivatedAt: null } };
  return (await client.account.findFirst({ where }))?.password ?? null;
}

export async function savePasswordHash(tx: Transaction, userId: string, password: string): Promise<void> {
  const where = { userId, providerId: PASSWORD_ACCOUNT };
  const { count } = await tx.account.updateMany({ where, data: { password, updatedAt: new Date() } });
  if (count === 0) await insertAccount(tx, { ...where, accountId: userId, password });
}

export async function deleteSessions(tx: Transaction, where: Prisma.SessionWhereInput): Promise<void> {
  await tx.session.deleteMany({ where });
}
