// Cards are of one kind when they were asked for the same reason about the same thing, so that one rule could settle them.
// Kinds are stored in a projection: a change here needs a migration that asks for a rebuild.
import type { Finding } from "@/lib/contract/verdict";
import { isRoutine } from "@/lib/core/actions/effects";
import type { DecisionState } from "@/lib/core/decision/state";
import { PAUSE_RULES } from "@/lib/core/decision/steering";
import { digest } from "./chain";

const MOST_WORDS = 3;
const SUBCOMMAND = /^[a-z][a-z\d:_-]{0,29}$/;
const SCRIPT = /^[\w./][\w./-]{0,99}$/;
const DIGEST_LENGTH = 10;
/** These ask for a reason that is not in the action. */
const NO_RISK_ROWS = ["open-question", ...PAUSE_RULES];

export interface CardKind {
  /** The row of the cascade, or the policy's rule, that asked. */
  rule: string;
  /** The gravest reason, if the action gave any. */
  finding: Finding | undefined;
  about: "command" | "tool" | "skill";
  /** Such as `git push origin`, or the name of the tool or skill. */
  subject: string;
}

/** A program with its subcommands. Where Sayso cannot tell what it does, the file that it runs is as much a part of it. */
function leadingWords(command: string, isUnknown: boolean): string {
  const [program = "", ...words] = command.split(" ", MOST_WORDS);
  const kept = [program];
  for (const word of words) {
    const isSubcommand = SUBCOMMAND.test(word);
    if (isSubcommand || (isUnknown && SCRIPT.test(word) && /[./]/.test(word))) kept.push(word);
    if (!isSubcommand) break;
  }
  return kept.join(" ");
}

/** Null where a yes or no says nothing of a kind: it only asked questions, names nothing but a title, or was edited first. */
export function cardKindOf({ assessment: { verdict }, reading, request, edited }: DecisionState): CardKind | null {
  const { rule } = verdict;
  if (edited || verdict.kind === "EXEC_AUTO" || NO_RISK_ROWS.includes(rule)) return null;
  const concerns = verdict.findings.filter(({ effect }) => !isRoutine(effect));
  const finding = concerns.find(({ effect }) => effect === rule) ?? concerns[0];
  const part =
    reading.parts.find(({ findings }) =>
      findings.some(({ effect, sentence }) => effect === finding?.effect && sentence === finding.sentence),
    ) ??
    reading.parts.find(({ findings }) => findings.some(({ effect }) => !isRoutine(effect))) ??
    reading.parts.at(-1);
  if (part?.command)
    return { rule, finding, about: "command", subject: leadingWords(part.command, finding?.effect === "unknown") };
  if (request.action) return { rule, finding, about: "tool", subject: request.action.tool };
  return request.skill ? { rule, finding, about: "skill", subject: request.skill } : null;
}

export function cardKindDigestOf(state: DecisionState): string | null {
  const kind = cardKindOf(state);
  if (kind === null) return null;
  const { rule, finding, about, subject } = kind;
  // Formats 1 and 2 recorded no codes.
  return digest([rule, finding?.code ?? finding?.effect ?? null, about, subject.toWellFormed()]).slice(
    0,
    DIGEST_LENGTH,
  );
}
