import type { Json, JsonObject } from "@/lib/contract/json";
import type { Client } from "@/lib/sdk/client";

/** The keys under which a server writes for people. */
const WORDING = ["message", "title", "description"];

/** Whom the proxy asks, and what every one of its requests says. */
export interface Inbox {
  client: Client;
  /** The name that people and policy know the server by. What a server calls itself is not believed. */
  server: string;
  runId: string;
  timeoutSeconds?: number;
  /** Masks the server's own credential in what it says, before Sayso is told. */
  hideSecrets?(text: string): string;
}

/** A server's form, schema or annotations, fit for a card. A default is left out, since a masked one could be accepted. */
export function withoutSecrets({ hideSecrets }: Inbox, said: JsonObject): JsonObject {
  if (!hideSecrets) return said;
  const hide = (key: string, value: Json): Json | undefined => {
    if (typeof value !== "string") return value;
    if (key === "default") return hideSecrets(value) === value ? value : undefined;
    return WORDING.includes(key) ? hideSecrets(value) : value;
  };
  return JSON.parse(JSON.stringify(said, hide)) as JsonObject;
}
