// The WebAuthn ceremonies. Their library is loaded only once someone uses a passkey.
import { isIP } from "node:net";
import type { AuthenticationResponseJSON, RegistrationResponseJSON } from "@simplewebauthn/server";
import { LIMITS } from "@/lib/contract/limits";
import type { PasskeyChallenge, PasskeyProof } from "@/lib/contract/passkeys";
import type { Person } from "@/lib/core/actor";
import { Refusal } from "@/lib/core/refusal";
import type { Config } from "@/lib/http/app";
import type { Passkey as PasskeyRow } from "@/lib/record/generated/sqlite/client";
import { type Binding, checkChallenge, newChallenge } from "./challenges";

const timeout = LIMITS.passkeySeconds * 1000;

type Credential = Pick<PasskeyRow, "credentialId" | "publicKey" | "counter">;

interface Expectations {
  challengeId: string;
  expected: { expectedChallenge: string; expectedOrigin: string; expectedRPID: string; requireUserVerification: true };
}

/** Browsers make passkeys only for a name, and only over HTTPS or on `localhost`, which can stand in for loopback. */
function siteOf({ publicUrl }: Config): { origin: string; rpID: string } {
  const url = new URL(publicUrl);
  if (url.protocol === "http:" && ["127.0.0.1", "[::1]"].includes(url.hostname)) url.hostname = "localhost";
  const isNamed = isIP(url.hostname.replace(/^\[|\]$/g, "")) === 0;
  const isSecure = url.protocol === "https:" || /(^|\.)localhost$/.test(url.hostname);
  if (isNamed && isSecure) return { origin: url.origin, rpID: url.hostname };
  const advice = "An admin must give Sayso an https address with a host name, in SAYSO_PUBLIC_URL.";
  throw new Refusal("conflict", `Browsers allow no passkeys at ${publicUrl}. ${advice}`);
}

function descriptorsOf(passkeys: Credential[]): { id: string }[] {
  return passkeys.map(({ credentialId }) => ({ id: credentialId }));
}

/** The library throws at whatever is malformed or does not fit. */
async function refusingFaults<T>(verify: () => Promise<T>): Promise<T> {
  try {
    return await verify();
  } catch (error) {
    if (error instanceof Refusal) throw error;
    throw new Refusal("forbidden", `The passkey was not accepted: ${(error as Error).message.slice(0, 200)}`);
  }
}

async function expectationsFor(config: Config, clientData: string, binding: Binding): Promise<Expectations> {
  const { challenge } = (await import("@simplewebauthn/server/helpers")).decodeClientDataJSON(clientData);
  const { origin, rpID } = siteOf(config);
  return {
    challengeId: checkChallenge(config, challenge, binding),
    expected: {
      expectedChallenge: challenge,
      expectedOrigin: origin,
      expectedRPID: rpID,
      requireUserVerification: true,
    },
  };
}

export async function challengeToCreate(
  config: Config,
  binding: Binding,
  { id, name, email }: Person,
  owned: Credential[],
): Promise<PasskeyChallenge> {
  const { origin, rpID } = siteOf(config);
  const { generateRegistrationOptions } = await import("@simplewebauthn/server");
  const options = await generateRegistrationOptions({
    rpID,
    rpName: "Sayso",
    userID: new TextEncoder().encode(id),
    userName: email,
    userDisplayName: name,
    challenge: newChallenge(config, binding),
    timeout,
    excludeCredentials: descriptorsOf(owned),
    authenticatorSelection: { residentKey: "required", userVerification: "required" },
  });
  return { origin, options: { ...options } };
}

/** With none `allowed`, the browser offers whichever passkeys it has for this site. */
export async function challengeToUse(
  config: Config,
  binding: Binding,
  allowed: Credential[],
): Promise<PasskeyChallenge> {
  const { origin, rpID } = siteOf(config);
  const { generateAuthenticationOptions } = await import("@simplewebauthn/server");
  const options = await generateAuthenticationOptions({
    rpID,
    challenge: newChallenge(config, binding),
    timeout,
    allowCredentials: descriptorsOf(allowed),
    userVerification: "required",
  });
  return { origin, options: { ...options } };
}

export async function verifyCreation(
  config: Config,
  proof: PasskeyProof,
  binding: Binding,
): Promise<{ challengeId: string; credential: Credential }> {
  const { verifyRegistrationResponse } = await import("@simplewebauthn/server");
  const { decodeAttestationObject, isoBase64URL } = await import("@simplewebauthn/server/helpers");
  const response = proof as unknown as RegistrationResponseJSON;
  return refusingFaults(async () => {
    const { clientDataJSON, attestationObject } = response.response;
    const { challengeId, expected } = await expectationsFor(config, clientDataJSON, binding);
    // No certificate was asked for, and checking one would fetch whatever address it names.
    const attestation = decodeAttestationObject(isoBase64URL.toBuffer(attestationObject));
    if (!["none", "packed"].includes(attestation.get("fmt")) || attestation.get("attStmt").get("x5c"))
      throw new Error("it came with a maker's certificate.");
    const { registrationInfo } = await verifyRegistrationResponse({ response, ...expected });
    if (registrationInfo?.credential.id !== proof.id) throw new Error("it does not verify.");
    const { id, publicKey, counter } = registrationInfo.credential;
    return { challengeId, credential: { credentialId: id, publicKey: isoBase64URL.fromBuffer(publicKey), counter } };
  });
}

export async function verifyUse(
  config: Config,
  proof: PasskeyProof,
  binding: Binding,
  { credentialId: id, publicKey, counter }: Credential,
): Promise<{ challengeId: string; counter: number }> {
  const { verifyAuthenticationResponse } = await import("@simplewebauthn/server");
  const response = proof as unknown as AuthenticationResponseJSON;
  const credential = { id, publicKey: new Uint8Array(Buffer.from(publicKey, "base64url")), counter };
  return refusingFaults(async () => {
    const { challengeId, expected } = await expectationsFor(config, response.response.clientDataJSON, binding);
    const { verified, authenticationInfo } = await verifyAuthenticationResponse({ response, credential, ...expected });
    if (!verified) throw new Error("its signature does not verify.");
    return { challengeId, counter: authenticationInfo.newCounter };
  });
}
