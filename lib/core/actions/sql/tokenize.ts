export type Dialect = "postgres" | "mysql" | "sqlite";

export interface Token {
  /** `name` is a quoted identifier, and `meta` a client's own command such as `\d` or `.tables`. */
  kind: "word" | "name" | "string" | "symbol" | "meta";
  /** Words are in lower case. */
  text: string;
  start: number;
  end: number;
}

export interface Tokens {
  statements: Token[][];
  /** False if a string or comment never ends. Such a string's statement is left out. */
  isComplete: boolean;
}

const WORD = /[\p{L}\p{N}_][\p{L}\p{N}_$]*/uy;
const DOLLAR_TAG = /\$(?:[\p{L}_][\p{L}\p{N}_]*)?\$/uy;
const UNENDED = -1;

function matchAt(pattern: RegExp, sql: string, position: number): string | undefined {
  pattern.lastIndex = position;
  return pattern.exec(sql)?.[0];
}

function after(sql: string, closer: string, from: number): number {
  const index = sql.indexOf(closer, from);
  return index < 0 ? UNENDED : index + closer.length;
}

function endOfLine(sql: string, from: number, stops = "\n"): number {
  let position = from;
  while (position < sql.length && !stops.includes(sql.charAt(position))) position++;
  return position;
}

function endOfQuoted(sql: string, start: number, hasEscapes: boolean): number {
  const quote = sql[start];
  for (let position = start + 1; position < sql.length; position++) {
    if (hasEscapes && sql[position] === "\\") position++;
    else if (sql[position] === quote && sql[++position] !== quote) return position;
  }
  return UNENDED;
}

function endOfNestedComment(sql: string, start: number): number {
  let depth = 0;
  for (let position = start; position < sql.length; position++) {
    if (sql.startsWith("/*", position)) depth++;
    else if (sql.startsWith("*/", position)) depth--;
    else continue;
    position++;
    if (depth === 0) return position + 1;
  }
  return UNENDED;
}

/** Where the comment that starts here ends, if one does. */
function endOfComment(sql: string, start: number, dialect: Dialect): number | undefined {
  const isMysql = dialect === "mysql";
  if (sql.startsWith("--", start) && !(isMysql && /\S/.test(sql.charAt(start + 2)))) {
    return endOfLine(sql, start, dialect === "postgres" ? "\n\r" : "\n");
  }
  if (isMysql && sql[start] === "#") return endOfLine(sql, start);
  if (!sql.startsWith("/*", start)) return undefined;
  // MySQL runs what is inside `/*! … */`.
  const runnable = isMysql ? matchAt(/\/\*M?!\d*/y, sql, start) : undefined;
  if (runnable) return start + runnable.length;
  return dialect === "postgres" ? endOfNestedComment(sql, start) : after(sql, "*/", start + 2);
}

function scan(sql: string, start: number, dialect: Dialect, previous: Token | undefined): [Token["kind"], number] {
  const char = sql.charAt(start);
  if (char === "'") {
    const isEscapeString = dialect === "postgres" && previous?.text === "e" && previous.end === start;
    return ["string", endOfQuoted(sql, start, dialect === "mysql" || isEscapeString)];
  }
  if (char === '"') return ["name", endOfQuoted(sql, start, dialect === "mysql")];
  if (char === "`" && dialect !== "postgres") return ["name", endOfQuoted(sql, start, false)];
  if (char === "[" && dialect === "sqlite") return ["name", after(sql, "]", start)];
  if (char === "\\") return ["meta", endOfLine(sql, start + 1, "\n\\;")];
  if (char === "." && !previous) return ["meta", endOfLine(sql, start)];
  const tag = char === "$" && dialect === "postgres" ? matchAt(DOLLAR_TAG, sql, start) : undefined;
  if (tag) return ["string", after(sql, tag, start + tag.length)];
  const word = matchAt(WORD, sql, start);
  return word ? ["word", start + word.length] : ["symbol", start + 1];
}

/** Splits SQL into statements of tokens, by one database's rules for strings and comments. */
export function tokenize(sql: string, dialect: Dialect): Tokens {
  const statements: Token[][] = [];
  let current: Token[] = [];
  const endStatement = (): void => {
    if (current.length > 0) statements.push(current);
    current = [];
  };
  for (let start = 0; start < sql.length;) {
    const skipped = /\s/.test(sql.charAt(start)) ? start + 1 : endOfComment(sql, start, dialect);
    if (skipped === UNENDED) {
      // SQLite lets a comment end with the text, and runs what stands before it.
      endStatement();
      return { statements, isComplete: false };
    }
    if (skipped !== undefined) {
      start = skipped;
      continue;
    }
    const [kind, end] = scan(sql, start, dialect, current.at(-1));
    if (end === UNENDED) return { statements, isComplete: false };
    const written = sql.slice(start, end);
    const text = kind === "word" ? written.toLowerCase() : kind === "name" ? written.slice(1, -1) : written;
    const token = { kind, text, start, end };
    if (kind === "meta") statements.push([token]);
    else if (kind === "symbol" && text === ";") endStatement();
    else current.push(token);
    // `\g` sends what came before it, as a semicolon would.
    if (kind === "meta" && /^\\g/i.test(text)) endStatement();
    start = end;
  }
  endStatement();
  return { statements, isComplete: true };
}
