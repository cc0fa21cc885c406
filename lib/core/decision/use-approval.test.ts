import { describe, expect, it } from "vitest";
import { LIMITS } from "@/lib/contract/limits";
import type { Command } from "./decide";
import { after, ANA, answers, asked, BOT, claims, given, second, shell } from "./test-support";

const PUSH = shell("git push origin main");
const approved = after(asked(PUSH), answers(ANA, "yes"));

function reports(status: "succeeded" | "failed", detail?: string): Command {
  return { type: "report-outcome", by: BOT, report: { status, detail } };
}

describe("claiming an approval", () => {
  it("works once", () => {
    expect(given(approved).when(claims(PUSH)).thenEvents("decision.claimed").claimedAt).toBe(second(20));
    given(after(approved, claims(PUSH)))
      .when(claims(PUSH))
      .thenRefused("already_claimed", `by bot at ${second(10)}`);
  });

  it("may be repeated with the same key, which is not recorded, and with no other", () => {
    const claim = claims(PUSH, { idempotencyKey: "first-try" });
    const claimed = after(approved, claim);
    given(claimed).when(claim).thenNothing();
    given(claimed)
      .when(claims(PUSH, { idempotencyKey: "other" }))
      .thenRefused("already_claimed", "already used");
    expect(JSON.stringify(claimed)).not.toContain("first-try");
  });

  it.each([{ tool: "bash" }, { input: { command: "git push -f" } }, { cwd: "/srv" }, { server: "other" }])(
    "is refused for an action with %j",
    (change) => {
      const action = { tool: "shell", input: { command: "git push origin main" }, ...change };
      given(approved).when(claims({ action })).thenRefused("action_mismatch", "must be the same");
    },
  );

  it("needs the action, unless it is claimed as it was asked", () => {
    given(approved)
      .when(claims(PUSH, { action: undefined }))
      .thenRefused("invalid_request", "action: Required");
    given(approved)
      .when(claims(PUSH, { action: "as-asked" }))
      .thenEvents("decision.claimed");
  });

  it("of a bare title covers no action", () => {
    const titled = after(asked({ title: "Tidy up" }), answers(ANA, "yes"));
    given(titled)
      .when(claims({ title: "Tidy up" }))
      .thenEvents("decision.claimed");
    given(titled).when(claims(PUSH)).thenRefused("action_mismatch", "not the action");
  });

  it("after an edit covers the edit alone", () => {
    const edited = after(
      asked({ ...PUSH, editable: true }),
      answers(ANA, { version: 1, input: { command: "git push origin next" } }),
      answers(ANA, { version: 2, reply: "yes" }),
    );
    given(edited).when(claims(PUSH)).thenRefused("action_mismatch", "It was edited");
    given(edited)
      .when(claims(shell("git push origin next")))
      .thenEvents("decision.claimed");
  });

  it("tells apart secrets that are masked alike", () => {
    const login = (password: string): object => shell(`mysql --password=${password} shop`);
    const masked = after(asked(login("hunter2hunter2")), answers(ANA, "yes"));
    given(masked)
      .when(claims(login("hunter2hunter2")))
      .thenEvents("decision.claimed");
    given(masked)
      .when(claims(login("hunter3hunter3")))
      .thenRefused("action_mismatch", "not the action");
  });

  it("must happen within a day of the yes", () => {
    given(approved)
      .when(claims(PUSH), second(9 + LIMITS.claimSeconds))
      .thenEvents("decision.claimed");
    given(approved)
      .when(claims(PUSH), second(10 + LIMITS.claimSeconds))
      .thenRefused("expired", "within a day");
  });

  it("is refused, even as a repeat, if a backup was restored since the yes", () => {
    const restored = claims(PUSH, { idempotencyKey: "same", restoredAt: second(15) });
    given(approved).when(restored).thenRefused("not_approved", "restored from a backup");
    given(after(approved, claims(PUSH, { idempotencyKey: "same" })))
      .when(restored)
      .thenRefused("already_claimed", "used");
    given(approved)
      .when(claims(PUSH, { restoredAt: second(5) }))
      .thenEvents("decision.claimed");
  });
});

describe("a suspended claim", () => {
  const resumes = (idempotencyKey: string, more = {}): Command =>
    claims(PUSH, { idempotencyKey, resume: true, ...more });
  const suspends = (idempotencyKey: string): Command => ({ type: "suspend", by: BOT, idempotencyKey });
  const suspended = after(approved, resumes("first"), suspends("first"));

  it("is not taken up by a copy of itself, nor freed by a copy of its suspension", () => {
    given(suspended).when(resumes("first")).thenRefused("already_claimed", "new Idempotency-Key");
    given(suspended).when(suspends("first")).thenNothing();
    given(suspended).when(suspends("other")).thenRefused("conflict", "Only the claim that stands");
    const resumed = after(suspended, resumes("second"));
    given(resumed).when(suspends("first")).thenRefused("conflict", "Only the claim that stands");
    given(resumed).when(resumes("first")).thenRefused("already_claimed", "already used");
    given(resumed).when(resumes("second")).thenNothing();
  });

  it.each([
    [{ standing: { stoppedAt: second(15) } }, "was stopped"],
    [{ restoredAt: second(15) }, "restored from a backup"],
    [{ deactivated: [ANA.id] }, "deactivated"],
    [{ filesHaveChanged: true }, "may have changed"],
  ])("is not taken up after %j", (since, cause) => {
    given(suspended).when(resumes("second", since)).thenRefused("not_approved", cause);
  });

  it("lasts no longer than its approval, and ends with an outcome", () => {
    given(suspended)
      .when(resumes("second"), second(10 + LIMITS.claimSeconds))
      .thenRefused("expired", "within a day");
    for (const key of ["first", "second"])
      given(after(suspended, reports("failed")))
        .when(resumes(key))
        .thenRefused("already_claimed", "already used");
  });
});

describe("reporting an outcome", () => {
  it.each(["succeeded", "failed"] as const)("that %s uses up an approval that nobody claimed", (status) => {
    given(after(approved, reports(status)))
      .when(claims(PUSH))
      .thenRefused("already_claimed", "already used");
  });

  it("needs no claim", () => {
    const { outcome } = given(approved).when(reports("failed", "No network")).thenEvents("outcome.reported");
    expect(outcome).toEqual({ status: "failed", detail: "No network", at: second(20) });
  });

  it("may be repeated, and not changed", () => {
    const failed = after(approved, reports("failed"));
    given(failed).when(reports("failed")).thenNothing();
    given(failed).when(reports("succeeded")).thenRefused("conflict", "that this failed");
  });
});

describe.each([
  ["pending", asked(PUSH)],
  ["denied", after(asked(PUSH), answers(ANA, "no"))],
  ["cancelled", after(asked(PUSH), { type: "cancel", by: BOT })],
  ["expired", after(asked({ ...PUSH, timeoutSeconds: 10 }), { type: "check-deadline" })],
])("a decision that is %s", (status, past) => {
  it.each([claims(PUSH), reports("succeeded")])("refuses $type", (command) => {
    given(past).when(command).thenRefused("not_approved", `it is ${status}`);
  });
});
