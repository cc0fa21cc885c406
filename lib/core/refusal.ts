import type { ProblemCode, ProblemHints } from "@/lib/contract/problem";

/** A request that Sayso turns down, with the cause. One table at the HTTP edge gives it a status. */
export class Refusal extends Error {
  constructor(
    readonly code: ProblemCode,
    detail: string,
    readonly hints: ProblemHints = {},
  ) {
    super(detail);
    this.name = "Refusal";
  }
}

export function refuseField(code: ProblemCode, path: string, message: string, hints: ProblemHints = {}): Refusal {
  return new Refusal(code, `${path}: ${message}`, { errors: [{ path, message }], ...hints });
}
