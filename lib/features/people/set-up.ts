import { createHmac } from "node:crypto";
import type { Setup } from "@/lib/contract/access";
import { Refusal } from "@/lib/core/refusal";
import { isSameToken } from "@/lib/features/secret/compare";
import type { App } from "@/lib/http/app";
import type { Transaction } from "@/lib/record/database";
import { addUser } from "./add-user";
import { doorsOf } from "./doors";
import { hasAdmin } from "./queries";
import { startSession } from "./sign-in";

/** Derived rather than stored, so that every server prints the same link. It is dead once an admin exists. */
function setupToken({ config, store }: App): string {
  return createHmac("sha256", config.secret).update(`set-up ${store.chainId}`).digest("hex").slice(0, 40);
}

export async function setupLink(app: App): Promise<string | null> {
  return (await hasAdmin(app.store.reader)) ? null : `${app.config.publicUrl}/setup?token=${setupToken(app)}`;
}

async function requireNoAdmin(client: Transaction): Promise<void> {
  if (await hasAdmin(client)) throw new Refusal("forbidden", "This set-up link has been used. Sign in instead.");
}

/** Signs them in, and returns the `Set-Cookie` values. */
export async function createFirstAdmin(app: App, { token, ...admin }: Setup): Promise<string[]> {
  if (!isSameToken(token, setupToken(app))) {
    throw new Refusal(
      "forbidden",
      "This set-up link is not valid. Use the one that the server printed when it started.",
    );
  }
  return doorsOf(app).queue.run("set-up", async () => {
    await requireNoAdmin(app.store.reader);
    await addUser(
      app.store,
      { ...admin, role: "admin" },
      { credential: "set-up link", guard: ({ tx }) => requireNoAdmin(tx) },
    );
    return startSession(app, admin.email, admin.password);
  });
}
