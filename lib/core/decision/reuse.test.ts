import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { ruleSchema } from "@/lib/contract/policy";
import type { JudgeContext } from "@/lib/core/policy/types";
import { requiring } from "@/test/support/planning";
import { type Command, decide } from "./decide";
import type { DecisionEvent } from "./events";
import { present } from "./present";
import { after, ANA, answers, asked, BEN, CY, given, policy, second, stateAfter } from "./test-support";

const FIELDS = { region: { enum: ["eu", "us"] }, size: { enum: ["small", "large"] } };
const TIER = { tier: { enum: ["free", "paid"] } };
const carried = [
  { field: "region", value: "us", skill: "look", decisionId: "dec_a" },
  { field: "size", value: "large", skill: null, decisionId: "dec_b" },
];
const ALLOW = { then: "allow", waives: ["external"] };
const onlyIf = (field: string, value: string) => ({ where: [{ path: `parameters.${field}`, op: "==", value }] });

function under(rules: object[] = [], more: Partial<JudgeContext> = {}): { judgeContext: JudgeContext } {
  const { judgeContext: base } = policy();
  const parsed = rules.map((rule, at) => ruleSchema.parse({ id: `rule-${at}`, match: { agent: "bot" }, ...rule }));
  const agent = { name: "bot", trusted: true };
  return { judgeContext: { ...base, agent, policy: { ...base.policy, rules: parsed }, ...more } };
}

function asking(effect: string, context = under(), schema: object = requiring(FIELDS)): DecisionEvent[] {
  const questionContext = { skill: null, history: [], carried, retry: null };
  return asked({ schema, effects: [effect], runId: "r" }, { questionContext, ...context });
}

const shown = (past: DecisionEvent[]) => present(stateAfter(past), "");

/** The ids of the open questions, `gate`, or how it ended. */
function next(past: DecisionEvent[]): string {
  const { stage, status } = shown(past);
  return stage?.kind === "questions" ? stage.questions.map(({ id }) => id).join(" ") : (stage?.kind ?? status);
}

function step(past: DecisionEvent[], body: string | object, context = under(), by = ANA): DecisionEvent[] {
  const answer = { version: stateAfter(past).version, ...(typeof body === "string" ? { reply: body } : body) };
  return after(past, answers(by, answer, context));
}

const back = (past: DecisionEvent[]) =>
  after(past, { type: "back", by: ANA, version: stateAfter(past).version, notTakenBack: [], ...under() });
const follow = (context: ReturnType<typeof under>): Command => ({ type: "follow-policy", ...context });

