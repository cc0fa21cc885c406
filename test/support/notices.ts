import { onTestFinished, vi } from "vitest";
import type { ApiClient } from "./client";
import { startMailServer, startReceiver } from "./receivers";

export function eventually<T>(check: () => T | Promise<T>): Promise<T> {
  return vi.waitFor(check, { timeout: 40_000, interval: 100 });
}

export function closedAfterTest<T extends { close(): unknown }>(server: T): T {
  onTestFinished(() => void server.close());
  return server;
}

/** Adds a destination, and gives the means to read its log. */
export async function addDestination(admin: ApiClient, request: object) {
  // Checkpoints are signed on a schedule, so one could otherwise arrive in the middle of any test.
  const quiet = "webhook" in request ? { events: ["decision.created", "decision.settled"] } : {};
  const destination = await admin.ok("POST", "/destinations", { name: "Test", ...quiet, ...request });
  const { id } = destination;
  const log = async (): Promise<any[]> => (await admin.ok("GET", `/deliveries?destinationId=${id}&limit=200`)).items;
  return {
    id: id as string,
    secret: destination.secret as string,
    log,
    test: () => admin.ok("POST", `/destinations/${id}/test`),
    current: async () => (await admin.ok("GET", "/destinations")).items.find((item: any) => item.id === id),
    /** The log, once nothing in it is still to be sent. */
    drained: () =>
      eventually(async () => {
        const items = await log();
        if (items.some(({ status }) => status === "pending"))
          throw new Error(`Still pending: ${JSON.stringify(items)}`);
        return items;
      }),
  };
}

export const SECRET_PATH = "/hooks/secret-part-of-the-address";

/** A destination with a receiver of its own, for the length of one test. */
export async function addHttpDestination(
  admin: ApiClient,
  channel: "webhook" | "slack" | "ntfy",
  settings: object = {},
) {
  const receiver = closedAfterTest(await startReceiver());
  const pace = channel === "webhook" ? {} : { digestSeconds: 0 };
  const request = { [channel]: { url: receiver.url + SECRET_PATH }, ...pace, ...settings };
  return Object.assign(receiver, await addDestination(admin, request));
}

export async function addMailDestination(admin: ApiClient, settings: object = {}, connection: object = {}) {
  const mailbox = closedAfterTest(await startMailServer());
  const request = { email: { ...mailbox.settings, ...connection }, digestSeconds: 0, ...settings };
  return Object.assign(mailbox, await addDestination(admin, request));
}
