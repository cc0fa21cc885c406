import type { Fact, Facts, Need } from "@/lib/contract/facts";
import { topicOf } from "@/lib/contract/needs";
import type { Action } from "@/lib/contract/request";
import { SaysoError } from "./errors";

/** Enough for a task that runs a script that loads another. */
const MOST_ROUNDS = 8;

export interface FactSource {
  /** What is cheap to find out, and is sent unasked. */
  volunteer(action: Action): Fact[];
  /** `given` has been sent already. A need that gets no fact is not asked for again. */
  gather(needs: Need[], given: Fact[]): Promise<Fact[]>;
}

/** Sends a request, and again with the facts that the server asks for, until it asks for no more. */
export async function sendWithFacts<Reply>(
  source: FactSource | undefined,
  action: Action | undefined,
  send: (facts?: Facts) => Promise<Reply>,
): Promise<Reply> {
  if (!source) return send();
  let facts: Facts & { given: Fact[] } = { given: action ? source.volunteer(action) : [] };
  const asked = new Set(facts.given.map(topicOf));
  for (let round = 1; ; round++) {
    try {
      return await send(facts);
    } catch (error) {
      if (facts.isFinal || !(error instanceof SaysoError) || error.code !== "facts_needed") throw error;
      const needs = (error.problem?.needs ?? []).filter((need) => !asked.has(topicOf(need)));
      for (const need of needs) asked.add(topicOf(need));
      const given = [...facts.given, ...(await source.gather(needs, facts.given))];
      facts = { given, isFinal: needs.length === 0 || round >= MOST_ROUNDS };
    }
  }
}
