import { type Case, ofType, type Recorded } from "@/bench/soak/history";
import type { Asked } from "@/bench/soak/notes";
import { type Scope, SCOPES } from "@/lib/contract/scopes";
import { barredBy, broken, count, type Invariant } from "./invariant";

/** What a call must have in common with the card that a scope was given on. */
const REACH: Record<Scope, (keyof Asked)[]> = {
  run: ["project", "command", "agent", "owner", "runId"],
  mine: ["project", "command", "owner", "repo"],
  project: ["project", "command"],
};

export const scopes: Invariant = (cases, history) => {
  const cards = new Map(cases.map((each) => [each.id, each]));
  const given = ofType(history, "grant.created", "never.created");
  const byId = new Map(given.map((event) => [event.data?.grantId, event]));
  const cardOf = (event?: Recorded): Case | undefined => cards.get(event?.data?.fromDecision ?? "");
  const grantBehind = ({ passed }: Case): Recorded | undefined => byId.get(passed?.data?.decidedBy?.[0]?.id ?? "");
  const recordedOn = new Set(given.map(cardOf));
  const calls = cases.filter(({ asked }) => asked.mayPassBy === "scope");

  const wasGiven = (event: Recorded): boolean => {
    const gave = cardOf(event)?.gave;
    return event.type === `${gave?.kind}.created` && event.data?.scope === gave?.scope && event.by === gave?.by;
  };
  const isInReach = (call: Case): boolean => {
    const card = cardOf(grantBehind(call));
    return card?.gave?.kind === "grant" && REACH[card.gave.scope].every((key) => card.asked[key] === call.asked[key]);
  };
  const passedBy = (scope: Scope): [string, number] => [
    `passed by a scope for ${scope}`,
    count(calls, (call) => grantBehind(call)?.data?.scope === scope),
  ];
  return {
    violations: [
      ...given.flatMap((event) => broken(`Event ${event.seq}`, [[wasGiven(event), "no person gave this"]])),
      ...calls.flatMap((call) =>
        broken(call.id, [
          [!call.passed || isInReach(call), "went through outside the reach of any scope"],
          [call.asked.barredBy !== "revocation" || call.firstStatus !== "denied", "denied by a never that was revoked"],
          [
            !call.gave || !["approved", "denied"].includes(call.status) || recordedOn.has(call),
            "its answer is recorded without its scope or never",
          ],
        ]),
      ),
    ],
    counts: {
      ...Object.fromEntries(SCOPES.map(passedBy)),
      "asked outside a scope": count(calls, ({ asked, gave, passed }) => !passed && !gave && !asked.barredBy),
      "asked under a never": barredBy(cases, "never").length,
      "asked after a revocation": barredBy(cases, "revocation").length,
    },
  };
};
