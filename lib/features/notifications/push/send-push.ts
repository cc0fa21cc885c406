import { setTimeout } from "node:timers/promises";
import { LRUCache } from "lru-cache";
import type { DeviceNotice } from "@/lib/contract/push";
import { SYSTEM } from "@/lib/core/actor";
import { sha256 } from "@/lib/core/record/chain";
import { isPlainlyPrivate } from "@/lib/features/notifications/sending/addresses";
import { describeFailure, SendFailure } from "@/lib/features/notifications/sending/failure";
import type { Message } from "@/lib/features/notifications/sending/message";
import { type Network, post } from "@/lib/features/notifications/sending/network";
import { listMembers } from "@/lib/features/people/members";
import { type App, perApp } from "@/lib/http/app";
import { type DeviceRow, dropDevice, liveDevices, noteDeviceAttempt, subscriptionOf } from "./devices";
import { vapidKeysOf } from "./keys";
import { noticeFor, secondsToKeep } from "./notice";

const GONE = [404, 410];
const AGAIN_AFTER_MS = [1000, 5000];

/** It has no status, since a 410 would switch the destination off for everyone. */
class SubscriptionEnded extends SendFailure {
  constructor() {
    super("Its push service has ended that subscription. Turn notifications on again there.");
  }
}

/** A token lasts twelve hours, and Apple asks for a new one no more than hourly. */
const tokensOf = perApp(() => new LRUCache<string, object>({ max: 100, ttl: 2 * 60 * 60 * 1000 }));

/** Whom a push service can turn to. Apple refuses any address that is plainly local. */
function contactOf({ config: { publicUrl } }: App): string {
  const { protocol, hostname } = new URL(publicUrl);
  return protocol === "https:" && !isPlainlyPrivate(hostname) ? publicUrl : "mailto:sayso@example.com";
}

async function postNotice(
  app: App,
  device: DeviceRow,
  notice: DeviceNotice,
  TTL: number,
  network: Network,
): Promise<void> {
  const subscription = subscriptionOf(app.config, device);
  if (subscription === null) throw new SendFailure("It was added under a different SAYSO_SECRET.");
  const { generateRequestDetails, getVapidHeaders } = await import("web-push");
  const url = new URL(subscription.endpoint);
  const [tokens, { publicKey, privateKey }] = [tokensOf(app), vapidKeysOf(app)];
  const token =
    tokens.get(url.origin) ?? getVapidHeaders(url.origin, contactOf(app), publicKey, privateKey, "aes128gcm");
  tokens.set(url.origin, token, { noUpdateTTL: true });
  const { headers, body } = generateRequestDetails(subscription, JSON.stringify(notice), {
    TTL,
    // An agent is waiting, and a phone that is asleep puts off anything less.
    urgency: "high",
    // The service can read this. It keeps only the latest push of each topic for a device that is offline.
    topic: sha256(`${device.id} ${notice.tag}`).slice(0, 32),
    headers: token,
  });
  await post(url, body, network, headers);
}

/** Keeps the result on the device, or drops a device that is gone. Gives the failure, if there was one. */
export async function pushTo(
  app: App,
  device: DeviceRow,
  message: Message,
  network: Network,
): Promise<SendFailure | null> {
  const notice = noticeFor(app.config, device, message);
  const failure = await postNotice(app, device, notice, secondsToKeep(device, message), network).then(
    () => null,
    (error: unknown) => (error instanceof SendFailure ? error : new SendFailure(describeFailure(error))),
  );
  if (failure && app.closing.aborted) return failure;
  const isGone = GONE.includes(failure?.httpStatus ?? 0);
  await app.store.write((commit) =>
    isGone ? dropDevice(commit, SYSTEM, device, true) : noteDeviceAttempt(commit, device.id, failure?.message ?? null),
  );
  return isGone ? new SubscriptionEnded() : failure;
}

async function devicesOfEmail({ store }: App, email: string): Promise<DeviceRow[]> {
  const member = (await listMembers(store)).find((each) => each.email === email);
  return (await liveDevices(store)).filter(({ userId }) => userId === member?.id);
}

/** A refusal that would only be repeated, or a plea for a pause, is not worth another try so soon. */
function mayPass(failure: SendFailure): boolean {
  const { httpStatus = 500, retryAfterSeconds } = failure;
  if (failure instanceof SubscriptionEnded) return false;
  return retryAfterSeconds === undefined && (httpStatus >= 500 || httpStatus === 429);
}

async function pushAgain(app: App, id: string, message: Message, network: Network): Promise<void> {
  for (const ms of AGAIN_AFTER_MS) {
    if (!(await setTimeout(ms, true, { signal: network.signal }).catch(() => false))) return;
    const device = (await liveDevices(app.store)).find((each) => each.id === id);
    const failure = device && (await pushTo(app, device, message, network));
    if (!failure || !mayPass(failure)) return;
  }
}

/**
 * To all of a person's devices. It fails only if none took it, since the outbox's retry would ring the others again.
 * If some did, the rest are tried again within this attempt.
 */
export async function sendPush(
  app: App,
  email: string,
  message: Message,
  network: Network,
): Promise<"skipped" | undefined> {
  const devices = await devicesOfEmail(app, email);
  const failures = await Promise.all(devices.map((device) => pushTo(app, device, message, network)));
  if (failures.includes(null)) {
    const missed = devices.filter((_, at) => failures[at] && mayPass(failures[at]));
    await Promise.all(missed.map(({ id }) => pushAgain(app, id, message, network)));
    return undefined;
  }
  const lasting = failures.find((failure) => !(failure instanceof SubscriptionEnded));
  if (lasting) throw lasting;
  return "skipped";
}
