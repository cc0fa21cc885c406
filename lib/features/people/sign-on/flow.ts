import { Refusal } from "@/lib/core/refusal";
import { authOf } from "@/lib/features/people/better-auth";
import { doorsOf } from "@/lib/features/people/doors";
import { type App, perApp, type SignOnSettings } from "@/lib/http/app";
import { SignOnFailed } from "./failure";
import { recognize } from "./identities";
import type { Callback, Provider } from "./provider";

/** So that a provider that has gone down is noticed before a person is sent there. */
const DISCOVERY_LASTS_MS = 30_000;
/** It travels in a cookie, which holds 4 KB. */
const LONGEST_DESTINATION = 1200;

export interface Redirect {
  url: string;
  cookies: string[];
}

const connectionOf = perApp((): { provider?: Promise<Provider>; until: number } => ({ until: 0 }));

function settingsOf({ config }: App): SignOnSettings {
  if (config.signOn) return config.signOn;
  throw new Refusal("not_found", "Single sign-on is not set up. It needs SAYSO_OIDC_ISSUER.");
}

/** Nothing of the provider is loaded or called until someone signs on. */
function providerOf(app: App, settings: SignOnSettings): Promise<Provider> {
  const connection = connectionOf(app);
  if (!connection.provider || performance.now() > connection.until) {
    connection.provider = import("./provider").then(({ connect }) => connect(app.config, settings));
    connection.until = performance.now() + DISCOVERY_LASTS_MS;
    connection.provider.catch(() => (connection.until = 0));
  }
  return connection.provider;
}

/** Where the person was going, as long as that is on this site. */
function destinationOf({ config: { publicUrl } }: App, next = "/"): string {
  const url = URL.canParse(next, publicUrl) ? new URL(next, publicUrl).href : "";
  return url.startsWith(`${publicUrl}/`) && url.length <= LONGEST_DESTINATION ? url : `${publicUrl}/`;
}

function backToSignIn(app: App, error: unknown, destination: string): string {
  const isExplained = error instanceof SignOnFailed;
  const failure = isExplained ? error.failure : "failed";
  app.log.warn({ failure, ...(isExplained ? { cause: error.message } : { err: error }) }, "A sign-on failed");
  doorsOf(app).failures.note(null, false);
  const { publicUrl } = app.config;
  return `${publicUrl}/sign-in?${new URLSearchParams({ failure, next: destination.slice(publicUrl.length) })}`;
}

export async function beginSignOn(app: App, next: string | undefined): Promise<Redirect> {
  const settings = settingsOf(app);
  const destination = destinationOf(app, next);
  try {
    return await (await providerOf(app, settings)).begin(destination);
  } catch (error) {
    return { url: backToSignIn(app, error, destination), cookies: [] };
  }
}

export async function finishSignOn(app: App, callback: Callback, cookie: string): Promise<Redirect> {
  const settings = settingsOf(app);
  let resumed;
  try {
    resumed = await (await providerOf(app, settings)).resume(callback, cookie);
    const claims = await resumed.identify();
    const cookies = await authOf(app).admit({ method: "sign-on" }, (commit) =>
      recognize(commit, settings.issuer, claims),
    );
    return { url: destinationOf(app, resumed.next), cookies: [...resumed.cookies, ...cookies] };
  } catch (error) {
    return { url: backToSignIn(app, error, destinationOf(app, resumed?.next)), cookies: resumed?.cookies ?? [] };
  }
}
