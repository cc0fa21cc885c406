// The shell functions of one script. A call is read as the function's body, where it is sure to mean that.
import type { SyntaxNode } from "unbash";
import type { Runner } from "./program-call";
import { type Arg, fork, merge, type Scope } from "./scope";

type Definition = Extract<SyntaxNode, { type: "Function" }>;

/** They take a function away, hand it to other shells, or change its arguments. */
const UNSETTLES =
  /\b(?:unset|shift|eval|alias|source)\b|(?:^|[\s;&|(])\. |\b(?:export|declare|typeset) -\w*f|\bset (?![-+][a-z])/;
/** It takes all its arguments at once. */
const TAKES_ALL = /\$\{?[@*!]|\bfor \w+\s*(?:;|do\b)|BASH_ARGV|\bgetopts\b/;
const POSITIONS = ["1", "2", "3", "4", "5", "6", "7", "8", "9"];

export class Functions {
  /** Those that no condition or subshell stands around. */
  private readonly followed: SyntaxNode[];
  private readonly defined = new Map<string, Definition>();
  private readonly called = new Set<Definition>();
  private readonly running = new Set<Definition>();

  constructor(
    script: Extract<SyntaxNode, { type: "Script" }>,
    private readonly source: string,
    private readonly run: Pick<Runner, "knowsProgram">,
  ) {
    const all = script.commands.flatMap(({ command, background }) =>
      command.type === "Function" && !background ? [command] : [],
    );
    this.followed = UNSETTLES.test(source) ? [] : all;
  }

  /** Something that Sayso does not see may call these. */
  get uncalled(): Definition[] {
    return [...this.defined.values()].filter((definition) => !this.called.has(definition));
  }

  /** False if its calls cannot be followed. One with a known program's name changes what later lines mean. */
  define(definition: Definition): boolean {
    const name = definition.name.value;
    const isNew = /^(?!command_not_found)\w+$/.test(name) && !this.defined.has(name) && !this.run.knowsProgram(name);
    const text = this.source.slice(definition.pos, definition.end);
    if (!isNew || !this.followed.includes(definition) || TAKES_ALL.test(text)) return false;
    this.defined.set(name, definition);
    return true;
  }

  /** False if the command is no function that can be followed. */
  call(words: Arg[], scope: Scope, read: (body: SyntaxNode, source: string, inner: Scope) => void): boolean {
    const definition = words[0]?.known ? this.defined.get(words[0].text) : undefined;
    if (!definition || this.running.has(definition)) return false;
    // An argument that is not plain may become several, and move the later ones along.
    const areInPlace = words.slice(0, -1).every(({ text, known }) => known && !/[*?[]/.test(text));
    if (!areInPlace || words.length > POSITIONS.length + 1) return false;
    const inner = fork(scope);
    for (const position of POSITIONS)
      inner.variables.set(position, words[Number(position)] ?? { text: `$${position}`, known: false });
    this.called.add(definition);
    this.running.add(definition);
    read(definition.body, this.source, inner);
    this.running.delete(definition);
    for (const position of POSITIONS) inner.variables.delete(position);
    merge(scope, inner);
    return true;
  }
}
