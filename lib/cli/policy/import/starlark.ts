// The calls in a Starlark file. Nothing is executed: only text, lists, `+` and names for those are understood.
import type { SyntaxNode } from "@lezer/common";
import { parser } from "@lezer/python";
import { faultAt, type Source, unlessTooDeep } from "@/lib/cli/policy/source";
import { LIMITS } from "@/lib/contract/limits";

type Value = string | Value[];

export interface Call {
  name: string;
  offset: number;
  /** By keyword, or else by position. */
  given: Map<string | number, { value: Value; offset: number }>;
}

const PUNCTUATION = ["(", ")", "[", "]", ",", "Comment"];
const ESCAPES: Record<string, string> = { n: "\n", t: "\t", r: "\r", "\n": "", "\\": "\\", '"': '"', "'": "'" };
const NOT_PLAIN = "Only calls with text and lists can be imported. Write the rules out one by one";

function childrenOf(node: SyntaxNode): SyntaxNode[] {
  const children = [];
  for (let child = node.firstChild; child; child = child.nextSibling) children.push(child);
  return children.filter(({ name }) => !PUNCTUATION.includes(name));
}

function treeOf(source: Source): SyntaxNode {
  try {
    return parser.configure({ strict: true }).parse(`${source.text}\n`).topNode;
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
    const offset = Math.min(Number(/\d+/.exec(error.message)?.[0] ?? 0), source.text.trimEnd().length);
    throw faultAt(source, offset, "Not valid Starlark: look for a missing comma, quote or bracket here or just above");
  }
}

class Reader {
  readonly #names = new Map<string, { value: Value; size: number }>();
  /** Of all values so far, counting a name's at each use, so that doubling one cannot fill the memory. */
  #size = 0;

  constructor(private readonly source: Source) {}

  statement(node: SyntaxNode): Call[] {
    const [first, second, third, ...more] = childrenOf(node);
    if (node.name === "AssignStatement" && first?.name === "VariableName" && third && more.length === 0) {
      const before = this.#size;
      const value = this.#value(third);
      this.#names.set(this.#text(first), { value, size: this.#size - before });
      return [];
    }
    if (node.name !== "ExpressionStatement" || !first || second) return this.#refuse(node, NOT_PLAIN);
    return first.name === "String" ? [] : [this.#call(first)];
  }

  #call(node: SyntaxNode): Call {
    const [callee, list] = childrenOf(node);
    if (node.name !== "CallExpression" || !callee || !list) return this.#refuse(node, NOT_PLAIN);
    const given: Call["given"] = new Map();
    const items = childrenOf(list);
    for (let at = 0, item = items[0]; item; item = items[++at]) {
      const key = items[at + 1]?.name === "AssignOp" ? this.#text(item) : given.size;
      if (given.has(key)) this.#refuse(item, `${key} is given twice`);
      if (typeof key === "string") at += 2;
      given.set(key, { value: this.#value(items[at] ?? item), offset: item.from });
    }
    return { name: this.#text(callee), offset: node.from, given };
  }

  #value(node: SyntaxNode): Value {
    const named = node.name === "VariableName" ? this.#names.get(this.#text(node)) : undefined;
    this.#size += named?.size ?? (node.name === "String" ? node.to - node.from : 1);
    if (this.#size > LIMITS.policyFileBytes) this.#refuse(node, "The file holds more than a policy can");
    if (node.name === "VariableName")
      return named?.value ?? this.#refuse(node, `${this.#text(node)} has no value. Put text in quotes`);
    if (node.name === "String") return this.#string(node);
    const children = childrenOf(node);
    if (node.name === "ArrayExpression") return children.map((child) => this.#value(child));
    const [left, operator, right] = children;
    if (node.name === "ParenthesizedExpression" && left) return this.#value(left);
    if (node.name === "ContinuedString") return this.#refuse(node, "A comma is missing between two texts");
    if (node.name === "BinaryExpression" && left && operator && right && this.#text(operator) === "+") {
      const [a, b] = [this.#value(left), this.#value(right)];
      if (typeof a === "string" && typeof b === "string") return a + b;
      if (Array.isArray(a) && Array.isArray(b)) return [...a, ...b];
    }
    return this.#refuse(node, NOT_PLAIN);
  }

  #string(node: SyntaxNode): string {
    const [, raw, , body] = /^(r?)("""|'''|"|')(.*)\2$/s.exec(this.#text(node)) ?? [];
    if (body === undefined) return this.#refuse(node, "This is not plain text in matching quotes");
    if (raw) return body;
    return body.replace(
      /\\(.)/gs,
      (escape, mark: string) =>
        ESCAPES[mark] ??
        (/[0-7abfvxuU]/.test(mark) ? this.#refuse(node, `Write the character itself in place of ${escape}`) : escape),
    );
  }

  #text({ from, to }: SyntaxNode): string {
    return this.source.text.slice(from, to);
  }

  #refuse({ from }: SyntaxNode, cause: string): never {
    throw faultAt(this.source, from, cause);
  }
}

export function callsIn(source: Source): Call[] {
  const reader = new Reader(source);
  return unlessTooDeep(source, () => childrenOf(treeOf(source)).flatMap((node) => reader.statement(node)));
}
