import { hashPassword } from "better-auth/crypto";
import type { Role } from "@/lib/contract/access";
import type { Author } from "@/lib/core/actor";
import { Refusal } from "@/lib/core/refusal";
import type { Commit } from "@/lib/record/commit";
import { newId } from "@/lib/record/ids";
import type { Store } from "@/lib/record/store";
import { findUser, insertUser, savePasswordHash } from "./queries";

export interface NewUser {
  email: string;
  name: string;
  role: Role;
  password: string;
  projects?: string[] | null;
}

interface Admission {
  /** Without it, the person is adding themselves with the named credential. */
  by?: Author;
  credential?: string;
  /** Runs in the same transaction, and may refuse. */
  guard?: (commit: Commit) => Promise<void>;
}

/** Returns their id. They have no way to sign in yet. */
export async function recordNewUser(
  commit: Commit,
  { email, name, role, projects = null }: Omit<NewUser, "password">,
  { by, credential = "link" }: Omit<Admission, "guard">,
): Promise<string> {
  if (await findUser(commit.tx, { email })) throw new Refusal("conflict", `${email} already has an account.`);
  const id = newId("usr");
  await insertUser(commit.tx, { id, email, name, role, projects: projects && JSON.stringify(projects) });
  commit.record({
    type: "user.added",
    by: by ?? { id, name, credential },
    data: { userId: id, email, name, role, projects },
  });
  return id;
}

export async function addUser(store: Store, user: NewUser, admission: Admission): Promise<string> {
  const passwordHash = await hashPassword(user.password);
  return store.write(async (commit) => {
    await admission.guard?.(commit);
    const id = await recordNewUser(commit, user, admission);
    await savePasswordHash(commit.tx, id, passwordHash);
    return id;
  });
}
