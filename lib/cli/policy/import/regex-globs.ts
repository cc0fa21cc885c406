// Globs that match at least what one of Gemini CLI's regular expressions does. It is never run.
import { type AST, RegExpParser } from "@eslint-community/regexpp";
import { MOST_ALTERNATIVES } from "./entry";

const LONGEST = 500;
/** RE2 and JavaScript read these differently. */
const ONLY_IN_RE2 = /\[:|\[\^?\]|\\[^\WbBdDsSwW]/;
/** The text is matched as JSON, where a quote or a backslash may end the argument. Nothing after it is used. */
const END = "\0";

function isSpace(node: AST.Element): boolean {
  if (node.type === "Character") return node.value === 0x20;
  return node.type === "CharacterSet" && node.kind === "space" && !node.negate;
}

function globsOfElement(node: AST.Element): string[] {
  if (isSpace(node) || (node.type === "Quantifier" && node.min > 0 && isSpace(node.element))) return [" "];
  if (node.type === "Assertion") return [""];
  if (node.type === "Character") return [String.fromCharCode(node.value).replace(/["\\]/, END)];
  if (node.type === "CapturingGroup" || (node.type === "Group" && !node.modifiers))
    return node.alternatives.flatMap(globsOfSequence);
  return [/"|\\\\/.test(node.raw.replace(/\[\^[^\]]*\]/g, "")) ? END : "*"];
}

function globsOfSequence({ elements }: AST.Alternative): string[] {
  return elements.reduce(
    (globs, element) => {
      const next = globsOfElement(element);
      const fitting = globs.length * next.length > MOST_ALTERNATIVES ? [END] : next;
      return globs.flatMap((glob) => fitting.map((piece) => glob + piece));
    },
    [""],
  );
}

/** For an expression that is tried at the start of a text. Undefined if nothing can be said of what it matches. */
export function globsCovering(expression: string): string[] | undefined {
  if (expression.length > LONGEST || ONLY_IN_RE2.test(expression)) return undefined;
  try {
    const globs = new RegExpParser().parsePattern(expression).alternatives.flatMap(globsOfSequence);
    const open = globs.map((glob) => `${glob.split(END)[0]}*`.replace(/([* ])\1+/g, "$1").trimStart());
    return open.length > MOST_ALTERNATIVES || open.includes("*") ? undefined : [...new Set(open)];
  } catch (error) {
    if (error instanceof SyntaxError) return undefined;
    throw error;
  }
}
