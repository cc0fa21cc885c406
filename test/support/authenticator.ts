import { createHash, generateKeyPairSync, randomBytes, sign } from "node:crypto";
import { isoCBOR } from "@simplewebauthn/server/helpers";
import type { Browser } from "./browser";

const [PRESENT, VERIFIED, HAS_CREDENTIAL] = [0x01, 0x04, 0x40];

const sha256 = (data: string | Buffer) => createHash("sha256").update(data).digest();
const encode = (bytes: Uint8Array) => Buffer.from(bytes).toString("base64url");

interface Challenge {
  origin: string;
  options: { challenge: string };
}

/** A device with one passkey. Like a synced one, it does not count its uses, so only the server can stop a replay. */
export class Authenticator {
  verifiesUser = true;
  private readonly keys = generateKeyPairSync("ec", { namedCurve: "P-256" });
  private readonly credentialId = randomBytes(16);

  private begin(type: string, { origin, options: { challenge } }: Challenge, flags = 0) {
    const allFlags = flags | PRESENT | (this.verifiesUser ? VERIFIED : 0);
    return {
      clientData: Buffer.from(JSON.stringify({ type, challenge, origin })),
      data: Buffer.concat([sha256(new URL(origin).hostname), Buffer.from([allFlags, 0, 0, 0, 0])]),
    };
  }

  private proof(clientData: Buffer, response: object) {
    const id = encode(this.credentialId);
    return { id, rawId: id, type: "public-key", response: { clientDataJSON: encode(clientData), ...response } };
  }

  create(challenge: Challenge, fmt = "none") {
    const { clientData, data } = this.begin("webauthn.create", challenge, HAS_CREDENTIAL);
    const { x, y } = this.keys.publicKey.export({ format: "jwk" });
    const [xBytes, yBytes] = [x, y].map((part) => new Uint8Array(Buffer.from(part!, "base64url")));
    const key = isoCBOR.encode(
      new Map<number, any>([
        [1, 2],
        [3, -7],
        [-1, 1],
        [-2, xBytes],
        [-3, yBytes],
      ]),
    );
    const authData = new Uint8Array([...data, ...Buffer.alloc(16), 0, 16, ...this.credentialId, ...key]);
    const attestation = new Map<string, any>(Object.entries({ fmt, attStmt: new Map(), authData }));
    return this.proof(clientData, { attestationObject: encode(isoCBOR.encode(attestation)) });
  }

  use(challenge: Challenge) {
    const { clientData, data } = this.begin("webauthn.get", challenge);
    const signature = sign("sha256", Buffer.concat([data, sha256(clientData)]), this.keys.privateKey);
    return this.proof(clientData, { authenticatorData: encode(data), signature: encode(signature) });
  }

  /** Adds it to the account that the browser is signed in to, and returns the passkey. */
  async enrol(browser: Browser, name = "Laptop"): Promise<any> {
    const passkey = this.create(await browser.ok("POST", "/passkeys/challenge", { to: "add" }));
    return browser.ok("POST", "/passkeys", { name, passkey });
  }

  async prove(browser: Browser, purpose: object) {
    return this.use(await browser.ok("POST", "/passkeys/challenge", purpose));
  }

  async signIn(browser: Browser) {
    return browser.post("/sign-in/passkey", {
      passkey: this.use(await browser.ok("POST", "/sign-in/passkey/challenge")),
    });
  }
}
