// The facts that an action was judged by are part of what was approved.
import type { Fact, Facts, Need } from "@/lib/contract/facts";
import { MASK } from "@/lib/contract/mask";
import { needOf, topicOf } from "@/lib/contract/needs";
import { inWords } from "@/lib/core/actions/file-names";
import type { Reading } from "@/lib/core/actions/types";
import { canonicalJson } from "@/lib/core/record/canonical";
import { Refusal } from "@/lib/core/refusal";
import { maskJson } from "@/lib/core/secrets";

export function askForFacts(needs: Need[]): Refusal {
  return new Refusal("facts_needed", "This turns on what is on the disk. Send it again with these in facts.given.", {
    needs,
  });
}

/** A whole text speaks for itself. Where some or all of it is hidden, only the stamp can show a change. */
function essenceOf(fact: Fact, goesByStamp: boolean): string {
  if (fact.about === "text") return canonicalJson([fact.is, fact.unsure, goesByStamp ? fact.stamp : fact.text]);
  if (fact.about !== "push" || !fact.sends) return canonicalJson(fact);
  const { address, branch, commits, ahead, behind } = fact.sends;
  return canonicalJson([address, branch, commits.map(({ id }) => id), ahead, behind]);
}

function isSame(sealed: Fact, fresh: Fact | undefined): boolean {
  const goesByStamp = sealed.about === "text" && (sealed.text?.includes(MASK) ?? true);
  return fresh !== undefined && essenceOf(sealed, goesByStamp) === essenceOf(fresh, goesByStamp);
}

/** A claim has to bring each of them afresh. One that it leaves out for good counts as changed. */
export function requireSameFacts({ known }: Reading, { given = [], isFinal }: Facts = {}): void {
  const sealed = known?.facts ?? [];
  if (sealed.length === 0) return;
  const fresh = new Map(maskJson(given).map((fact) => [topicOf(fact), fact]));
  const lacking = sealed.filter((fact) => !fresh.has(topicOf(fact)));
  if (lacking.length > 0 && !isFinal) throw askForFacts(lacking.map(needOf));
  const changed = sealed.find((fact) => !isSame(fact, fresh.get(topicOf(fact))));
  if (!changed) return;
  const what = changed.about === "push" ? "What this would push" : inWords(changed.path);
  throw new Refusal("not_approved", `${what} is no longer as it was when this was asked. Ask again.`);
}
