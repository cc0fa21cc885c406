import { type AST, RegExpParser, visitRegExpAST } from "@eslint-community/regexpp";
import { spend } from "./budget";

/** From the places in the text where a part of the pattern may start, to the places where it may then end. */
type Step = (text: string[], starts: number[]) => number[];

const STEPS_PER_SOURCE_CHARACTER = 20;

const parser = new RegExpParser({ ecmaVersion: 2024 });

function character(source: string, flags: string): Step {
  const one = new RegExp(`^(?:${source})$`, flags);
  return (text, starts) => {
    spend(starts.length + 1);
    return starts.filter((at) => at < text.length && one.test(text[at] ?? "")).map((at) => at + 1);
  };
}

function sequence(steps: Step[]): Step {
  return (text, starts) => steps.reduce((places, step) => (places.length > 0 ? step(text, places) : places), starts);
}

function either(alternatives: AST.Alternative[], flags: string): Step {
  const steps = alternatives.map(({ elements }) => sequence(elements.map((element) => toStep(element, flags))));
  const [only] = steps;
  if (only && steps.length === 1) return only;
  return (text, starts) => {
    spend(steps.length * starts.length);
    return [...new Set(steps.flatMap((step) => step(text, starts)))];
  };
}

function repeat(step: Step, { min, max }: AST.Quantifier): Step {
  return (text, starts) => {
    const ends = new Set<number>();
    let places = starts;
    for (let round = 0; places.length > 0; round++) {
      spend(places.length);
      if (round >= min) {
        places = places.filter((at) => !ends.has(at));
        for (const at of places) ends.add(at);
      }
      places = round < max ? step(text, places) : [];
    }
    return [...ends];
  };
}

function everyPlace(text: string[]): number[] {
  spend(text.length);
  return Array.from({ length: text.length + 1 }, (_, at) => at);
}

function toTest(node: AST.Assertion, flags: string): (text: string[], at: number) => boolean {
  switch (node.kind) {
    case "start":
      return (_text, at) => at === 0;
    case "end":
      return (text, at) => at === text.length;
    case "word":
      return (text, at) => (/\w/.test(text[at - 1] ?? "") !== /\w/.test(text[at] ?? "")) !== node.negate;
    case "lookahead": {
      const ahead = either(node.alternatives, flags);
      return (text, at) => ahead(text, [at]).length > 0 !== node.negate;
    }
    case "lookbehind": {
      const behind = either(node.alternatives, flags);
      return (text, at) => behind(text, everyPlace(text)).includes(at) !== node.negate;
    }
  }
}

function toStep(node: AST.Element, flags: string): Step {
  switch (node.type) {
    case "Group":
    case "CapturingGroup":
      return either(node.alternatives, flags);
    case "Quantifier":
      return repeat(toStep(node.element, flags), node);
    case "Assertion": {
      const holds = toTest(node, flags);
      return (text, starts) => {
        spend(starts.length);
        return starts.filter((at) => holds(text, at));
      };
    }
    case "Character":
      return character(
        flags.includes("u") ? `\\u{${node.value.toString(16)}}` : `\\u${node.value.toString(16).padStart(4, "0")}`,
        flags,
      );
    default:
      return character(node.raw, flags);
  }
}

// Patterns written for Python often escape what needs no escape, such as `\_`, which Unicode mode refuses.
function parse(source: string): { tree: AST.Pattern; mode: "u" | "" } {
  try {
    return { tree: parser.parsePattern(source, 0, source.length, { unicode: true }), mode: "u" };
  } catch {
    return { tree: parser.parsePattern(source, 0, source.length, { unicode: false }), mode: "" };
  }
}

/**
 * A schema's `pattern`, matched without backtracking: all places in the text advance together, within the budget.
 * RE2 would do the same, but has no lookahead, which zod writes into every email and Pydantic into every decimal.
 * Throws a SyntaxError for a pattern that cannot be matched this way.
 */
export function compilePattern(source: string): { test: (input: string) => boolean; toString: () => string } {
  spend(source.length * STEPS_PER_SOURCE_CHARACTER);
  // Python and Go put flags at the start, and have anchors of their own for the ends of the text.
  const [, inlineFlags = ""] = /^\^?\(\?(i|s|is|si)\)/.exec(source) ?? [];
  const { tree, mode } = parse(
    source
      .replace(/^(\^?)\(\?(?:i|s|is|si)\)/, "$1")
      .replace(/\\./gs, (escape) => (escape === "\\A" ? "^" : /z/i.test(escape) ? "$" : escape))
      .replaceAll("(?P<", "(?<"),
  );
  const flags = mode + inlineFlags;
  visitRegExpAST(tree, {
    onBackreferenceEnter: ({ raw }) => {
      throw new SyntaxError(`The backreference ${raw} cannot be matched in bounded time`);
    },
  });
  const step = either(tree.alternatives, flags);
  const isAnchored = tree.alternatives.every(({ elements }) => elements[0]?.raw === "^");
  return {
    test: (input) => {
      spend(input.length);
      const text = mode === "u" ? [...input] : input.split("");
      return step(text, isAnchored ? [0] : everyPlace(text)).length > 0;
    },
    toString: () => source,
  };
}
