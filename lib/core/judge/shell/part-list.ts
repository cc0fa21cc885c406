import { isRoutine } from "@/lib/core/judge/effects";
import { excerptOf, type Found, partOf, READ_LIMITS } from "@/lib/core/judge/findings";
import type { Part } from "@/lib/core/judge/types";

/** Loops and wrappers make the walk read text more than once. This bounds the total, which keeps it linear. */
const MAX_CHARACTERS_READ = 8 * READ_LIMITS.characters;
const MAX_FINDINGS_OF_AN_EFFECT = 5;

/** Gathers the parts of a shell line, and stops the walk with a `RangeError` when it passes a limit. */
export class PartList {
  readonly parts: Part[] = [];
  /** The text to highlight: the innermost command that appears verbatim in what the agent sent. */
  private excerpt: string;
  private depth = 0;
  private commands = 0;
  private characters = 0;

  constructor(private readonly original: string) {
    this.excerpt = original;
  }

  /** Runs `read` one level down, with `text` as the responsible part. */
  protected within(text: string | undefined, read: () => void): void {
    if (++this.depth > READ_LIMITS.depth * 4) throw new RangeError("Too deep");
    const outer = this.excerpt;
    if (text) this.excerpt = text;
    this.outerExcerpts.push(outer);
    read();
    this.outerExcerpts.pop();
    this.excerpt = outer;
    this.depth--;
  }

  private readonly outerExcerpts: string[] = [];

  protected spend(characters: number, commands = 0): void {
    this.characters += characters;
    this.commands += commands;
    if (this.characters > MAX_CHARACTERS_READ || this.commands > READ_LIMITS.commands) throw new RangeError("Too long");
  }

  protected add(findings: Found[], rest: Omit<Part, "findings"> = {}): void {
    if (findings.length === 0 && rest.command === undefined) return;
    const kept: Found[] = [];
    for (const finding of findings) {
      const alike = kept.filter(({ effect }) => effect === finding.effect);
      const isNew = alike.every(
        ({ sentence, grantKey }) => sentence !== finding.sentence || grantKey !== finding.grantKey,
      );
      if (isNew && alike.length < MAX_FINDINGS_OF_AN_EFFECT) kept.push(finding);
    }
    const excerpt = kept.every(({ effect }) => isRoutine(effect)) ? undefined : this.verbatimExcerpt();
    const located = kept.map((finding) => (isRoutine(finding.effect) ? finding : { ...finding, excerpt }));
    this.parts.push(partOf(located, rest));
  }

  private verbatimExcerpt(): string | undefined {
    const candidates = [this.excerpt, ...this.outerExcerpts.toReversed()].map(excerptOf);
    return candidates.find((text) => this.original.includes(text));
  }
}
