// Answers a server's needs. The server is not trusted: what may be sent is decided here.
import { resolve } from "node:path";
import type { Fact, Need } from "@/lib/contract/facts";
import { LIMITS } from "@/lib/contract/limits";
import { needOf } from "@/lib/contract/needs";
import { isHeld } from "./branches";
import { packageNamed } from "./packages";
import { placeOf, type Surroundings } from "./places";
import { pushOf } from "./pushes";
import { gitFact } from "./saved-work";
import { isClean } from "./settings";
import { stampOf, textFact } from "./texts";

/** Past this, the rest are declined, so that the hook still answers in time. */
const LONGEST_ROUND_MS = 10_000;

async function answer(need: Need, surroundings: Surroundings, room: number): Promise<Fact> {
  const { path } = need;
  if (resolve(path) !== path) return need;
  switch (need.about) {
    case "text":
      return textFact(path, surroundings, room);
    case "stamp":
      return { ...need, ...stampOf(path) };
    case "path":
      return { ...need, ...placeOf(path, surroundings) };
    case "git":
      return gitFact(path, surroundings);
    case "settings":
      return { ...need, isClean: isClean(path, surroundings) };
    case "package":
      return { ...need, folder: packageNamed(need.name, path, surroundings) };
    case "branch":
      return { ...need, isHeld: await isHeld(need, surroundings) };
    case "push":
      return { ...need, sends: await pushOf(need, surroundings) };
    default:
      return need;
  }
}

function textLengthOf(facts: Fact[]): number {
  return facts.reduce((total, fact) => total + ((fact.about === "text" && fact.text?.length) || 0), 0);
}

/** Whatever cannot be found out is declined, which leaves the cautious verdict. */
export async function gatherFacts(needs: Need[], given: Fact[], surroundings: Surroundings): Promise<Fact[]> {
  const until = Date.now() + LONGEST_ROUND_MS;
  const facts: Fact[] = [];
  for (const need of needs.slice(0, Math.max(0, LIMITS.facts - given.length)).map(needOf)) {
    const room = LIMITS.factTextLength - textLengthOf([...given, ...facts]);
    facts.push(Date.now() > until ? need : await answer(need, surroundings, room).catch(() => need));
  }
  return facts;
}
