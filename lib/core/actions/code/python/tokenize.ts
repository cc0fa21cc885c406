import { CLOSING, Cursor, type Token, UnclearCode } from "@/lib/core/actions/code/tokens";

const BLANK = /(?:[ \t\f]+|\\\n|#[^\n]*)+/y;
const STRING_START = /(?:[rR][bBfFtT]?|[bBfFtT][rR]?|[uU])?(?:'''|"""|'|")/y;
const NAME = /[A-Za-z_]\w*/y;
const NUMBER = /0[xX][\da-fA-F_]+|0[bBoO][\d_]+|(?:\d[\d_]*\.?[\d_]*|\.\d[\d_]*)(?:[eE][-+]?\d+)?[jJ]?/y;
const OPERATOR = /\.\.\.|->|(?:\*\*|\/\/|<<|>>|[-+*/%&|^@<>=!:])=?|[~.,;]/y;
const STRING_TEXT = /[^\\{}'"\n]+/y;
const END_OF_FIELD = /[}:]|=?!(?!=)|=(?=[}:])/y;
/** A source may name an encoding in which its text means something else. */
const OTHER_ENCODING = /^(?:[^\n]*\n)?[ \t\f]*#[^\n]*?coding[:=][ \t]*(?![ \t]|utf-?8|ascii)/i;

/** The `{…}` of an f-string. Its format may hold further fields. */
function field(cursor: Cursor): (Token[] | null)[] {
  const pieces: (Token[] | null)[] = [tokensUntil(cursor, "field")];
  while (!cursor.skip("}")) {
    if (cursor.skip("{")) pieces.push(...cursor.deeper(() => field(cursor)));
    else if (cursor.take(/[^{}'"\\\n]+/y)) pieces.push(null);
    else throw new UnclearCode();
  }
  return pieces;
}

function string(cursor: Cursor, opening: string): Token {
  const start = cursor.position;
  const quote = opening.replace(/^\w+/, "");
  const [isRaw, hasFields] = [/r/i.test(opening), /[ft]/i.test(opening)];
  const pieces: Token["pieces"] = [];
  while (!cursor.skip(quote)) {
    if (cursor.next === "" || (cursor.next === "\n" && quote.length === 1)) throw new UnclearCode();
    if (cursor.skip("\\")) {
      if (hasFields && /[{}]/.test(cursor.next)) pieces.push("\\");
      else pieces.push(isRaw ? `\\${cursor.take(/[^]/y) ?? ""}` : cursor.escaped());
    } else if (hasFields && (cursor.skip("{{") || cursor.skip("}}"))) pieces.push(null);
    else if (hasFields && cursor.skip("{")) for (const piece of cursor.deeper(() => field(cursor))) pieces.push(piece);
    else pieces.push(cursor.take(STRING_TEXT) ?? cursor.take(/[^]/y) ?? "");
  }
  return { kind: "string", text: cursor.text.slice(start, cursor.position - quote.length), pieces };
}

function token(cursor: Cursor): Token {
  const opening = cursor.take(STRING_START);
  if (opening) return string(cursor, opening);
  const name = cursor.take(NAME);
  if (name) return { kind: "name", text: name };
  const number = cursor.take(NUMBER);
  if (number) return { kind: "literal", text: number };
  const operator = cursor.take(OPERATOR);
  if (operator) return { kind: "operator", text: operator };
  const bracket = cursor.next;
  const closing = CLOSING[bracket];
  if (!closing) throw new UnclearCode();
  cursor.position++;
  const items = cursor.deeper(() => tokensUntil(cursor, closing));
  cursor.expect(closing);
  return { kind: "group", text: bracket, items };
}

/** `end` is a closing bracket, `field`, or nothing for the end of the text. */
function tokensUntil(cursor: Cursor, end: string): Token[] {
  const tokens: Token[] = [];
  for (;;) {
    cursor.take(BLANK);
    const { position, next } = cursor;
    if (next === end || (end === "field" && cursor.take(END_OF_FIELD))) {
      cursor.position = position;
      return tokens;
    }
    if (!cursor.skip("\n")) tokens.push(token(cursor));
    else if (end === "") tokens.push({ kind: "operator", text: ";" });
  }
}

/** The end of a line that ends a statement becomes `;`. */
export function tokenizePython(source: string): Token[] {
  const text = source.replace(/^\uFEFF/, "").replace(/\r\n?/g, "\n");
  // Before 3.11.4, Python drops what follows a null character on its line, the line end included.
  if (OTHER_ENCODING.test(text) || text.includes("\0")) throw new UnclearCode();
  return tokensUntil(new Cursor(text), "");
}
