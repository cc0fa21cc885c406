import { type Case, ofType, type Recorded } from "@/bench/soak/history";
import { barredBy, broken, count, type Invariant, refusals } from "./invariant";

/** The record's order decides for the calls that raced with a pause or a stop. */
function violationsOf(call: Case, steerings: Recorded[]): string[] {
  const standingAt = ({ seq }: Recorded): string | undefined => steerings.findLast((each) => each.seq < seq)?.type;
  const [approval] = ofType(call, "decision.approved");
  if (!approval) return [];
  const stop = steerings.find(({ type, seq }) => type === "run.stopped" && seq > approval.seq);
  return broken(call.id, [
    [!call.passed || standingAt(approval) !== "run.paused", "went through while its run was paused"],
    [standingAt(approval) !== "run.stopped", "approved while its run was stopped"],
    [ofType(call, "decision.claimed").every(({ seq }) => !stop || seq < stop.seq), "claimed after its run was stopped"],
  ]);
}

export const runs: Invariant = (cases, history) => {
  const all = ofType(history, "run.paused", "run.resumed", "run.stopped");
  const { accounts, steerings } = history.notes;
  const inRuns = cases.filter(({ asked }) => steerings.has(asked.runId ?? ""));
  const violations = [...steerings].flatMap(([runId, acknowledged]) => {
    const own = all.filter(({ data }) => accounts.get(data?.lastCall ?? "")?.asked?.runId === runId);
    // A request that is repeated after a kill may be recorded again.
    const recorded = own.map(({ type }) => type).filter((type, at, types) => type !== types[at - 1]);
    return [
      ...broken(runId, [[recorded.join() === acknowledged.join(), "its steering is not recorded as acknowledged"]]),
      ...inRuns.filter(({ asked }) => asked.runId === runId).flatMap((call) => violationsOf(call, own)),
    ];
  });
  return {
    violations,
    counts: {
      pauses: ofType(history, "run.paused").length,
      stops: ofType(history, "run.stopped").length,
      "held and then let go": count(barredBy(cases, "pause"), ({ passed }) => passed),
      "denied by a stop": count(inRuns, ({ status }) => status === "denied"),
      ...refusals(cases, "a claim after a stop", "a resumption after a stop"),
    },
  };
};
