import type { Json } from "@/lib/contract/json";
import type { Question } from "@/lib/contract/question";
import { confidenceLevel, shouldAsk } from "@/lib/core/policy/confidence";
import { renderMenu } from "@/lib/core/questions/render-menu";
import { withinLine } from "@/lib/core/questions/within-line";
import { parseReply } from "@/lib/core/questions/replies";
import { describeValue, fold, sameValue } from "@/lib/core/questions/values";
import { Refusal } from "@/lib/core/refusal";
import { StructuredError } from "./structured-error";

const MAX_OPTIONS = 9;

export interface MenuInput {
  id: string;
  title: string;
  header?: string;
  options: (string | { label: string; value?: Json; description?: string })[];
  multiple?: boolean;
  /** The value or label of an option. It is marked unless `confidence` is below 50. */
  suggestion?: Json;
  confidence?: number;
}

export interface GateOptions {
  title?: string;
  /** Only the word `yes` confirms. */
  requireExplicitYes?: boolean;
}

/** A numbered question, for `renderMenu` and `parseReply`. */
export function menuQuestion({ options, suggestion, confidence, ...rest }: MenuInput): Question {
  if (options.length > MAX_OPTIONS) {
    throw new StructuredError(`A numbered menu takes at most ${MAX_OPTIONS} options, and this has ${options.length}.`, {
      suggestions: ["Split it into two questions", "Send it to Sayso, which shows a searchable list"],
    });
  }
  const shown = shouldAsk(confidence ?? 100).displayMode === "ASK_WITHOUT_SUGGESTION" ? undefined : suggestion;
  const numbered = options
    .map((option) => (typeof option === "string" ? { label: option } : option))
    .map((option, at) => ({ number: at + 1, value: option.label as Json, ...option }))
    .map((option) => {
      const isSuggested = shown !== undefined && (shown === option.label || sameValue(shown, option.value));
      return isSuggested ? { ...option, suggested: true } : option;
    });
  return { ...rest, type: "choice", options: numbered, confidence };
}

const GATE: Question = {
  id: "confirm",
  title: "Go ahead?",
  type: "boolean",
  options: [true, false].map((value, at) => ({ number: at + 1, label: describeValue(value), value })),
};

/** What is about to happen, its details, and the question whether to go ahead. */
export function renderProposal(action: string, details: Record<string, Json> = {}, options: GateOptions = {}): string {
  const lines = Object.entries(details).flatMap(([name, value]) =>
    Array.isArray(value)
      ? [`${withinLine(name)}:`, ...value.map((item) => `  - ${withinLine(describeValue(item))}`)]
      : [withinLine(`${name}: ${describeValue(value)}`)],
  );
  const prompt = options.requireExplicitYes ? `${GATE.title} Type yes to approve.` : renderMenu([GATE]);
  const parts = [withinLine(options.title ?? "Proposed action"), withinLine(action), lines.join("\n"), prompt];
  return parts.filter((part) => part !== "").join("\n\n");
}

/** Whether a reply to `renderProposal` is a yes. Whatever cannot be read is not. */
export function isConfirmed(reply: string, { requireExplicitYes }: GateOptions = {}): boolean {
  if (requireExplicitYes) return fold(reply) === "yes";
  try {
    return parseReply(reply, [GATE]).confirm === true;
  } catch (error) {
    if (error instanceof Refusal) return false;
    throw error;
  }
}

/** A message under its level of confidence, such as `MEDIUM (65%): Plan existing`. */
export function renderConfidence(confidence: number, message: string): string {
  const level = confidenceLevel(confidence);
  return `${level === "CERTAIN" ? level : `${level} (${Math.round(confidence)}%)`}: ${withinLine(message)}`;
}

/** What an agent has decided, why, and whether it will ask. */
export function renderDecision(decision: {
  confidence: number;
  action: string;
  /** Shown in place of the action. */
  suggestion?: string | null;
  reasoning?: string | string[];
  shouldAsk: boolean;
}): string {
  const reasons = [decision.reasoning ?? []].flat().map((reason) => `  - ${withinLine(reason)}`);
  const next = decision.shouldAsk ? "A person's answer is needed." : "Going ahead.";
  return [renderConfidence(decision.confidence, decision.suggestion ?? decision.action), ...reasons, next].join("\n");
}
