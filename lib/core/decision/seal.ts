import type { Action, DecisionRequest } from "@/lib/contract/request";
import { digest } from "@/lib/core/audit/chain";

/** The parts of an action that decide what runs. */
export function actionDigest({ tool, input, server, cwd }: Action, salt: string): string {
  return digest({ salt, tool, input, server, cwd });
}

/** The same for requests that ask for the same thing. Rewording the title of an action does not change it. */
export function fingerprintOf(request: DecisionRequest): string {
  const { action, title, details, skill, schema, values, candidates, template, questions, cost } = request;
  const full = action
    ? actionDigest(action, "")
    : digest({ title, details, skill, schema, values, candidates, template, questions, cost });
  return full.slice(0, 32);
}
