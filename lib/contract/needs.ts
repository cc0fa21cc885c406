// Apart from the schemas, which the SDK and the hook do not load.
import type { Fact, Need } from "./facts";

/** What a fact answers. */
export function needOf(fact: Fact): Need {
  const { path } = fact;
  if (fact.about === "package" || fact.about === "branch") return { about: fact.about, path, name: fact.name };
  if (fact.about === "push") return { about: fact.about, path, remote: fact.remote, refspec: fact.refspec };
  return { about: fact.about, path };
}

/** The same for a need and for its fact. */
export function topicOf(fact: Fact): string {
  return JSON.stringify(needOf(fact));
}

export function isDeclined(fact: Fact): boolean {
  const need = needOf(fact);
  return Object.entries(fact).every(([key, value]) => key in need || value === undefined);
}
