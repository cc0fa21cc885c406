import type { RecordStatus, Verification } from "@/lib/contract/audit";
import { ChainVerifier, type Fault } from "@/lib/core/audit/verify";
import type { App } from "@/lib/services/app";
import { readChainEnd, scanEvents } from "@/lib/store/events";

/** A command has only a store. */
type Verifying = Pick<App, "store"> & Partial<Pick<App, "closing" | "log">>;

/** Kept in memory: whoever can edit the record could edit a stored result too. */
const lastVerifications = new WeakMap<Verifying, Verification>();

async function findFault(
  { store, closing }: Verifying,
  verifier: ChainVerifier,
  lastSeq: number,
): Promise<Fault | null> {
  for await (const events of scanEvents(store, lastSeq, closing)) {
    for (const event of events) {
      const fault = verifier.add(event);
      if (fault) return fault;
    }
  }
  return verifier.finish();
}

/** Checks the whole chain as it stands now, against its head row and its latest checkpoint too. */
export async function verifyChain(app: Verifying): Promise<Verification> {
  const at = new Date().toISOString();
  const checkpoints = await app.store.reader.checkpoint.findMany({ orderBy: { seq: "desc" }, take: 1 });
  const { lastSeq, ...head } = await readChainEnd(app.store);
  const verifier = new ChainVerifier([
    { ...head, source: "the chain's head" },
    ...checkpoints.map(({ seq, hash, at }) => ({ seq, hash, source: `the checkpoint signed at ${at}` })),
  ]);
  const fault = await findFault(app, verifier, lastSeq);
  if (fault) app.log?.error(fault, "The record does not verify");
  const verification = { ok: fault === null, events: verifier.head.seq, ...fault, at };
  lastVerifications.set(app, verification);
  return verification;
}

export function recordStatus(app: App): RecordStatus {
  return { events: app.store.feed.seq, lastVerification: lastVerifications.get(app) ?? null };
}
