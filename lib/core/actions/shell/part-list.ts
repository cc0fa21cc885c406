import { hasEffect, isRoutine } from "@/lib/core/actions/effects";
import { fewOfEach, type Found, inScript } from "@/lib/core/actions/findings";
import { MAX_EXCERPT, READ_LIMITS } from "@/lib/core/actions/limits";
import { partOf } from "@/lib/core/actions/parts";
import type { Part } from "@/lib/core/actions/types";
import { FileHistory } from "./file-history";

/** Loops and wrappers make the walk read text more than once. This bounds the total, which keeps it linear. */
const MAX_CHARACTERS_READ = 8 * READ_LIMITS.characters;
/** A longer command is too much to take in, so the argument at fault is highlighted instead. */
const MAX_HIGHLIGHT = 300;

interface Script {
  name: string;
  text: string;
  isTask?: true;
}

/** Gathers the parts of a shell line, and stops the walk with a `RangeError` when it passes a limit. */
export class PartList {
  readonly parts: Part[] = [];
  readonly history = new FileHistory();
  /** The text of each command that the walk is inside, outermost first. */
  private readonly enclosing: string[] = [];
  /** The scripts and tasks that it is inside, outermost first. */
  private readonly scripts: Script[] = [];
  private depth = 0;
  private commands = 0;
  private characters = 0;

  constructor(private readonly original: string) {}

  /** Runs `read` one level down. */
  deeper(read: () => void): void {
    if (++this.depth > READ_LIMITS.depth) throw new RangeError("Too deep");
    read();
    this.depth--;
  }

  /** Runs `read` with `text` as the responsible part. */
  within(text: string, read: () => void): void {
    this.enclosing.push(text);
    read();
    this.enclosing.pop();
  }

  /** Runs `read` on a text that is not in the action, and that findings therefore name and quote. */
  inScript(script: Script, read: () => void): void {
    this.scripts.push(script);
    read();
    this.scripts.pop();
  }

  get isInTask(): boolean {
    return this.scripts.some(({ isTask }) => isTask);
  }

  spend(characters: number, commands = 0): void {
    this.characters += characters;
    this.commands += commands;
    if (this.characters > MAX_CHARACTERS_READ || this.commands > READ_LIMITS.commands) throw new RangeError("Too long");
  }

  add(findings: Found[], rest: Pick<Part, "command" | "spellings"> = {}): void {
    if (findings.length === 0 && rest.command === undefined) return;
    if (hasEffect(findings, "unknown")) {
      this.history.add({ does: "anything" });
      // It may have given `cat` or `mkdir` another meaning.
      this.history.isOutOfOrder = true;
    }
    const located = fewOfEach(findings).map((finding) => (isRoutine(finding.effect) ? finding : this.located(finding)));
    this.parts.push(partOf(located, rest));
  }

  private located(finding: Found): Found {
    if (finding.details.statement !== undefined) return finding;
    const script = this.scripts.at(-1);
    const placed = script && finding.details.script === undefined ? inScript(finding, script.name) : finding;
    return { ...placed, excerpt: this.excerptFor(finding, script?.text ?? this.original) };
  }

  /** The innermost command that appears verbatim in what the agent sent: one inside quotes may not. */
  private excerptFor({ excerpt }: Found, whole: string): string | undefined {
    const candidates = this.enclosing.toReversed();
    if (excerpt && (candidates[0]?.length ?? 0) > MAX_HIGHLIGHT) candidates.unshift(excerpt);
    return candidates.find((text) => {
      this.spend(whole.length >> 8);
      return whole.includes(text.slice(0, MAX_EXCERPT));
    });
  }
}
