import type { Logger } from "pino";
import type { Actor } from "@/lib/core/actor";
import type { Announce } from "@/lib/record/announcements";
import type { DatabaseLocation } from "@/lib/record/database";
import type { Projections } from "@/lib/record/projections/projection";
import type { Store } from "@/lib/record/store";
import type { Credentials } from "./credentials";
import type { Threads } from "./threads";

export interface SignOnSettings {
  /** Without a trailing slash. */
  issuer: string;
  clientId: string;
  clientSecret: string;
}

export interface Config {
  host: string;
  port: number;
  /** Without a trailing slash. */
  publicUrl: string;
  /** How many reverse proxies stand in front, each adding to `X-Forwarded-For`. */
  proxies: number;
  dataDir: string;
  database: DatabaseLocation;
  secret: string;
  /** The data's own secret is gone, and `secret` is a stand-in that ends with the process. */
  isSecretMissing: boolean;
  /** Requests a minute for each key; 0 is off. */
  rateLimit: number;
  /** Pending decisions for each key; 0 is off. */
  maxPending: number;
  /** Whether notices may go to loopback and private networks. */
  allowPrivateDestinations: boolean;
  /** The OpenID Connect provider, if there is one. */
  signOn?: SignOnSettings;
  logLevel: string;
}

/** What every use case works with. `lib/server` puts it together, for the server and for commands alike. */
export interface App {
  config: Config;
  store: Store;
  log: Logger;
  /** Aborted when the server begins to shut down. */
  closing: AbortSignal;
  /** Absent where Sayso runs from its source, which a thread cannot load. */
  threads?: Threads;
  /** Refuses credentials that are nobody's, or that are over their rate. */
  authenticate(credentials: Credentials): Promise<Actor>;
  /** Tells the features that subscribe to a change. */
  announce: Announce;
  projections: Projections;
}

/** What a feature keeps in memory. It is made on first use, once for each app, since a process can hold several. */
export function perApp<State>(create: (app: App) => State): (app: App) => State {
  const states = new WeakMap<App, State>();
  return (app) => {
    if (!states.has(app)) states.set(app, create(app));
    return states.get(app) as State;
  };
}
