import type { EventType } from "@/lib/contract/events/catalogue";

export interface Credentials {
  authorization?: string;
  cookie?: string;
}

/** The events that can end a key or a sign-in. */
export const ENDING_EVENTS: EventType[] = [
  "key.revoked",
  "user.updated",
  "user.signed_out",
  "sign_on.unlinked",
  "passkey.removed",
  "backup.restored",
  "secret.changed",
];
