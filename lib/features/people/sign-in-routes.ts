import type { Context } from "hono";
import { addressOf } from "@/lib/http/client-address";
import type { ApiEnv } from "@/lib/http/api-env";
import type { App } from "@/lib/http/app";
import { endpoint } from "@/lib/http/endpoint";
import * as declared from "@/lib/contract/endpoints/sign-in";
import { beginSignOn } from "@/lib/contract/endpoints/sign-on";
import { findObservedAgents } from "@/lib/record/observed";
import { describeActor } from "./authenticate";
import { authOf } from "./better-auth";
import { hasAnyPasskey } from "./passkeys/stored";
import { createFirstAdmin, setupLink } from "./set-up";
import { signIn } from "./sign-in";

/** Whoever is replaced in a browser could no longer sign out of it, and it would go on getting their notices. */
async function endReplacedSignIn(app: App, held: Headers, cookies: string[]): Promise<void> {
  const auth = authOf(app);
  const former = await auth.sessionOf(held);
  const given = new Headers({ cookie: cookies.map((cookie) => cookie.split(";", 1)[0]).join("; ") });
  const next = former && (await auth.sessionOf(given));
  if (former && next && former.userId !== next.userId) await auth.signOut(held);
}

export async function setCookies(app: App, http: Context<ApiEnv>, cookies: string[]): Promise<{ ok: true }> {
  await endReplacedSignIn(app, new Headers({ cookie: http.req.header("cookie") ?? "" }), cookies);
  for (const cookie of cookies) http.header("set-cookie", cookie, { append: true });
  return { ok: true };
}

const setupStatus = endpoint(declared.readSetupStatus, async ({ app }) => ({
  needed: (await setupLink(app)) !== null,
  ...(app.config.signOn && { signOnUrl: app.config.publicUrl + beginSignOn.path }),
  ...((await hasAnyPasskey(app.store.reader)) && { hasPasskeys: true as const }),
}));

const setUp = endpoint(declared.setUp, async ({ app, body, http }) =>
  setCookies(app, http, await createFirstAdmin(app, body)),
);

const signInWithPassword = endpoint(declared.signIn, async ({ app, body, http }) => {
  const address = addressOf(app, http);
  return setCookies(app, http, await signIn(app, { ...body, address, cookies: http.req.header("cookie") }));
});

const signOut = endpoint(declared.signOut, async ({ app, http }) =>
  setCookies(app, http, await authOf(app).signOut(new Headers({ cookie: http.req.header("cookie") ?? "" }))),
);

const me = endpoint(declared.readMe, async ({ app, actor }) => {
  const hasObserved = actor.kind === "person" && (await findObservedAgents(app.store.reader, actor)).length > 0;
  return { ...describeActor(actor), ...(hasObserved && { hasObserved }) };
});

export const signInEndpoints = [setupStatus, setUp, signInWithPassword, signOut, me];
