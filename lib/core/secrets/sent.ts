// The server keeps no secret. What a mask hides is known only beside the input as it was sent.
import type { Json, JsonObject } from "@/lib/contract/json";
import { MASK } from "@/lib/contract/mask";

/** A shorter one turns up inside ordinary words, where masking it would give it away. */
const SHORTEST_REPEAT = 4;

function underMasks(masked: Json | undefined, sent: Json | undefined): string[] {
  if (typeof masked === "object" && masked !== null && typeof sent === "object" && sent !== null)
    return Object.entries(masked).flatMap(([key, item]) => underMasks(item, (sent as JsonObject)[key]));
  if (typeof masked !== "string") return [];
  const [first = "", ...rest] = masked.split(MASK);
  const text = typeof sent === "object" ? JSON.stringify(sent) : String(sent);
  let start = first.length;
  return rest.map((piece, at) => {
    const end = at === rest.length - 1 ? text.length - piece.length : text.indexOf(piece, start + 1);
    const secret = text.slice(start, Math.max(start, end));
    start += secret.length + piece.length;
    return secret;
  });
}

/** An error often quotes its input, with nothing there to give a secret away. */
export function maskRepeats(detail: string, recorded: JsonObject | undefined, sent: JsonObject): string {
  const secrets = new Set(underMasks(recorded, sent).filter(({ length }) => length >= SHORTEST_REPEAT));
  return [...secrets]
    .sort((left, right) => right.length - left.length)
    .reduce((text, secret) => text.replaceAll(secret, MASK), detail);
}
