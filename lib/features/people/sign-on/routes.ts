import type { Context } from "hono";
import * as declared from "@/lib/contract/endpoints/sign-on";
import { DONE } from "@/lib/contract/access";
import { listSignInMethods, signInMethodsOf } from "@/lib/features/people/sign-in-methods";
import { setCookies } from "@/lib/features/people/sign-in-routes";
import type { ApiEnv } from "@/lib/http/api-env";
import type { App } from "@/lib/http/app";
import { endpoint } from "@/lib/http/endpoint";
import { beginSignOn, finishSignOn, type Redirect } from "./flow";
import { unlink } from "./identities";

async function redirect(app: App, http: Context<ApiEnv>, { url, cookies }: Redirect): Promise<Response> {
  await setCookies(app, http, cookies);
  return http.redirect(url);
}

const begin = endpoint(declared.beginSignOn, async ({ app, query, http }) =>
  redirect(app, http, await beginSignOn(app, query.next)),
);

const finish = endpoint(declared.finishSignOn, async ({ app, query, http }) =>
  redirect(app, http, await finishSignOn(app, query, http.req.header("cookie") ?? "")),
);

const forget = endpoint(declared.unlinkSignOn, async ({ app, actor, params }) => {
  await unlink(app.store, actor, params.id);
  return DONE;
});

const ownMethods = endpoint(declared.readOwnSignInMethods, ({ app, actor }) => signInMethodsOf(app.store, actor.id));

const methods = endpoint(declared.listSignInMethods, async ({ app }) => ({
  items: await listSignInMethods(app.store),
}));

export const signOnEndpoints = [begin, finish, forget, ownMethods, methods];
