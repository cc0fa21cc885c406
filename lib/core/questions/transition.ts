import type { SkillDefinition } from "@/lib/contract/skill";
import { findName } from "./match";
import { own, quote } from "./values";

export type States = NonNullable<SkillDefinition["states"]>;

export type TransitionCheck =
  | { valid: true; confidence: number; from: string; to: string }
  | { valid: false; confidence: 0; error: string; allowedStates?: string[]; suggestions: string[] };

const DEFAULT_CONFIDENCE = 90;

/** Every state, those that are only ever arrived at included. */
export function stateNames(states: States): string[] {
  return [...new Set([...Object.keys(states), ...Object.values(states).flatMap(({ next }) => next)])];
}

/** The state that a name spells, in any letter case. */
export function findState(name: string, states: States): string | undefined {
  return findName(name, stateNames(states));
}

export function stateNamed(name: string, states: States): { next: string[]; confidence: number } {
  const { next = [], confidence = DEFAULT_CONFIDENCE } = own(states, name) ?? {};
  return { next, confidence };
}

/** Whether a state machine allows a move, and if not, what it does allow. */
export function validateTransition(fromState: string, toState: string, states: States): TransitionCheck {
  const from = findState(fromState, states);
  if (from === undefined) {
    return {
      valid: false,
      confidence: 0,
      error: `Unknown state ${quote(fromState)}.`,
      suggestions: stateNames(states),
    };
  }
  const { next, confidence } = stateNamed(from, states);
  const to = findState(toState, states);
  if (to !== undefined && next.includes(to)) return { valid: true, confidence, from, to };
  const error = `Cannot go from ${quote(from)} to ${quote(to ?? toState)}.`;
  return { valid: false, confidence: 0, error, allowedStates: next, suggestions: next.map((state) => `Try: ${state}`) };
}
