// The shell functions of one script. A call is read as the function's body, where it is sure to mean that.
import type { SyntaxNode } from "unbash";
import type { Runner } from "./program-call";
import { type Arg, fork, merge, type Scope } from "./scope";

type Definition = Extract<SyntaxNode, { type: "Function" }>;

/** They take a function away, hand it to other shells, or change its arguments. */
const UNSETTLES =
  /\b(?:unset|shift|eval|alias|source)\b|(?:^|[\s;&|(])\. |\b(?:export|declare|typeset) -\w*f|\bset (?![-+][a-z])/;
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
    this.followed = all.length > 0 && UNSETTLES.test(source) ? [] : all;
  }

  /** Something that Sayso does not see may call these. */
  get uncalled(): Definition[] {
    return [...this.defined.values()].filter((definition) => !this.called.has(definition));
  }

  /** False if its calls cannot be followed. One with a known program's name changes what later lines mean. */
  define(definition: Definition): boolean {
    const name = definition.name.value;
    const isNew = /^(?!command_not_found)\w+$/.test(name) && !this.defined.has(name) && !this.run.knowsProgram(name);
    if (!isNew || !this.followed.includes(definition)) return false;
    this.defined.set(name, definition);
    return true;
  }

  /** False if the command is no function that can be followed. */
  call(words: Arg[], scope: Scope, read: (body: SyntaxNode, source: string, inner: Scope) => void): boolean {
    const definition = words[0]?.known ? this.defined.get(words[0].text) : undefined;
    if (!definition || this.running.has(definition)) return false;
    const inner = fork(scope);
    // An argument that is not plain may become several, and move the later ones along.
    let isInPlace = true;
    for (const position of POSITIONS) {
      const arg = words[Number(position)];
      if (arg && isInPlace) inner.variables.set(position, arg);
      else inner.variables.set(position, { text: `$${position}`, known: false, computed: !isInPlace });
      isInPlace &&= arg === undefined || (arg.known && !/[*?[]/.test(arg.text));
    }
    this.called.add(definition);
    this.running.add(definition);
    read(definition.body, this.source, inner);
    this.running.delete(definition);
    for (const position of POSITIONS) inner.variables.delete(position);
    merge(scope, inner);
    return true;
  }
}
