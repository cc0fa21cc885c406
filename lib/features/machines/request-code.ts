import { randomBytes } from "node:crypto";
import { LIMITS } from "@/lib/contract/limits";
import type { CodeRequest, IssuedCode } from "@/lib/contract/machines";
import { sha256 } from "@/lib/core/record/chain";
import { maskJson } from "@/lib/core/secrets";
import { secondsAfter } from "@/lib/core/time";
import { type App, perApp } from "@/lib/http/app";
import { Throttle } from "@/lib/http/throttle";
import type { Store } from "@/lib/record/store";
import { deleteCode, findCode, insertCode } from "./codes";
import { newUserCode } from "./user-code";

export const POLL_SECONDS = 2;

const ADDRESSES_COUNTED = 100_000;
const PER_ADDRESS = {
  limit: LIMITS.connectCodesPerMinute,
  windowSeconds: 60,
  refusal: "Too many codes were asked for from this address.",
};

const requestsOf = perApp(() => new Throttle(ADDRESSES_COUNTED));

/** Anyone may ask, so it records no event. */
export async function requestCode(app: App, request: CodeRequest, address: string): Promise<IssuedCode> {
  requestsOf(app).take([address, PER_ADDRESS]);
  const secret = randomBytes(32).toString("hex");
  const code = newUserCode();
  const createdAt = new Date().toISOString();
  const row = {
    hash: sha256(secret),
    code,
    request: JSON.stringify({ ...request, ...maskJson({ host: request.host }) }),
    address,
    status: "waiting",
    createdAt,
    expiresAt: secondsAfter(createdAt, LIMITS.connectCodeSeconds),
  };
  await app.store.write(({ tx }) => insertCode(tx, row));
  const page = `${app.config.publicUrl}/connect`;
  return {
    device_code: secret,
    user_code: code,
    verification_uri: page,
    verification_uri_complete: `${page}?code=${code}`,
    expires_in: LIMITS.connectCodeSeconds,
    interval: POLL_SECONDS,
  };
}

/** A made-up secret costs no write. */
export async function cancelCode(store: Store, secret: string): Promise<void> {
  const hash = sha256(secret);
  if (await findCode(store.reader, { hash })) await store.write(({ tx }) => deleteCode(tx, hash));
}
