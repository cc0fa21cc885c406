import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { refusalOf } from "@/test/support/planning";
import { withinBudget } from "./budget";
import { compilePattern } from "./pattern";

const matches = (source: string, text: string) => withinBudget(() => compilePattern(source).test(text));

describe("patterns", () => {
  it("match just what JavaScript's own engine does", () => {
    const { pattern } = fc.letrec<{ pattern: string }>((tie) => ({
      pattern: fc.oneof(
        { depthSize: "small" },
        fc.constantFrom("a", "b", ".", "\\d", "\\s", "[^a]", "\\p{L}", "😀", "\\.", "^", "$", "\\b", "\\B", ""),
        fc.tuple(tie("pattern"), fc.constantFrom("", "", "|"), tie("pattern")).map((parts) => parts.join("")),
        fc
          .tuple(tie("pattern"), fc.constantFrom("*", "+", "?", "{2}", "{1,2}", "{2,}", "*?"))
          .map(([inner, times]) => `(${inner})${times}`),
        fc.tuple(fc.constantFrom("?=", "?!", "?<=", "?<!"), tie("pattern")).map(([kind, inner]) => `(${kind}${inner})`),
      ),
    }));
    const text = fc.string({ unit: fc.constantFrom("a", "b", "1", " ", "\u00a0", ".", "\n", "é"), maxLength: 6 });
    fc.assert(
      fc.property(pattern, text, (source, input) => {
        expect(matches(`^(?:${source})$`, input)).toBe(new RegExp(`^(?:${source})$`, "u").test(input));
        expect(matches(source, input)).toBe(new RegExp(source, "u").test(input));
      }),
      { seed: 5, numRuns: 2000 },
    );
  });

  it.each(["^(a+)+$", "^(a|a)*$", "^(a|aa)+$", "^(.*a){20}$", "a*a*a*a*a*b"])("are not stalled by %s", (source) => {
    expect(matches(source, `${"a".repeat(5000)}!`)).toBe(false);
  });

  it("read Python's spellings, and whole emoji", () => {
    expect(matches("^(?P<name>[a-z\\_]+)\\-\\d$", "a_b-1")).toBe(true);
    expect(matches("(?i)^yes|n[o]$", "NO")).toBe(true);
    expect(matches("^.$", "😀")).toBe(true);
  });

  it("refuse work past the budget", () => {
    expect(refusalOf(() => matches("(a?){999999999}b", "aaa")).code).toBe("invalid_schema");
  });
});
