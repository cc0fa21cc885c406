import type { SignInMethods } from "@/lib/contract/sign-on";
import type { Prisma } from "@/lib/record/generated/sqlite/client";
import type { Store } from "@/lib/record/store";
import { presentPasskey } from "./passkeys/stored";
import { PASSWORD_ACCOUNT } from "./queries";

const METHODS = {
  id: true,
  accounts: { select: { providerId: true, createdAt: true }, orderBy: { id: "desc" } },
  passkeys: { orderBy: { id: "asc" } },
} as const;

function present({ id, accounts, passkeys }: Prisma.UserGetPayload<{ select: typeof METHODS }>): SignInMethods {
  const linked = accounts.find(({ providerId }) => providerId !== PASSWORD_ACCOUNT);
  return {
    userId: id,
    hasPassword: accounts.some(({ providerId }) => providerId === PASSWORD_ACCOUNT),
    signOn: linked ? { issuer: linked.providerId, linkedAt: linked.createdAt.toISOString() } : null,
    passkeys: passkeys.map(presentPasskey),
  };
}

export async function signInMethodsOf({ reader }: Store, id: string): Promise<SignInMethods> {
  return present(await reader.user.findUniqueOrThrow({ where: { id }, select: METHODS }));
}

export async function listSignInMethods({ reader }: Store): Promise<SignInMethods[]> {
  return (await reader.user.findMany({ select: METHODS })).map(present);
}
