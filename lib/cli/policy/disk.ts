import { createReadStream } from "node:fs";
import { buffer } from "node:stream/consumers";
import { LIMITS } from "@/lib/contract/limits";
import { messageOf } from "@/lib/sdk/errors";
import { decodeSource, type Source } from "./source";

/** It reads one byte past the limit and no more, however large the file. */
export async function readSource(file: string): Promise<Source> {
  const bytes = await buffer(createReadStream(file, { end: LIMITS.policyFileBytes })).catch((error: unknown) => {
    throw new Error(`Cannot read ${file}: ${messageOf(error)}`, { cause: error });
  });
  return decodeSource(file, bytes);
}
