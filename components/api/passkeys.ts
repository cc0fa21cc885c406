// The browser's half of each passkey ceremony. Its library is loaded only when one begins.
import { queryOptions } from "@tanstack/react-query";
import { challengePerson, challengeStranger } from "@/lib/contract/endpoints/passkeys";
import { readOwnSignInMethods } from "@/lib/contract/endpoints/sign-on";
import type { PasskeyChallenge, PasskeyProof, PasskeyPurpose } from "@/lib/contract/passkeys";
import { api, failure } from "./client";

/** Only admins and auditors are told of changes to the settings, so the wait for a confirmation is polled. */
const CONFIRMATION_CHECK_MS = 5000;

/** Under the key that changes to the settings refresh. */
export const ownMethodsQuery = queryOptions({
  queryKey: ["settings", "own methods"],
  queryFn: ({ signal }) => api(readOwnSignInMethods, { signal }),
  refetchInterval: ({ state }) => state.data?.passkeys.some(({ confirmedAt }) => !confirmedAt) && CONFIRMATION_CHECK_MS,
});

const CAUSES: Record<string, string> = {
  NotAllowedError: "No passkey was used: the prompt was closed or timed out, or this device has none that fits.",
  InvalidStateError: "This device already has a passkey for your account.",
};

async function answer(
  challenge: Promise<PasskeyChallenge>,
  ceremony: "startRegistration" | "startAuthentication",
): Promise<PasskeyProof> {
  const { origin, options } = await challenge;
  if (origin !== window.location.origin)
    throw failure("passkey_needed", `Passkeys do not work at this address. Open Sayso at ${origin} and sign in there.`);
  try {
    const browser = await import("@simplewebauthn/browser");
    return { ...(await browser[ceremony]({ optionsJSON: options as never })) };
  } catch (error) {
    const { name, message } = error as Error;
    throw failure("passkey_needed", CAUSES[name] ?? `This browser could not use a passkey: ${message}`);
  }
}

/** Has the person make a passkey, or use one. It throws an ApiError. */
export function askForPasskey(purpose: PasskeyPurpose | { to: "sign-in" }): Promise<PasskeyProof> {
  const challenge = purpose.to === "sign-in" ? api(challengeStranger) : api(challengePerson, { body: purpose });
  return answer(challenge, purpose.to === "add" ? "startRegistration" : "startAuthentication");
}
