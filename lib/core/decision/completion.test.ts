import { describe, expect, it } from "vitest";
import { decisionRequestSchema } from "@/lib/contract/request";
import { present } from "./present";
import { after, ANA, answers, asked, claims, given, policy, stateAfter } from "./test-support";

const schema = {
  properties: { action: { enum: ["list", "delete"] }, limit: { type: "number", default: 10 } },
  required: ["action"],
};
const call = (input: object, more: object = {}) => ({
  action: { tool: "get_notes", input },
  schema,
  completeInput: true,
  editable: true,
  ...more,
});
const choose = (action: string, more = {}, version = 1) => answers(ANA, { version, answers: { action } }, more);
const shown = (events: any[]) => present(stateAfter(events), "");

describe("completing an action's input", () => {
  it("adds the answer alone, and approves a routine call with no gate", () => {
    const approved = after(asked(call({ extra: "1" })), choose("list"));
    expect(shown(approved)).toMatchObject({ status: "approved", edited: true });
    expect(shown(approved).result?.input).toEqual({ extra: "1", action: "list" });
    given(approved)
      .when(claims(call({ extra: "1" })))
      .thenRefused("action_mismatch", "result.input");
    given(approved)
      .when(claims(call({ extra: "1", action: "list" })))
      .thenEvents("decision.claimed");
  });

  it("gates the completed call, and going back undoes the answer", () => {
    const gated = after(asked(call({})), choose("delete"));
    expect(shown(gated)).toMatchObject({ stage: { kind: "gate" }, action: { input: { action: "delete" } } });
    const back = after(gated, { type: "back", by: ANA, version: 2, notTakenBack: [], ...policy() });
    expect(shown(back)).toMatchObject({ stage: { kind: "questions" }, edited: false });
    expect(shown(back).action?.input).toEqual({});
    expect(shown(after(back, choose("list", {}, 3))).result?.input).toEqual({ action: "list" });
  });

  it("still shows an edit by hand again", () => {
    const edited = after(asked(call({})), choose("delete"), answers(ANA, { version: 2, input: { action: "list" } }));
    expect(shown(edited).stage?.kind).toBe("gate");
  });

  it.each(["del", "DELETE", "delte", "lis"])("asks about %s, and only suggests", (action) => {
    expect(shown(asked(call({ action }))).stage).toMatchObject({
      kind: "questions",
      questions: [{ id: "action", suggestion: action === "lis" ? "list" : "delete" }],
    });
  });

  it("lets a rule on the argument wait for the answer", () => {
    const where = [{ path: "input.action", op: "==", value: "delete" }];
    const ruled = policy({ then: "deny", match: { tool: "get_notes" }, where });
    const statusAfter = (action: string) => shown(after(asked(call({}), ruled), choose(action, ruled))).status;
    expect([statusAfter("list"), statusAfter("delete")]).toEqual(["approved", "denied"]);
  });

  it("seals the answer together with a masked secret", () => {
    const password = "Summer2026abc";
    const approved = after(
      asked(call({ password, action: "lis" })),
      choose("list"),
      answers(ANA, { version: 2, reply: "yes" }),
    );
    expect(JSON.stringify(approved)).not.toContain(password);
    const claiming = (input: object) => given(approved).when(claims(call(input)));
    claiming({ password, action: "list" }).thenEvents("decision.claimed");
    for (const other of [{ action: "lis" }, { action: "delete" }, { password: "other" }, { limit: 1 }])
      claiming({ password, action: "list", ...other }).thenRefused("action_mismatch", "not the action");
  });

  it("believes no effect of the schema, even under a trusted key", () => {
    const { judgeContext } = policy();
    const trusted = { judgeContext: { ...judgeContext, agent: { name: "bot", trusted: true } } };
    const request = call(
      {},
      { action: { tool: "frobnicate", input: {} }, schema: { ...schema, "x-effects": ["read"] } },
    );
    expect(shown(after(asked(request, trusted), choose("list", trusted))).stage?.kind).toBe("gate");
  });

  it("takes no values from beside the action", () => {
    expect(() => decisionRequestSchema.parse(call({}, { values: { action: "list" } }))).toThrow("no other values");
  });
});
