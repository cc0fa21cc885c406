import { DEFAULT_POLICY, type Policy } from "@/lib/contract/policy";
import type { DecisionRequest } from "@/lib/contract/request";
import { readAction, readContextOf } from "@/lib/core/actions/read-action";
import { bareContext, bareInput } from "./bare-input";
import { judge } from "./index";
import type { JudgeContext, JudgeInput, Ruling } from "./types";

export interface Setting extends Partial<Omit<JudgeInput, "request" | "reading" | "context">> {
  policy?: Partial<Policy>;
  context?: Partial<JudgeContext>;
}

/** Judges a request with no server: by default for an untrusted agent, in a new project with no history. */
export function judgeAlone(request: DecisionRequest, { policy: changes, context, ...rest }: Setting = {}): Ruling {
  const policy = { ...DEFAULT_POLICY, ...changes };
  const readContext = readContextOf(policy, ["/srv/sayso-data"]);
  readContext.ownAddresses = ["https://sayso.example.com", "http://localhost:4100"];
  const reading = request.action ? readAction(request.action, readContext) : { parts: [] };
  return judge({ ...bareInput(request, reading, { ...bareContext(policy, "bot"), ...context }), ...rest });
}
