import type { Context } from "hono";
import { addressOf } from "@/lib/http/client-address";
import type { ApiEnv } from "@/lib/http/api-env";
import { endpoint } from "@/lib/http/endpoint";
import * as declared from "@/lib/contract/endpoints/sign-in";
import { beginSignOn } from "@/lib/contract/endpoints/sign-on";
import { findObservedAgents } from "@/lib/record/observed";
import { describeActor } from "./authenticate";
import { authOf } from "./better-auth";
import { hasAnyPasskey } from "./passkeys/stored";
import { createFirstAdmin, setupLink } from "./set-up";
import { signIn } from "./sign-in";

export function setCookies(http: Context<ApiEnv>, cookies: string[]): { ok: true } {
  for (const cookie of cookies) http.header("set-cookie", cookie, { append: true });
  return { ok: true };
}

const setupStatus = endpoint(declared.readSetupStatus, async ({ app }) => ({
  needed: (await setupLink(app)) !== null,
  ...(app.config.signOn && { signOnUrl: app.config.publicUrl + beginSignOn.path }),
  ...((await hasAnyPasskey(app.store.reader)) && { hasPasskeys: true as const }),
}));

const setUp = endpoint(declared.setUp, async ({ app, body, http }) =>
  setCookies(http, await createFirstAdmin(app, body)),
);

const signInWithPassword = endpoint(declared.signIn, async ({ app, body, http }) => {
  const address = addressOf(app, http);
  return setCookies(http, await signIn(app, { ...body, address, cookies: http.req.header("cookie") }));
});

const signOut = endpoint(declared.signOut, async ({ app, http }) =>
  setCookies(http, await authOf(app).signOut(new Headers({ cookie: http.req.header("cookie") ?? "" }))),
);

const me = endpoint(declared.readMe, async ({ app, actor }) => {
  const hasObserved = actor.kind === "person" && (await findObservedAgents(app.store.reader, actor)).length > 0;
  return { ...describeActor(actor), ...(hasObserved && { hasObserved }) };
});

export const accessEndpoints = [setupStatus, setUp, signInWithPassword, signOut, me];
