import type { Action, DecisionRequest } from "@/lib/contract/request";
import { digest } from "@/lib/core/audit/chain";

/** The parts of an action that decide what runs. */
export function actionDigest({ tool, input, server, cwd }: Action, salt: string): string {
  return digest({ salt, tool, input, server, cwd });
}

/** The same for requests that ask for the same thing. Rewording the title of an action does not change it. */
export function fingerprintOf(request: DecisionRequest): string {
  const { action, title, details, skill, schema, values, candidates, template, questions, cost } = request;
  const parameters = (skill ?? schema) ? { skill, values, candidates, template } : undefined;
  const asked = action
    ? { tool: action.tool, input: action.input, server: action.server, cwd: action.cwd, parameters }
    : { title, details, skill, schema, values, candidates, template, questions, cost };
  return digest(asked).slice(0, 32);
}
