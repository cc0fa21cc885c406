// Whether this browser notifies its person, and the subscription that it keeps for that.
import { queryOptions, useMutation, useQuery, useQueryClient } from "@tanstack/react-query";
import { z } from "zod";
import { api, ApiError } from "@/components/api/client";
import { type Person, useMe } from "@/components/api/me";
import { canAnswer } from "@/components/inbox/eligibility";
import { toast, toastError } from "@/components/ui/toast";
import { addDevice, listDevices, removeDevice, testDevice } from "@/lib/contract/endpoints/push";
import type { OwnDevices } from "@/lib/contract/push";
import { findSubscription, obstacle, silenceBrowser, startWorker, subscribe } from "./browser";

const STORED_AS = "sayso-notifications";
const IN_A_TAB = "You are notified only while Sayso is open in a tab.";

/** It outlasts a sign-in, so that the same person's next one subscribes again by itself. */
const choiceSchema = z.object({
  personId: z.string(),
  push: z.object({ deviceId: z.string(), endpoint: z.string(), credential: z.string() }).optional(),
  whyNoPush: z.string().optional(),
});

type Choice = z.output<typeof choiceSchema>;

export interface DeviceStatus {
  notifies: "by push" | "in a tab" | "not";
  words: string;
  deviceId?: string;
}

function choiceOf(me: Person): Choice | undefined {
  try {
    const choice = choiceSchema.parse(JSON.parse(localStorage.getItem(STORED_AS) ?? ""));
    return choice.personId === me.id && !obstacle() && Notification.permission === "granted" ? choice : undefined;
  } catch {
    return undefined;
  }
}

function keep(choice: Choice): void {
  localStorage.setItem(STORED_AS, JSON.stringify(choice));
}

/** Tabs share the subscription and the choice. Locks exist wherever notifications do. */
async function alone(work: () => Promise<void>): Promise<void> {
  await ("locks" in navigator ? navigator.locks.request(STORED_AS, work) : work());
}

/** It may be gone already. If Sayso cannot be reached, it learns from the push service at the next notice. */
async function forgetOnServer(id: string | undefined): Promise<void> {
  if (id) await api(removeDevice, { params: { id } }).catch(() => {});
}

async function connect(me: Person, { publicKey, credential }: OwnDevices): Promise<Choice> {
  const personId = me.id;
  // Nothing is sent to someone who cannot answer.
  if (!canAnswer(me)) return { personId };
  const subscription = await subscribe(publicKey);
  if (!subscription) return { personId, whyNoPush: "This browser has no push service, or cannot reach it." };
  try {
    const { id: deviceId } = await api(addDevice, { body: subscription });
    return { personId, push: { deviceId, endpoint: subscription.endpoint, credential } };
  } catch (error) {
    if (!(error instanceof ApiError)) throw error;
    return { personId, whyNoPush: error.fieldError("endpoint") ?? error.message };
  }
}

async function turnOff(me: Person): Promise<void> {
  const deviceId = choiceOf(me)?.push?.deviceId;
  localStorage.removeItem(STORED_AS);
  await Promise.all([silenceBrowser(), forgetOnServer(deviceId)]);
}

async function turnOn(me: Person): Promise<void> {
  // A device that was removed may be one that its push service has forgotten.
  await turnOff(me);
  const choice = await connect(me, await api(listDevices));
  keep(choice);
  // It shows the person what to expect, and whether the server can reach their push service.
  if (choice.push) await api(testDevice, { params: { id: choice.push.deviceId } }).catch(() => {});
}

/** At each load: ends what another person left here, and renews a subscription whose sign-in or address has changed. */
export function keepSubscribed(me: Person): Promise<void> {
  return alone(async () => {
    const choice = choiceOf(me);
    if (!choice) return turnOff(me);
    const [devices, subscription] = await Promise.all([api(listDevices), findSubscription(), startWorker()]);
    const { push } = choice;
    if (push?.credential === devices.credential) {
      // It was removed from another device, or its push service has ended it and the browser does not know.
      const isListed = devices.items.some(({ id }) => id === push.deviceId);
      if (push.endpoint === subscription?.endpoint) return isListed ? undefined : turnOff(me);
    }
    await forgetOnServer(devices.items.find(({ id }) => id === push?.deviceId)?.id);
    keep(await connect(me, devices));
  });
}

export async function deviceStatusOf(me: Person): Promise<DeviceStatus> {
  const off = {
    notifies: "not",
    words: obstacle() ?? "Hear when an agent needs you, even with Sayso closed.",
  } as const;
  const choice = choiceOf(me);
  if (!choice) return off;
  if (!choice.push) return { notifies: "in a tab", words: [choice.whyNoPush, IN_A_TAB].join(" ").trim() };
  const { deviceId } = choice.push;
  const { items, whyOff } = await api(listDevices);
  const device = items.find(({ id }) => id === deviceId);
  if (!device) return off;
  if (whyOff) return { notifies: "in a tab", words: `${whyOff} ${IN_A_TAB}`, deviceId };
  if (!device.lastError)
    return { notifies: "by push", words: "You are notified on this device, even with Sayso closed.", deviceId };
  const words = `Sayso could not send to this browser's push service. ${device.lastError} ${IN_A_TAB}`;
  return { notifies: "in a tab", words, deviceId };
}

export const DEVICES = ["devices"];

export const devicesQuery = queryOptions({
  queryKey: [...DEVICES, "all"],
  queryFn: async ({ signal }) => (await api(listDevices, { signal })).items,
});

interface ThisDevice {
  status: DeviceStatus | undefined;
  isOn: boolean;
  isChanging: boolean;
  toggle: () => void;
}

export function useThisDevice(): ThisDevice {
  const [me, client] = [useMe(), useQueryClient()];
  const status = useQuery({ queryKey: [...DEVICES, "this", me.id], queryFn: () => deviceStatusOf(me) }).data;
  const isOn = status !== undefined && status.notifies !== "not";
  const change = useMutation({
    /** `permission` is absent to turn them off. */
    async mutationFn(permission?: Promise<string>) {
      const isAllowed = (await permission) === "granted";
      await alone(() => (isAllowed ? turnOn(me) : turnOff(me)));
      if (!permission) return toast("Notifications are off on this device.", "neutral");
      if (!isAllowed) return toast(obstacle() ?? "Choose Allow when the browser asks.", "danger");
      const { notifies, words } = await deviceStatusOf(me);
      toast(words, notifies === "by push" ? "success" : "neutral");
    },
    onError: toastError,
    onSettled: () => client.invalidateQueries({ queryKey: DEVICES }),
  });
  function toggle(): void {
    const cause = obstacle();
    if (cause) toast(cause, "danger");
    // Safari asks the person only from within their tap.
    else if (!change.isPending) change.mutate(isOn ? undefined : Notification.requestPermission());
  }
  return { status, isOn, isChanging: change.isPending, toggle };
}
