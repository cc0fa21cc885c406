import fc from "fast-check";
import { expect, it } from "vitest";
import type { Rule } from "@/lib/contract/policy";
import { formOf, ruleOf } from "./rule-form";

it("gives back the same rule when it is opened and closed unchanged", () => {
  const plain = fc.oneof(fc.string(), fc.integer(), fc.boolean(), fc.constantFrom("5000", "true", "a, b", " x", "[1]"));
  const condition = fc.oneof(
    fc.record({ op: fc.constant("==" as const), value: plain }),
    fc.record({ op: fc.constant("in" as const), value: fc.array(plain, { minLength: 1 }) }),
  );
  fc.assert(
    fc.property(condition, ({ op, value }) => {
      const rule: Rule = {
        id: "r",
        then: "ask",
        match: { tool: "refund" },
        approvals: 2,
        where: [{ path: "input.x", op, value }],
      };
      expect(ruleOf(formOf(rule), []).rule).toEqual(rule);
    }),
    { seed: 1, numRuns: 500 },
  );
});

it("drops the fields that belong to another kind of rule", () => {
  const form = formOf({ id: "r", then: "allow", match: { tool: "refund" }, waives: ["money"], maxPerDay: 3 });
  expect(ruleOf({ ...form, then: "deny" }, []).rule).toEqual({ id: "r", then: "deny", match: { tool: "refund" } });
});
