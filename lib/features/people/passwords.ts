import { hashPassword, verifyPassword } from "better-auth/crypto";
import type { ChangePassword, CreatedLink, Member, ResetPassword } from "@/lib/contract/team";
import type { Author, Person } from "@/lib/core/actor";
import { Refusal, refuseField } from "@/lib/core/refusal";
import { doorsOf } from "./doors";
import { rememberBrowser } from "./known-browser";
import { deleteSessions, passwordHashOf, savePasswordHash, type Who } from "./queries";
import { startSession } from "./sign-in";
import type { App } from "@/lib/http/app";
import type { Commit } from "@/lib/record/commit";
import type { Transaction } from "@/lib/record/database";
import type { Store } from "@/lib/record/store";
import { issueLink, revokeLinks, spendLink, withOpenLink } from "./links";
import { loadMember } from "./members";
import { removePasskeys } from "./passkeys/stored";
import { revokePersonalKeys } from "./update-member";

async function loadActive(client: Transaction, who: Who): Promise<Member> {
  const member = await loadMember(client, who);
  if (!member.active) throw new Refusal("conflict", `${member.email} is deactivated. Reactivate the account first.`);
  return member;
}

/** Ends every sign-in but the one that is making the change, and any reset link. */
async function savePassword(commit: Commit, by: Author, who: Who, hash: string): Promise<void> {
  const { id: userId, email, name } = await loadActive(commit.tx, who);
  await savePasswordHash(commit.tx, userId, hash);
  await deleteSessions(commit.tx, { userId, id: { not: by.credential } });
  await revokeLinks(commit, by, { email });
  commit.record({ type: "user.updated", by, data: { userId, email, name, passwordChanged: true } });
}

/** Whoever had the old password could have made a key with it, or added a passkey. They could not confirm one. */
async function takeAccountBack(commit: Commit, by: Author, who: Who, hash: string): Promise<void> {
  await savePassword(commit, by, who, hash);
  const member = await loadMember(commit.tx, who);
  await revokePersonalKeys(commit, by, member);
  await removePasskeys(commit, by, { userId: member.id, confirmedAt: null });
}

/** The old password works until the link is used. */
export function createResetLink(store: Store, by: Author, publicUrl: string, who: Who): Promise<CreatedLink> {
  return store.write(async (commit) => {
    const { email } = await loadActive(commit.tx, who);
    return issueLink(commit, by, publicUrl, { purpose: "reset", email, role: null, projects: "all" });
  });
}

/** Signs them in, even if wrong guesses had locked them out, and returns the `Set-Cookie` values. */
export function resetPassword(app: App, { token, password }: ResetPassword): Promise<string[]> {
  const { store } = app;
  return withOpenLink(app, token, "reset", async (link) => {
    const { id, name, email } = await loadMember(store.reader, { email: link.email });
    const hash = await hashPassword(password);
    await store.write(async (commit) => {
      await spendLink(commit, token);
      await takeAccountBack(commit, { id, name, credential: link.id }, { id }, hash);
    });
    return startSession(app, email, password);
  });
}

export async function setPassword(store: Store, by: Author, email: string, password: string): Promise<void> {
  const hash = await hashPassword(password);
  await store.write((commit) => takeAccountBack(commit, by, { email }, hash));
}

/** Returns the `Set-Cookie` values that keep this browser known. */
export async function changePassword(app: App, person: Person, change: ChangePassword): Promise<string[]> {
  const { store, config } = app;
  const { guesses, queue } = doorsOf(app);
  const lane = `password ${person.id}`;
  const wrong = refuseField("invalid_request", "currentPassword", "That is not your current password.");
  guesses.take([lane, { limit: 5, windowSeconds: 300, refusal: "Too many wrong passwords." }]);
  const current = await passwordHashOf(store.reader, person.email);
  const passwordHash = await queue.run(lane, async () => {
    if (current === null || !(await verifyPassword({ hash: current, password: change.currentPassword }))) throw wrong;
    return hashPassword(change.password);
  });
  guesses.giveBack(lane);
  await store.write(async (commit) => {
    // Whoever knows only the old password must not undo a reset that landed while it was being checked.
    if ((await passwordHashOf(commit.tx, person.email)) !== current) throw wrong;
    await savePassword(commit, person, { id: person.id }, passwordHash);
  });
  return [rememberBrowser(config, { email: person.email, passwordHash })];
}
