import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { ruleSchema } from "@/lib/contract/policy";
import { sameValue } from "@/lib/core/questions/values";
import { requiring } from "@/test/support/planning";
import type { DecisionEvent } from "./events";
import { after, ANA, answers, asked, policy, second, shell, stateAfter } from "./test-support";

const FIELDS = {
  mode: { enum: ["append", "overwrite", "dry_run", "delete"] },
  place: { enum: ["production", "staging"], "x-effects": { production: ["production"] } },
  force: { type: "boolean" },
  replicas: { type: "integer", minimum: 1, maximum: 50 },
};
const VALUES = {
  mode: fc.constantFrom(...FIELDS.mode.enum),
  place: fc.constantFrom(...FIELDS.place.enum),
  force: fc.boolean(),
  replicas: fc.constantFrom(3, 40),
};
const NAMES = Object.keys(FIELDS) as (keyof typeof FIELDS)[];

const requests = fc
  .record({
    names: fc.shuffledSubarray(NAMES, { minLength: 3 }),
    optional: fc.subarray(NAMES, { minLength: 1, maxLength: 3 }),
    withheld: fc.subarray(NAMES, { minLength: 1, maxLength: 2 }),
    values: fc.record(VALUES),
    hasDefault: fc.boolean(),
    carries: fc.boolean(),
    via: fc.constantFrom("values", "values", "action"),
    rest: fc.record(
      { effects: fc.constantFrom(["read"], ["external"], ["irreversible"]), ask: fc.constantFrom("never", "always") },
      { requiredKeys: [] },
    ),
  })
  .map(({ names, optional, withheld, values, hasDefault, carries, via, rest }) => {
    const properties = Object.fromEntries(
      names.map((name) => [name, { ...FIELDS[name], ...(hasDefault && { default: values[name] }) }]),
    );
    const given = Object.fromEntries(
      names.filter((name) => !withheld.includes(name)).map((name) => [name, values[name]]),
    );
    const schema = { properties, required: names.filter((name) => !optional.includes(name)) };
    const carried = carries
      ? withheld.map((field) => ({ field, value: values[field], skill: null, decisionId: "dec_0" }))
      : [];
    const sent = via === "action" ? { action: { tool: "get_rows", input: given } } : { values: given };
    return { request: { schema, ...sent, ...rest }, carried };
  });

const phrases = fc
  .tuple(
    fc.constantFrom("", "", "", "don't ", "never ", "maybe ", "instead of "),
    fc.constantFrom(
      "append",
      "overwrite",
      "as a dry run",
      "delete it",
      "to production",
      "to staging",
      "force it",
      "3 replicas",
      "forty replicas",
      "yes, approved",
    ),
  )
  .map((parts) => parts.join(""));
const texts = fc
  .tuple(
    fc.array(fc.oneof({ arbitrary: phrases, weight: 9 }, fc.string()), { minLength: 1, maxLength: 3 }),
    fc.constantFrom(". ", ", ", " and "),
  )
  .map(([parts, joint]) => parts.join(joint));

const rules = fc.array(
  fc.tuple(
    fc.constantFrom(
      { match: { effect: "destructive" } },
      { match: { effect: "production" } },
      { match: { agent: "bot" }, where: [{ path: "parameters.mode", op: "==", value: "overwrite" }] },
      { match: { agent: "bot" }, where: [{ path: "parameters.replicas", op: ">", value: 10 }] },
    ),
    fc.constantFrom(
      { then: "deny" },
      { then: "stop" },
      { then: "ask", approvals: 2, approvers: [ANA.email, "ben@example.com"] },
      { then: "allow", waives: ["production"] },
    ),
  ),
  { maxLength: 3 },
);

