import { createHash } from "node:crypto";
import canonicalize from "canonicalize";
import { packContent, unpackText } from "@/lib/record/content";
import type { Storage } from "./storage";

const hashOf = (value: unknown): string => createHash("sha256").update(canonicalize(value)!).digest("hex");

/** The events as the database holds them, with their data as text, or null where it is gone. */
export async function storedEvents(storage: Storage): Promise<any[]> {
  const rows: any[] = await storage.sql('SELECT * FROM "Event" LEFT JOIN "Content" USING (seq) ORDER BY seq');
  return rows.map(({ body, size: _size, ...row }, index) => ({
    ...row,
    dataHash: row.dataHash.toString("hex"),
    prev: rows[index - 1]?.hash.toString("hex") ?? "0".repeat(64),
    hash: row.hash.toString("hex"),
    data: body && unpackText(body),
  }));
}

export function bytesLiteral({ provider }: Storage, hex: string): string {
  return provider === "sqlite" ? `x'${hex}'` : `'\\x${hex}'`;
}

/** Changes an event's data behind Sayso's back. */
export async function editData(storage: Storage, seq: number, edit: (text: string) => string): Promise<void> {
  const [row] = await storage.sql(`SELECT body FROM "Content" WHERE seq = ${seq}`);
  const { body } = packContent(edit(unpackText(row!.body as Buffer)));
  await storage.sql(`UPDATE "Content" SET body = ${bytesLiteral(storage, body.toString("hex"))} WHERE seq = ${seq}`);
}

/** Checks the stored chain by the published formulas, with none of Sayso's own hashing. Returns its events. */
export async function readIntactChain(storage: Storage): Promise<any[]> {
  const rows = await storedEvents(storage);
  const erasures = rows.filter(({ type }) => type.endsWith(".erased")).map(({ data }) => JSON.parse(data));
  const erased = new Set(erasures.flatMap(({ erases, erasesGrants = [] }) => [...erases, ...erasesGrants]));
  rows.forEach(({ seq, at, type, actor, decisionId, dataHash, prev, hash, data }, index) => {
    const isSealed =
      (data === null ? erased.has(seq) : dataHash === hashOf(JSON.parse(data))) &&
      hash === hashOf({ v: 1, seq, at, type, actor, decisionId, dataHash, prev });
    if (seq !== index + 1 || !isSealed) throw new Error(`The chain breaks at event ${seq}.`);
  });
  return rows;
}
