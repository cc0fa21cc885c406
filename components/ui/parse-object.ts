import { getNodeValue, type ParseError, parseTree, printParseErrorCode } from "jsonc-parser";
import { isJsonObject, type Json, type JsonObject } from "@/lib/contract/json";

type Parsed<Value> = { value: Value; error?: undefined } | { value?: undefined; error: string };

const CAUSES: Partial<Record<ReturnType<typeof printParseErrorCode>, string>> = {
  InvalidSymbol:
    "only straight double quotes go around names and text, and the only bare words are true, false and null",
  PropertyNameExpected: "a name in double quotes is missing",
  ValueExpected: "a value is missing",
  ColonExpected: "a colon is missing",
  CommaExpected: "a comma is missing",
  CloseBraceExpected: "a closing } is missing",
  CloseBracketExpected: "a closing ] is missing",
  EndOfFileExpected: "more follows the end. Put several in a list",
  UnexpectedEndOfString: "a closing quote is missing",
  InvalidEscapeCharacter: "a backslash must be doubled",
};

/** What a Markdown fence holds, on the lines where it stood. */
function unfenced(text: string): string {
  const opening = /^\s*[[{]/.test(text) ? null : /^ *```.*/m.exec(text);
  if (!opening) return text;
  const [inside] = text.slice(opening.index + opening[0].length).split(/^ *```/m);
  return text.slice(0, opening.index).replace(/[^\n]/g, "") + inside;
}

function describe({ error, offset, length }: ParseError, text: string): string {
  const line = text.slice(0, offset).split("\n").length;
  const found = text.slice(offset, offset + Math.min(length, 20));
  const cause = CAUSES[printParseErrorCode(error)] ?? "this cannot be read";
  return `This is not JSON. Line ${line}${found && `, at ${found}`}: ${cause}.`;
}

/** JSON as people paste it, with comments, trailing commas or a fence. Nothing at all counts as an empty object. */
export function parseJson(pasted: string): Parsed<Json> {
  if (pasted.trim() === "") return { value: {} };
  // A web page indents with no-break spaces, and `\s` covers the byte-order mark too.
  const text = unfenced(pasted.replace(/\r\n?/g, "\n").replace(/^[^\S\n]+/gm, ""));
  const errors: ParseError[] = [];
  try {
    const tree = parseTree(text, errors, { allowTrailingComma: true });
    if (errors[0]) return { error: describe(errors[0], text) };
    // The library's objects have no prototype.
    return { value: JSON.parse(JSON.stringify(tree ? getNodeValue(tree) : {})) };
  } catch {
    return { error: "This is nested too deeply." };
  }
}

export function parseObject(text: string): Parsed<JsonObject> {
  const { value, error } = parseJson(text);
  if (error !== undefined) return { error };
  return isJsonObject(value) ? { value } : { error: "This must be a JSON object, in curly braces." };
}
