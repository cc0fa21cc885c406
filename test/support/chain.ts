import { createHash } from "node:crypto";
import canonicalize from "canonicalize";
import type { Storage } from "./storage";

const hashOf = (value: unknown): string => createHash("sha256").update(canonicalize(value)!).digest("hex");

/** Checks the stored chain by the published formulas, with none of Sayso's own code. Returns its events. */
export async function readIntactChain(storage: Storage): Promise<any[]> {
  const rows: any[] = await storage.sql('SELECT * FROM "Event" ORDER BY seq');
  rows.forEach(({ seq, at, type, actor, decisionId, dataHash, prev, hash, data }, index) => {
    const isLinked = seq === index + 1 && prev === (rows[index - 1]?.hash ?? "0".repeat(64));
    const isSealed =
      dataHash === hashOf(JSON.parse(data)) &&
      hash === hashOf({ v: 1, seq, at, type, actor, decisionId, dataHash, prev });
    if (!isLinked || !isSealed) throw new Error(`The chain breaks at event ${seq}.`);
  });
  return rows;
}
