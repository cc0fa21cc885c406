import type { Author } from "@/lib/core/actor";
import type { EmailChange } from "@/lib/core/decision/readdress";
import { refuseField } from "@/lib/core/refusal";
import type { App } from "@/lib/http/app";
import type { Commit } from "@/lib/record/commit";
import { moveLinks, revokeLinks } from "./links";
import { findUser } from "./queries";

/** All that names the person by their address follows in the same commit, so whoever gets the old one inherits nothing. */
export async function changeEmail(app: App, commit: Commit, by: Author, change: EmailChange): Promise<void> {
  if (await findUser(commit.tx, { email: change.to }))
    throw refuseField("conflict", "email", `${change.to} already has an account.`);
  // An invitation to the new address could no longer be used.
  await revokeLinks(commit, by, { email: change.to });
  await moveLinks(commit, change);
  await app.announce("email.changed", commit, by, change);
}
