import { deflateRawSync, inflateRawSync } from "node:zlib";
import { isJsonObject, type JsonObject } from "@/lib/contract/json";
import { DICTIONARY } from "./content-dictionary";

/** A body's first byte says how the rest is packed. This one is raw deflate with the dictionary. */
const DEFLATED = Buffer.of(1);

/** Zlib clears its tables for each body, which for a small one is most of the work unless they are small too. */
const SMALL = { dictionary: DICTIONARY, windowBits: 13, memLevel: 4, chunkSize: 1024 };
const LARGE = { dictionary: DICTIONARY, level: 4 };
const LONGEST_SMALL = 4096;

interface PackedContent {
  size: number;
  body: Buffer;
}

export function packContent(json: string): PackedContent {
  const bytes = Buffer.from(json);
  const deflated = deflateRawSync(bytes, bytes.length <= LONGEST_SMALL ? SMALL : LARGE);
  return { size: bytes.length, body: Buffer.concat([DEFLATED, deflated]) };
}

export function unpackText(body: Uint8Array): string {
  if (body[0] !== DEFLATED[0]) throw new Error("The content is packed in an unknown way");
  return inflateRawSync(body.subarray(1), { dictionary: DICTIONARY, chunkSize: 2048 }).toString();
}

/** Data that someone has mangled is still handed on, so that verification can name its event. */
export function unpackContent(body: Uint8Array): JsonObject {
  try {
    const data: unknown = JSON.parse(unpackText(body));
    return isJsonObject(data) ? data : { unreadable: true };
  } catch {
    return { unreadable: true };
  }
}
