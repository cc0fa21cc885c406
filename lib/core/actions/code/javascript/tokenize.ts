import { CLOSING, Cursor, type Token, UnclearCode } from "@/lib/core/actions/code/tokens";

const BLANK = /(?:\s+|\/\/.*|\/\*[^]*?\*\/)+/y;
const NAME = /[A-Za-z_$#][\w$]*/y;
const NUMBER = /\d\w*(?:\.\d\w*)?|\.\d\w*/y;
const OPERATOR = /\.\.\.|=>|\+\+|--|\?\.(?!\d)|[=!]==|(?:\*\*|<<|>>>?|&&|\|\||\?\?|[-+*/%&|^<>=!])=?|[~.,;:?]/y;
const REGULAR_EXPRESSION = /\/(?:[^\\/[\n]|\\.|\[(?:[^\\\]\n]|\\.)*\])+\/\w*/y;
const STRING_TEXT = /[^\\$'"`\n]+/y;
const COMES_BEFORE_A_VALUE = /^(?:return|typeof|case|in|else|do|void|delete|throw|new|instanceof|default|extends)$/;

/** Whether a `/` here starts a regular expression. Taking it wrongly would hide code, so a doubtful one is refused. */
function expectsValue(tokens: Token[]): boolean {
  const [last, before, third] = [tokens.at(-1), tokens.at(-2), tokens.at(-3)];
  if (!last) return true;
  const isAfterCondition =
    last.text === "(" && /^(?:if|while|for|await)$/.test(before?.text ?? "") && third?.text !== ".";
  const isDoubtful =
    last.kind !== "string" && /^(?:[{<>]|\+\+|--|of|await|yield|break|continue|debugger)$/.test(last.text);
  // In TypeScript, `a! / b` divides.
  const mayAssert = last.text === "!" && before !== undefined && before.kind !== "operator" && before.text !== "return";
  if (isAfterCondition || isDoubtful || mayAssert) throw new UnclearCode();
  return (
    last.kind === "operator" || (last.kind === "name" && COMES_BEFORE_A_VALUE.test(last.text) && before?.text !== ".")
  );
}

/** A quote in the text of an element starts no string. */
function mayStartJsx(cursor: Cursor, earlier: Token[]): boolean {
  return cursor.next === "<" && !/^(?:\+\+|--)$/.test(earlier.at(-1)?.text ?? "") && expectsValue(earlier);
}

function string(cursor: Cursor, quote: string): Token {
  const start = cursor.position;
  const pieces: Token["pieces"] = [];
  while (!cursor.skip(quote)) {
    if (cursor.next === "" || (cursor.next === "\n" && quote !== "`")) throw new UnclearCode();
    if (cursor.skip("\\")) pieces.push(cursor.escaped());
    else if (quote === "`" && cursor.skip("${")) pieces.push(enclosed(cursor, "}"));
    else pieces.push(cursor.take(STRING_TEXT) ?? cursor.take(/[^]/y) ?? "");
  }
  return { kind: "string", text: cursor.text.slice(start, cursor.position - 1), pieces };
}

function enclosed(cursor: Cursor, closing: string): Token[] {
  const items = cursor.deeper(() => tokensUntil(cursor, closing));
  cursor.expect(closing);
  return items;
}

function token(cursor: Cursor, earlier: Token[]): Token {
  const quote = cursor.take(/['"`]/y);
  if (quote) return string(cursor, quote);
  const name = cursor.take(NAME);
  if (name) return { kind: "name", text: name };
  // A script takes `<!--` and `-->` for comments, and a module does not.
  if (cursor.take(/<!--|-->|\/\*/y)) throw new UnclearCode();
  if (mayStartJsx(cursor, earlier)) throw new UnclearCode();
  const isExpression = cursor.next === "/" && expectsValue(earlier);
  const literal = cursor.take(isExpression ? REGULAR_EXPRESSION : NUMBER);
  if (literal) return { kind: "literal", text: literal };
  const operator = isExpression ? undefined : cursor.take(OPERATOR);
  if (operator) return { kind: "operator", text: operator === "?." ? "." : operator };
  const bracket = cursor.take(/[([{]/y);
  if (!bracket) throw new UnclearCode();
  return { kind: "group", text: bracket, items: enclosed(cursor, CLOSING[bracket] ?? "") };
}

function tokensUntil(cursor: Cursor, end: string): Token[] {
  const tokens: Token[] = [];
  for (;;) {
    const startsLine = cursor.take(BLANK)?.includes("\n");
    if (cursor.next === end) return tokens;
    tokens.push(Object.assign(token(cursor, tokens), { startsLine }));
  }
}

/** Takes TypeScript too, but not JSX. `?.` becomes `.`. */
export function tokenizeJavaScript(source: string): Token[] {
  return tokensUntil(new Cursor(source.replace(/\r\n?/g, "\n").replace(/^#!.*/, "")), "");
}
