import { Refusal } from "@/lib/core/refusal";

// Steps, not time, so that the same input is refused on every machine and again on replay.
const STEPS = 4_000_000;

let remaining = Infinity;

function tooCostly(): Refusal {
  return new Refusal("invalid_schema", "Checking this takes too many steps. Simplify the schema, or send less.");
}

/** Runs synchronous work that may `spend`. Without a limit, a few nested `$ref`s could take years to check. */
export function withinBudget<Result>(work: () => Result): Result {
  const outer = remaining;
  remaining = STEPS;
  try {
    return work();
  } catch (error) {
    // Conditions that lead from one field to the next can also be too deep for the stack.
    throw error instanceof RangeError ? tooCostly() : error;
  } finally {
    remaining = outer;
  }
}

export function spend(steps: number): void {
  remaining -= steps;
  if (remaining < 0) throw tooCostly();
}