describe("carried values", () => {
  const { policy: plain } = under().judgeContext;
  it.each([
    ["harmless work", "read", under(), "approved"],
    ["harmless work that a rule stops", "read", under([{ then: "stop" }]), "gate"],
    ["a gate", "external", under(), "gate"],
    [
      "a rule that lifts the gate for other values",
      "external",
      under([{ ...ALLOW, ...onlyIf("region", "eu") }]),
      "gate",
    ],
    ["high risk", "destructive", under(), "carry:region,size"],
    [
      "a value that a rule stops",
      "external",
      under([{ then: "stop", ...onlyIf("region", "us") }]),
      "carry:region,size",
    ],
    ["a rule that lifts the gate", "external", under([ALLOW]), "carry:region,size"],
    ["a value that lifts the gate", "external", under([{ ...ALLOW, ...onlyIf("region", "us") }]), "carry:region,size"],
    ["throwaway stakes", "production", under([], { policy: { ...plain, stakes: "throwaway" } }), "carry:region,size"],
    [
      "a pause in place of the gate",
      "external",
      under([ALLOW], { steering: { state: "paused", by: "Ana" } }),
      "carry:region,size",
    ],
    ["a value that a rule denies", "read", under([{ then: "deny", ...onlyIf("region", "us") }]), "carry:region,size"],
    ["a request that a rule denies anyway", "external", under([{ then: "deny" }]), "denied"],
  ])("with %s, lead to the right step", (_, effect, context, expected) => {
    expect(next(asking(effect, context))).toBe(expected);
  });

  it("are marked on the gate with the decision that confirmed them", () => {
    expect(shown(asking("external"))).toMatchObject({
      mode: "BOOLEAN_CONFIRM",
      values: [
        { value: "us", source: "carried", confirmedIn: "dec_a", note: "Confirmed earlier in this run, for look" },
        { value: "large", source: "carried", confirmedIn: "dec_b", note: "Confirmed earlier in this run" },
      ],
    });
  });

  it("share one question, which joins the open ones, and Reconfirm suggests each", () => {
    const past = asking("destructive", under(), requiring({ ...FIELDS, ...TIER }));
    expect(next(past)).toBe("tier carry:region,size");
    expect(shown(past).stage?.text).toContain("1. Use prior confirmation: Region: us · Size: large\n  2. Reconfirm");
    expect(next(step(past, "11"))).toBe("gate");
    expect(shown(step(past, "12")).stage?.questions).toMatchObject([{ suggestion: "us" }, { suggestion: "large" }]);
  });

  it("wait for one that an open question may add, so that they are asked about once", () => {
    const size = { ...FIELDS.size, "x-when": { tier: ["paid"] } };
    const past = asking(
      "destructive",
      under(),
      requiring({ ...FIELDS, ...TIER, size }, { required: ["region", "tier"] }),
    );
    expect([past, step(past, "1"), step(past, "2")].map(next)).toEqual(["tier", "carry:region", "carry:region,size"]);
  });

  it("can be swapped for others where a rule denies them", () => {
    const context = under([{ then: "deny", ...onlyIf("region", "us") }]);
    const past = asking("read", context);
    expect(shown(past).stage?.text).toContain("A rule denies this request");
    expect(next(step(past, "1", context))).toBe("denied");
    expect(next(step(step(past, "2", context), "11", context))).toBe("approved");
  });

  it("are left out where the schema as a whole refuses them", () => {
    const not = requiring({ region: { const: "us" }, size: { const: "large" } });
    expect(next(asking("external", under(), requiring(FIELDS, { not })))).toBe("region size");
  });

  it("are not carried beside a field that is named like their question", () => {
    const schema = requiring({ ...FIELDS, "carry:region,size": { enum: ["prior", "later"] } });
    expect(next(asking("external", under([ALLOW]), schema))).toBe("region size carry:region,size");
  });

  it("are asked about where a scope lifts the gate", () => {
    const request = { action: { tool: "frob", input: {} }, schema: requiring(FIELDS), runId: "r" };
    const questionContext = { skill: null, history: [], carried, retry: null };
    const { stage } = stateAfter(asked(request, { questionContext })).assessment;
    const keys = stage?.kind === "gate" ? (stage.forRun ?? []) : [];
    expect(keys).not.toEqual([]);
    const grants = keys.map((key) => ({ id: "grant", key, by: "Ana", scope: "run" as const }));
    const scoped = under([], { grants });
    const past = asked(request, { questionContext, ...scoped });
    expect([past, step(past, "1", scoped)].map(next)).toEqual(["carry:region,size", "approved"]);
  });

  it("are asked about when the gate is lifted while other questions wait", () => {
    const past = asking("external", under(), requiring({ ...FIELDS, ...TIER }));
    expect(next(past)).toBe("tier");
    expect(next(step(past, "1", under([ALLOW])))).toBe("carry:region,size");
  });

  it("stay on a waiting gate when the policy eases, and its yes counts", () => {
    const past = asking("external");
    given(past)
      .when(follow(under([ALLOW])))
      .thenNothing();
    expect(next(step(past, "1", under([ALLOW])))).toBe("approved");
  });

  it.each(["stop", "deny"])("cannot pass their gate once a new %s rule matches them", (then) => {
    const context = under([{ then, ...onlyIf("region", "us") }]);
    const { stage } = given(asking("external"))
      .when(answers(ANA, "1", context))
      .thenRefused("stale_version", "The rules have changed", "decision.assessed");
    expect(stage?.questions).toMatchObject([{ id: "carry:region,size" }]);
  });

  it("still take the answers of a card that asks about each by itself, as earlier versions did", () => {
    const past: any[] = structuredClone(asking("external", under([ALLOW])));
    const { assessment } = past[0].data;
    const [question] = assessment.stage.questions;
    assessment.stage.questions = ["carry:region", "carry:size"].map((id) => ({ ...question, id }));
    assessment.values = [];
    expect(next(step(past, "12", under([ALLOW])))).toBe("size");
    expect(shown(step(past, "11", under([ALLOW]))).result?.parameters).toEqual({ region: "us", size: "large" });
  });

  it("never reach an approval of consequential work unseen, however the policy changes between steps", () => {
    const rules = [ALLOW, { ...ALLOW, ...onlyIf("tier", "paid") }, { then: "stop", ...onlyIf("size", "large") }];
    const contexts = fc
      .tuple(fc.subarray(rules), fc.boolean())
      .map(([some, isPaused]) => under(some, isPaused ? { steering: { state: "paused", by: "Ana" } } : {}));
    const moves = fc.tuple(
      contexts,
      fc.constantFrom("answer", "answer", "answer", "back", "follow", "change"),
      fc.nat(3),
    );
    const size = { ...FIELDS.size, "x-when": { tier: ["paid"] } };
    const schema = requiring({ ...FIELDS, ...TIER, size }, { required: ["region", "tier"] });
    let approvals = 0;
    fc.assert(
      fc.property(contexts, fc.array(moves, { minLength: 4, maxLength: 8 }), (first, script) => {
        let past = asking("external", first, schema);
        const seen = new Set<string>();
        for (const [context, move, pick] of script) {
          const { stage, version, values } = shown(past);
          if (!stage) break;
          const isGate = stage.kind === "gate";
          const reply = isGate ? "yes" : stage.questions.map((_, at) => ((pick >> at) & 1) + 1).join("");
          const command = {
            answer: answers(ANA, { version, reply }, context),
            change: answers(ANA, { version, change: "region" }, context),
            back: { type: "back", by: ANA, version, notTakenBack: [], ...context } as Command,
            follow: follow(context),
          }[move];
          const { events, refusal } = decide(stateAfter(past), command, second(10));
          past = [...past, ...events];
          if (move !== "answer" || refusal) continue;
          for (const { id, title, label } of values)
            if (isGate || stage.text.includes(`${title}: ${label}`)) seen.add(id);
        }
        const { status, values } = shown(past);
        const reused = values.filter(({ source }) => source === "carried");
        if (status !== "approved" || reused.length === 0) return;
        approvals++;
        expect(reused.filter(({ id }) => !seen.has(id))).toEqual([]);
      }),
      { seed: 14, numRuns: 150 },
    );
    expect(approvals).toBeGreaterThan(20);
  });
});

