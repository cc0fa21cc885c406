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

it("keeps a budget, a group, the bar on the requester and examples of every form", () => {
  const examples = {
    match: ["ls", "a\nb", "{ ls; }", '"x" y', "5", { tool: "refund", input: {} }],
    notMatch: ["true"],
  };
  const rules: Rule[] = [
    {
      id: "a",
      then: "allow",
      match: { project: "shop" },
      budget: { sum: "input.n", per: "input.to", max: 0.5 },
      examples,
    },
    { id: "b", then: "stop", match: {}, approvers: ["group:sre"], notRequester: true, passkey: true },
  ];
  for (const rule of rules) expect(ruleOf(formOf(rule), []).rule).toEqual(rule);
  expect([...ruleOf({ ...formOf(rules[1]), shouldMatch: '{"tool": ' }, []).errors.keys()]).toEqual(["examples.match"]);
});
