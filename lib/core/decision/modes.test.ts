import { describe, expect, it } from "vitest";
import { requiring } from "@/test/support/planning";
import { present } from "./present";
import { ANA, answers, asked, given, policy, second, shell, stateAfter } from "./test-support";

const REGION = { enum: ["eu", "us"] };
const trusted = { judgeContext: { ...policy().judgeContext, agent: { name: "bot", trusted: true } } };
const reading = (properties: object, more: object = {}) => ({
  schema: requiring(properties),
  effects: ["read"],
  ...more,
});
const shown = (request: object) => present(stateAfter(asked(request, trusted)), "");

describe("the mode", () => {
  const rivals = REGION.enum.map((value) => ({ field: "region", value }));
  it.each([
    ["all is known and harmless", reading({ region: REGION }, { values: { region: "eu" } }), "DIRECT_EXECUTE"],
    ["a menu is open", reading({ region: REGION }), "NUMERIC_CONFIRM"],
    ["a yes or no is open", reading({ verbose: { type: "boolean" } }), "BOOLEAN_CONFIRM"],
    ["only a gate is left", shell("git push"), "BOOLEAN_CONFIRM"],
    ["a gate follows a menu", reading({ region: REGION }, { effects: ["external"] }), "MULTI_STAGE_CONFIRM"],
    [
      "one menu depends on another",
      reading({ region: REGION, zone: { enum: ["a", "b"], "x-when": { region: ["eu"] } } }),
      "MULTI_STAGE_CONFIRM",
    ],
    ["free text is missing", reading({ query: { type: "string" } }), "BLOCK_AND_CLARIFY"],
    ["sources disagree", reading({ region: REGION }, { candidates: rivals }), "BLOCK_AND_CLARIFY"],
    ["a value is invalid", reading({ region: REGION }, { values: { region: "moon" } }), "BLOCK_AND_CLARIFY"],
    ["there are ten options", reading({ letter: { enum: [..."abcdefghij"] } }), "BLOCK_AND_CLARIFY"],
    ["it cannot be undone", shell("git push --force"), "BLOCK_AND_CLARIFY"],
  ])("when %s", (_, request, mode) => expect(shown(request).mode).toBe(mode));
});

describe("the risk of complete parameters", () => {
  it.each([
    ["read", "low", "approved"],
    ["local_edit", "low", "approved"],
    ["external", "medium", "pending"],
    ["production", "medium", "pending"],
    ["money", "medium", "pending"],
    ["secrets", "medium", "pending"],
    ["destructive", "high", "pending"],
    ["irreversible", "high", "pending"],
  ])("with the effect %s is %s, and certainty lifts no gate", (effect, level, status) => {
    const certain = { effects: [effect], values: { region: "eu" }, confidence: 100, ask: "never" };
    expect(shown(reading({ region: REGION }, certain))).toMatchObject({ status, verdict: { risk: { level } } });
  });

  it.each(["overwrite", "delete", "replace", "publish", "replicate", "sync"])(
    "rises with the choice to %s",
    (action) => {
      const request = reading({ action: { enum: ["list", action] } }, { values: { action } });
      expect(shown(request).stage?.kind).toBe("gate");
    },
  );

  it("stays low for a setting that is only the opposite of async", () => {
    expect(shown(reading({ mode: { enum: ["sync", "async"] } }, { values: { mode: "sync" } })).status).toBe("approved");
  });
});

describe("the hand-off", () => {
  it("holds typed parameters, their sources, the risk, each step with its time, and a table", () => {
    const past = asked(
      reading({ region: REGION, count: { type: "integer" } }, { title: "Count", values: { count: "3" } }),
      trusted,
    );
    const { result } = given(past)
      .when(answers(ANA, "2", trusted))
      .thenEvents("stage.answered", "decision.assessed", "decision.approved");
    expect(result).toMatchObject({
      parameters: { region: "us", count: 3 },
      sources: { region: "person", count: "agent" },
      risk: { level: "low", score: 0 },
      decidedAt: second(20),
      chain: [
        { at: second(0), by: "bot", summary: "Asked: Count" },
        { at: second(20), by: "Ana", summary: "Answered region: us" },
        { summary: "Found nothing left to ask" },
        { summary: "Approved" },
      ],
      summary: expect.stringContaining("| region | us | person |\n| count | 3 | agent |"),
    });
  });
});
