import type { Actor } from "@/lib/core/actor";
import { voidIfTermsErased } from "@/lib/core/decision/erased";
import { voidIfRestored } from "@/lib/core/decision/restored";
import type { DecisionState } from "@/lib/core/decision/state";
import { voidIfCutOff } from "@/lib/core/decision/steering";
import { standingOfCall } from "@/lib/features/runs/standing";
import type { App } from "@/lib/http/app";
import { restoredAt } from "@/lib/features/restores/restores";

/** A stored decision as its reader may rely on it. People read history, and an agent reads leave to act. */
export async function asHandedTo(app: App, { kind }: Actor, state: DecisionState): Promise<DecisionState> {
  if (kind !== "agent" || state.status !== "approved") return state;
  const handed = voidIfRestored(state, await restoredAt(app.store));
  if (handed.status !== "approved") return handed;
  return handed.erasure ? voidIfTermsErased(handed) : voidIfCutOff(handed, await standingOfCall(app, handed));
}
