import { ofType } from "@/bench/soak/history";
import { broken, count, type Invariant, refusals } from "./invariant";

export const erasure: Invariant = (cases, { events, exported }) => {
  const stored = events.map(({ data }) => JSON.stringify(data)).join();
  const erased = cases.flatMap((each) => (each.erasure ? { ...each, ...each.erasure } : []));
  return {
    violations: erased.flatMap((each) =>
      broken(each.id, [
        [ofType(each, "decision.erased").length === 1, "its erasure was acknowledged, but not recorded once"],
        [each.stillOn.length === 0, `its marker was still on ${each.stillOn.join(" and ")}`],
        [exported.includes(each.id), "missing from the last export"],
        [!exported.includes(each.marker), "its marker is in the last export"],
        [!stored.includes(each.marker), "its marker is in the record"],
        [ofType(each, "decision.erased").every((event) => event === each.events.at(-1)), "changed after its erasure"],
      ]),
    ),
    counts: {
      "erased from every page": count(erased, ({ wasOnEveryPage }) => wasOnEveryPage),
      "erased after a claim": count(erased, ({ claims }) => claims.size > 0),
      ...refusals(cases, "a claim after erasure", "a repeat after erasure"),
    },
  };
};
