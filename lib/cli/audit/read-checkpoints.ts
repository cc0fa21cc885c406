import { createPublicKey } from "node:crypto";
import { readFile } from "node:fs/promises";
import { openCheckpoint } from "@/lib/core/audit/checkpoint";
import type { Landmark } from "@/lib/core/audit/verify";

/** A compact JWS with an Ed25519 signature, which is always 86 characters. */
const JWS = /eyJ[\w-]+\.eyJ[\w-]+\.[\w-]{86}/g;
/** A public key as the `x` of a JWK, or alone in its file. */
const PUBLIC_KEY = /(?<="x"\s*:\s*"|^"?)[\w-]{43}(?="|$)/g;

async function readText(file: string): Promise<string> {
  return (await readFile(file, "utf8")).trim();
}

async function readPublicKeys(file: string): Promise<string[]> {
  const text = await readText(file);
  const keys = text.startsWith("-----BEGIN")
    ? [String(createPublicKey(text).export({ format: "jwk" }).x)]
    : text.match(PUBLIC_KEY);
  if (keys === null) throw new Error(`${file} holds no Ed25519 public key. Save /api/v1/audit/keys as UTF-8.`);
  return keys;
}

/** Every checkpoint in a file counts, bare or inside JSON: one download, a list of them, or a webhook's body. */
export async function readCheckpoints(checkpointFile: string, keyFile: string): Promise<Landmark[]> {
  const keys = await readPublicKeys(keyFile);
  // Mail and terminals wrap long lines.
  const found = (await readText(checkpointFile)).replace(/\s/g, "").match(JWS);
  if (found === null) throw new Error(`${checkpointFile} holds no checkpoint. Save /api/v1/audit/checkpoint as UTF-8.`);
  return Promise.all(
    found.map(async (jws) => {
      const landmark = await openCheckpoint(jws, keys);
      if (landmark) return landmark;
      throw new Error(
        `Not verified. A checkpoint in ${checkpointFile} was altered, or no key in ${keyFile} signed it.`,
      );
    }),
  );
}