describe("changing a carried value at the gate", () => {
  it("asks that field alone with its value suggested, shows the gate anew, and can be taken back", () => {
    const changing = step(asking("external"), { change: "region" });
    expect(shown(changing).stage?.questions).toMatchObject([{ id: "region", suggestion: "us" }]);
    const changed = step(changing, { answers: { region: "eu" } });
    const { parameters, sources, chain } = shown(step(changed, "1")).result!;
    expect([parameters, sources]).toEqual([
      { region: "eu", size: "large" },
      { region: "person", size: "carried" },
    ]);
    expect(chain.map(({ summary }) => summary)).toContain("Answered region: change it");
    expect(next(back(changed))).toBe("region");
    expect(shown(back(back(changed)))).toMatchObject({ stage: { kind: "gate" }, values: [{ value: "us" }, {}] });
  });

  it("works after the value was confirmed in the question, and for an optional field", () => {
    expect(next(step(step(asking("destructive"), "1"), { change: "size" }))).toBe("size");
    const context = under([{ then: "ask" }]);
    const changing = step(asking("read", context, { properties: FIELDS }), { change: "size" }, context);
    expect(shown(step(changing, "1", context)).values).toMatchObject([{ value: "us" }, { value: "small" }]);
  });

  it("voids signatures, and is open only to those who may sign", () => {
    const context = under([{ then: "ask", approvals: 2, approvers: [ANA.email, BEN.email] }]);
    const signed = step(asking("external", context), "1", context);
    given(signed)
      .when(answers(CY, { version: 2, change: "size" }, context))
      .thenRefused("forbidden", "Only ana@example.com");
    const changed = step(step(signed, { change: "size" }, context, BEN), "1", context, BEN);
    expect(shown(changed).stage).toMatchObject({ approvals: { needed: 2, given: 0 } });
  });

  it("is judged again, and shown again even if a rule allows the new value", () => {
    const outcome = (rule: object) => {
      const context = under([{ ...rule, ...onlyIf("region", "eu") }]);
      return next(step(step(asking("external", context), { change: "region" }, context), "1", context));
    };
    expect([outcome(ALLOW), outcome({ then: "deny" })]).toEqual(["gate", "denied"]);
  });

  it("is refused for any other value, and before the gate", () => {
    given(asking("external"))
      .when(answers(ANA, { version: 1, change: "tier" }, under()))
      .thenRefused("invalid_request", "not a carried value");
    given(asking("destructive"))
      .when(answers(ANA, { version: 1, change: "size" }, under()))
      .thenRefused("invalid_request", "open questions first");
  });
});
