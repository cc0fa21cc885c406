import { describe, expect, it } from "vitest";
import { after, ANA, answers, asked, BEN, CY, given, policy, shell } from "./test-support";

const PUSH = shell("git push origin main");

describe("a gate", () => {
  it.each(["1", "yes", " YES "])("is approved by %j", (reply) => {
    given(asked(PUSH))
      .when(answers(ANA, reply))
      .thenEvents("gate.signed", ["decision.approved", { decidedBy: [{ kind: "person", id: "ana", name: "Ana" }] }]);
  });

  it("is denied by a no, with its note", () => {
    given(asked(PUSH))
      .when(answers(ANA, { version: 1, reply: "2", note: "Use a branch" }))
      .thenEvents(["decision.denied", { decidedBy: [{ id: "ana" }], reply: "2", note: "Use a branch" }]);
  });

  it.each([
    [true, ["gate.signed", "decision.approved"]],
    [false, ["decision.denied"]],
  ] as const)("takes %s as a value", (confirm, events) => {
    given(asked(PUSH))
      .when(answers(ANA, { version: 1, answers: { confirm } }))
      .thenEvents(...events);
  });

  it("records a reply that is neither, and stays as it was", () => {
    const shown = given(asked(PUSH))
      .when(answers(ANA, "maybe"))
      .thenRefused("invalid_reply", "maybe", ["reply.refused", { reply: "maybe" }]);
    expect(shown).toMatchObject({ status: "pending", version: 1 });
  });

  it("refuses a version that was never shown", () => {
    given(asked(PUSH))
      .when(answers(ANA, { version: 2, reply: "yes" }))
      .thenRefused("stale_version", "now at version 1");
  });

  it("remembers an unknown command on request, and no other", () => {
    const remember = answers(ANA, { version: 1, reply: "yes", remember: true });
    given(asked(shell("frobnicate")))
      .when(remember)
      .thenEvents(["gate.signed", { remembered: [expect.stringContaining("frobnicate")] }], "decision.approved");
    given(asked(PUSH)).when(remember).thenRefused("invalid_request", "does not offer the scope project");
  });
});

describe("a gate that needs the typed word", () => {
  const stopped = asked({ ...PUSH, requireExplicitYes: true });

  it("takes it in any case", () => {
    given(stopped).when(answers(ANA, " Yes ")).thenEvents("gate.signed", "decision.approved");
  });

  it.each([{ reply: "1" }, { reply: "y" }, { answers: { confirm: true } }])("refuses %j", (said) => {
    given(stopped)
      .when(answers(ANA, { version: 1, ...said }))
      .thenRefused("invalid_reply", "the whole word", "reply.refused");
  });

  it.each(["no", "N"])("is denied by %j", (reply) => {
    given(stopped).when(answers(ANA, reply)).thenEvents("decision.denied");
  });

  it("cannot be approved along with others", () => {
    given(stopped)
      .when(answers(ANA, "yes", { inBulk: true }))
      .thenRefused("invalid_reply", "by itself", "reply.refused");
  });
});

describe("a gate for two people", () => {
  const two = policy({ then: "ask", approvals: 2 });
  const signedByAna = after(asked(PUSH, two), answers(ANA, { version: 1, reply: "yes", note: "Fine by me" }, two));

  it("waits on after one yes", () => {
    const shown = given(asked(PUSH, two))
      .when(answers(ANA, "yes", two))
      .thenEvents("gate.signed");
    expect(shown).toMatchObject({ status: "pending", version: 2, stage: { approvals: { given: 1, needed: 2 } } });
  });

  it.each([1, 2])("is approved by a second person who looked at version %i, and hands on both notes", (version) => {
    given(signedByAna)
      .when(answers(BEN, { version, reply: "yes", note: "Go" }, two))
      .thenEvents("gate.signed", [
        "decision.approved",
        { decidedBy: [{ id: "ana" }, { id: "ben" }], note: "Ana: Fine by me\nBen: Go" },
      ]);
  });

  it("does not count one person twice", () => {
    given(signedByAna)
      .when(answers(ANA, "yes", two))
      .thenRefused("already_signed", "2 different people");
  });

  it.each([ANA, BEN])("is denied by a no from $name alone", (by) => {
    given(signedByAna)
      .when(answers(by, "no", two))
      .thenEvents(["decision.denied", { decidedBy: [{ id: by.id }] }]);
  });

  it("still needs both once the policy has eased", () => {
    given(asked(PUSH, two))
      .when(answers(ANA, "yes", policy({ then: "ask" })))
      .thenEvents("gate.signed");
  });
});

describe("a gate for named people", () => {
  const onlyAna = policy({ then: "ask", approvers: [ANA.email] });
  const waiting = asked(PUSH, onlyAna);

  it("takes their yes, and nobody else's", () => {
    given(waiting)
      .when(answers(ANA, "yes", onlyAna))
      .thenEvents("gate.signed", "decision.approved");
    given(waiting)
      .when(answers(BEN, "yes", onlyAna))
      .thenRefused("forbidden", "Only ana@example.com");
  });

  it("takes anyone's no", () => {
    given(waiting)
      .when(answers(BEN, "no", onlyAna))
      .thenEvents("decision.denied");
  });

  it("opens to the backups that it was escalated to", () => {
    const escalated = after(waiting, { type: "escalate", to: [BEN.email] });
    given(escalated)
      .when(answers(BEN, "yes", onlyAna))
      .thenEvents("gate.signed", "decision.approved");
    given(escalated)
      .when(answers(CY, "yes", onlyAna))
      .thenRefused("forbidden", "ana@example.com, ben@example.com");
  });
});