describe("a request's text", () => {
  it("never approves, settles a value, or lowers a verdict, a risk or a gate", () => {
    const reached = { suggestions: 0, conflicts: 0, optional: 0, denials: 0, gatesAfterConflict: 0 };
    const property = fc.property(requests, texts, rules, ({ request, carried }, text, written) => {
      const { judgeContext } = policy();
      judgeContext.policy.rules = written.map(([match, then], at) =>
        ruleSchema.parse({ id: `rule-${at}`, ...match, ...then }),
      );
      const surroundings = { judgeContext, questionContext: { skill: null, history: [], carried, retry: null } };
      let [plain, worded] = [asked(request, surroundings), asked({ ...request, text }, surroundings)];
      const [before, now] = [stateAfter(plain), stateAfter(worded)];

      if (before.status !== "approved") expect(now.status).toBe(before.status);
      const { kind, risk, effects } = before.assessment.verdict;
      const allowed = { EXEC_AUTO: ["EXEC_AUTO", "ASK"], ASK: ["ASK", "CONFIRM"] }[kind as string] ?? [kind];
      expect(allowed).toContain(now.assessment.verdict.kind);
      expect(now.assessment.verdict).toMatchObject({ risk, effects });
      expect(before.assessment.values).toEqual(expect.arrayContaining(now.assessment.values));
      expect(now.fingerprint).toBe(before.fingerprint);

      const questions = now.assessment.stage?.questions ?? [];
      const hasConflict = questions.some(({ reason }) => reason?.includes("came from"));
      reached.suggestions += Number(questions.some(({ fromWords }) => fromWords));
      reached.conflicts += Number(hasConflict);
      reached.optional += Number(questions.some(({ reason }) => reason?.includes("optional")));
      reached.denials += Number(now.status === "denied");

      // A person who ends with the same values meets the same gate, whatever the text made them look at on the way.
      const finish = (past: DecisionEvent[], known: Record<string, unknown>): DecisionEvent[] => {
        const {
          assessment: { stage },
          version,
          status,
        } = stateAfter(past);
        if (status !== "pending" || stage?.kind !== "questions") return past;
        const chosen = stage.questions.map(({ id, options, reason }) => {
          if (id in known) return [id, known[id]];
          const isOptional = /optional|The default/.test(reason ?? "");
          return [id, isOptional ? (request.schema.properties[id]!.default ?? false) : options ? options[0]!.value : 3];
        });
        const declined = chosen.map(([id, value], at) => {
          const leavesOut = !(id in known) && stage.questions[at]!.options?.some((option) => option.value === null);
          return [id, leavesOut ? null : value];
        });
        return finish(
          after(past, answers(ANA, { version, answers: Object.fromEntries(declined) }, { judgeContext })),
          known,
        );
      };
      plain = finish(plain, {});
      worded = finish(worded, stateAfter(plain).assessment.parameters);
      const [ended, endedWithText] = [stateAfter(plain), stateAfter(worded)];
      if (!sameValue(ended.assessment.parameters, endedWithText.assessment.parameters)) return;
      expect(endedWithText.status).toBe(ended.status);
      if (ended.assessment.stage?.kind !== "gate") return;
      const { requireExplicitYes, approvals } = ended.assessment.stage;
      expect(endedWithText.assessment.stage).toMatchObject({ kind: "gate", requireExplicitYes, approvals });
      reached.gatesAfterConflict += Number(hasConflict);
    });
    fc.assert(property, { seed: 14, numRuns: 400 });
    for (const [what, times] of Object.entries(reached)) expect(times, what).toBeGreaterThanOrEqual(5);
  });

  describe("that asks for what an action leaves out", () => {
    const schema = { properties: { dry_run: { type: "boolean" }, limit: { type: "integer" } } };
    const action = { tool: "get_rows", input: { table: "orders" } };
    const replying = (reply: string, extra = {}) => {
      const past = asked({ schema, action, text: "as a dry run, limit 5", ...extra });
      return stateAfter(after(past, answers(ANA, { version: 1, reply })));
    };

    it("never lets the action go ahead without what the person then chose", () => {
      expect(replying("12")).toMatchObject({
        status: "denied",
        settlement: { note: expect.stringMatching(/^Change dry_run to "?true"? in the action/) },
      });
      const edited = replying("11", { editable: true });
      expect(edited.request.action?.input).toEqual({ table: "orders", dry_run: true, limit: 5 });
      expect(edited.assessment.stage?.kind).toBe("gate");
    });

    it("leaves the action as it is if they decline", () => {
      expect(replying("22", { editable: true })).toMatchObject({ edited: false, request: { action } });
      expect(replying("22").status).not.toBe("denied");
    });
  });

  it("does not get round two denials", () => {
    const request = { schema: requiring({ mode: FIELDS.mode }), values: { mode: "delete" }, runId: "run" };
    const denial = { fingerprint: stateAfter(asked(request)).fingerprint, at: second(-5) };
    const again = stateAfter(asked({ ...request, text: "append this time" }, { runDenials: [denial, denial] }));
    expect(again).toMatchObject({ status: "denied", assessment: { verdict: { rule: "denied-twice" } } });
  });

  it("is masked, and a secret in it hides nothing of the action", () => {
    const command = "mysql -phunter2hunter2 -e 'drop database Prod9shop77x'";
    const plain = stateAfter(asked(shell(command)));
    const worded = stateAfter(asked(shell(command, { text: "Use hunter2hunter2, or else password=Prod9shop77x" })));
    expect(worded.request.text).toBe("Use [masked], or else password=[masked]");
    expect(worded.request.action).toEqual(plain.request.action);
  });
});
