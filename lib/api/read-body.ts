import type { HonoRequest } from "hono";
import { LIMITS } from "@/lib/contract/limits";
import { Refusal } from "@/lib/core/refusal";
import { requireShowable } from "@/lib/core/showable";

const utf8 = new TextDecoder("utf-8", { fatal: true });

function requireWithinLimit(bytes: number): void {
  if (bytes > LIMITS.bodyBytes)
    throw new Refusal("too_large", `The body is over the limit of ${LIMITS.bodyBytes / 1024 ** 2} MiB.`);
}

async function readBytes(request: HonoRequest): Promise<ArrayBuffer | Buffer> {
  const declared = request.header("content-length");
  if (declared !== undefined) {
    requireWithinLimit(Number(declared));
    return request.arrayBuffer();
  }
  const chunks: Uint8Array[] = [];
  let size = 0;
  const reader = request.raw.body?.getReader();
  // Cancelling the stream would close the socket before the refusal could be sent.
  for (let next = await reader?.read(); next && !next.done; next = await reader?.read()) {
    requireWithinLimit((size += next.value.length));
    chunks.push(next.value);
  }
  return Buffer.concat(chunks);
}

function parse(bytes: ArrayBuffer | Buffer): unknown {
  try {
    return JSON.parse(utf8.decode(bytes).trim() || "{}");
  } catch (error) {
    throw new Refusal("invalid_json", `The body is not JSON in UTF-8: ${(error as Error).message.toWellFormed()}`);
  }
}

/** The body as JSON, whatever its content type says, so that a plain `curl -d` works. No body reads as `{}`. */
export async function readJsonBody(request: HonoRequest): Promise<unknown> {
  const body = parse(await readBytes(request));
  requireShowable(body);
  return body;
}
