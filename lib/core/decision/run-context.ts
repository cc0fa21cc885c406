// A run's context is recorded once, in a `run.described`, and its calls refer to that. It is only ever shown: a verdict
// that used any of it has recorded what it used in its reading.
import type { RunContext } from "@/lib/contract/run-context";
import { Repeats } from "@/lib/core/secrets/repeats";
import type { DecisionState } from "./state";

/** A call's context, masked. */
export interface GivenContext {
  /** What it shares with other calls of its run. */
  shared?: RunContext;
  /** The event that holds `shared`, if one does yet. */
  contextSeq?: number;
  /** What it records itself: its subagent, or everything if it has no `runId`. */
  own?: RunContext;
}

function unlessBlank(context: RunContext): RunContext | undefined {
  return Object.keys(context).length > 0 ? context : undefined;
}

/** Subagents take turns with each call, so they are kept out of what is shared. */
export function splitContext({ subagent, ...shared }: RunContext): Pick<GivenContext, "shared" | "own"> {
  return { shared: unlessBlank(shared), own: subagent === undefined ? undefined : { subagent } };
}

export function joinContext({ shared, own }: GivenContext): RunContext | null {
  return shared && own ? { ...shared, ...own } : (shared ?? own ?? null);
}

/** A prompt may name, with nothing to tell it by, a password that the action shows to be one. */
export function withoutSecrets(given: GivenContext, secrets: string[] = []): GivenContext {
  if (secrets.length === 0 || !(given.shared ?? given.own)) return given;
  const repeats = new Repeats(secrets);
  const mask = (context: RunContext | undefined): RunContext | undefined => {
    if (!context) return undefined;
    const masked = repeats.mask(context);
    return masked.task === undefined ? masked : { ...masked, task: repeats.maskProse(masked.task) };
  };
  const shared = mask(given.shared);
  const isSame = JSON.stringify(shared) === JSON.stringify(given.shared);
  return { shared, contextSeq: isSame ? given.contextSeq : undefined, own: mask(given.own) };
}

/** A state as its own events give it, with the context that they refer to. An erased one is undefined. */
export function withContext<State extends DecisionState>(state: State, shared: RunContext | undefined): State {
  return shared ? { ...state, run: joinContext({ shared, own: state.run ?? undefined }) } : state;
}
