import type { Verification } from "@/lib/contract/audit";
import { ChainVerifier, type Fault } from "@/lib/core/audit/verify";
import type { App } from "@/lib/services/app";
import { readChainEnd, scanEvents } from "@/lib/store/events";

export async function verifyChain({ store }: Pick<App, "store">): Promise<Verification> {
  const { lastSeq, ...head } = await readChainEnd(store);
  const verifier = new ChainVerifier([{ ...head, source: "the chain's head" }]);
  const findFault = async (): Promise<Fault | null> => {
    for await (const events of scanEvents(store, lastSeq)) {
      for (const event of events) {
        const fault = verifier.add(event);
        if (fault) return fault;
      }
    }
    return verifier.finish();
  };
  const fault = await findFault();
  return { ok: fault === null, events: verifier.head.seq, ...fault, at: new Date().toISOString() };
}
