// What a reading records of the servers that its action starts, and of where it takes a browser.
import type { Effect } from "@/lib/contract/effects";
import type { Listener } from "@/lib/contract/events/loopback";
import type { ChangeLog } from "@/lib/core/actions/shell/change-log";
import type { Part, Reading } from "@/lib/core/actions/types";

export type LoopbackDeeds = Pick<Reading, "listeners" | "visit">;

const MOST_LISTENERS = 20;
const AIMS: readonly Effect[] = ["unknown", "secrets", "production"];

export function loopbackDeedsIn(log: ChangeLog, parts: Part[], runsInBackground: boolean): LoopbackDeeds | undefined {
  const logs = [log, ...log.lines];
  if (logs.every(({ listeners, visit }) => listeners.length === 0 && !visit)) return undefined;
  const deeds: LoopbackDeeds = {};
  // A wrapper or an earlier command may have given a server the settings of a live system.
  const mayBeAimed = parts.some(({ findings }) => findings.some(({ effect }) => AIMS.includes(effect)));
  const listeners = logs
    .flatMap((one) => one.listeners)
    .map((listener): Listener => (mayBeAimed && listener.is === "own" ? { ...listener, is: "other" } : listener));
  if (listeners.length > MOST_LISTENERS) deeds.listeners = [{ is: "tunnel" }];
  else if (listeners.length > 0)
    deeds.listeners = listeners.map((listener) => (runsInBackground ? { ...listener, lingers: true } : listener));
  const [visit, ...others] = logs.flatMap((one) => one.visit ?? []);
  const isOneBrowser = others.every(({ browser }) => browser === visit?.browser);
  if (visit) deeds.visit = others.length === 0 ? visit : { browser: isOneBrowser ? visit.browser : "" };
  return deeds;
}

/** Only the masked action's can be recorded. Where they are not the original's, nothing is sure. */
export function recordableDeeds(original: LoopbackDeeds = {}, masked: LoopbackDeeds = {}): LoopbackDeeds {
  const differs = (key: keyof LoopbackDeeds): boolean => JSON.stringify(original[key]) !== JSON.stringify(masked[key]);
  return {
    ...masked,
    ...(differs("listeners") && { listeners: [{ is: "tunnel" }] }),
    ...(differs("visit") && { visit: { browser: masked.visit?.browser ?? "" } }),
  };
}
