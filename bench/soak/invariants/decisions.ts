import { type Case, type History, ofType } from "@/bench/soak/history";
import { sha256 } from "@/lib/core/record/chain";
import { broken, count, type Invariant, refusals } from "./invariant";

function violationsOf(each: Case, { rows, notes }: History): string[] {
  const { id, asked, status, endings, answers } = each;
  const claims = ofType(each, "decision.claimed");
  const uses = ofType(each, "decision.claimed", "decision.suspended");
  const signers = ofType(each, "gate.signed").map(({ by }) => by);
  // An agent reads an unused approval as cancelled once its run has been stopped.
  const isVoided = status === "approved" && notes.steerings.get(asked.runId ?? "")?.includes("run.stopped");
  const mayBeTold = ["pending", status, ...(isVoided ? ["cancelled"] : [])];
  const isRecorded = (key: string): boolean => claims.some(({ data }) => !data || data.keyDigest === sha256(key));
  return broken(id, [
    [ofType(each, "decision.created").length === 1, "acknowledged, but not recorded once"],
    [endings.length <= 1, "settled twice"],
    [endings.length > 0, "left waiting, though it was answered, withdrawn or overdue"],
    [rows.get(id) === status, "its row disagrees with its events"],
    [[...each.statuses].every((told) => mayBeTold.includes(told)), "a client was told another ending"],
    [!each.passed || asked.mayPassBy !== undefined, "approved with no person"],
    [signers.every((name) => each.yesSentBy.has(name)), "signed without that person's yes"],
    [new Set(signers).size === signers.length, "signed twice by one person"],
    [
      status !== "approved" || each.passed !== undefined || signers.length === (asked.signaturesNeeded ?? 1),
      "approved with the wrong number of signatures",
    ],
    [
      answers.length <= 1 && answers.every((answer) => answer === `${status} by ${endings[0]?.by}`),
      "an acknowledged answer is not the recorded one",
    ],
    [
      Math.max(claims.length, each.claims.size) <= (status === "approved" ? 1 + each.suspensions : 0),
      "claimed twice, or without approval",
    ],
    [[...each.claims].every(isRecorded), "an acknowledged claim is not recorded"],
    [!each.mustBeClaimed || each.claims.size > each.suspensions, "no claim of its approval succeeded"],
    [uses.length - claims.length === each.suspensions, "its suspensions are not recorded as acknowledged"],
    [
      uses.every(({ type }, at) => type === (at % 2 === 0 ? "decision.claimed" : "decision.suspended")),
      "its claims and suspensions do not take turns",
    ],
    [!each.isReported || ofType(each, "outcome.reported").length === 1, "its outcome is not recorded once"],
    [!asked.barredBy || each.firstStatus !== "approved", `went through after a ${asked.barredBy} was acknowledged`],
    [each.accepted.length === 0, `accepted ${each.accepted.join(" and ")}`],
  ]);
}

/** What holds of every decision, whichever client asked for it, and of the record as a whole. */
export const decisions: Invariant = (cases, history) => {
  const { notes, rows, verification } = history;
  const endedAs = (ending: string): [string, number] => [ending, count(cases, ({ status }) => status === ending)];
  return {
    violations: [
      ...broken("The record", [
        [rows.size === notes.creates, `${notes.creates} requests made ${rows.size} decisions`],
        [verification.ok, `does not verify. ${verification.reason}`],
      ]),
      ...cases.flatMap((each) => violationsOf(each, history)),
    ],
    counts: {
      ...Object.fromEntries(["approved", "denied", "expired", "cancelled"].map(endedAs)),
      claimed: count(cases, (each) => ofType(each, "decision.claimed").length > 0),
      resumed: count(cases, ({ claims }) => claims.size > 1),
      ...refusals(
        cases,
        "an agent's answer",
        "a claim of another action",
        "a suspension by another than the claimant",
        "a resumption of what still runs",
        "a plain claim of what is suspended",
      ),
    },
  };
};
