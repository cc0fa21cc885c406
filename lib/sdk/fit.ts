// What a caller passes on from elsewhere, such as a user's prompt, must not get its request refused.
import { LIMITS } from "@/lib/contract/limits";
import type { DecisionRequest } from "@/lib/contract/request";
import { cutBeforeMasking } from "@/lib/core/secrets/cut";

const CONTROL_CHARACTER = /[^ -~\u00a0-\uffff]/;

/** The text, if the API would take it as a label of this length. */
export function ifLabel(text: string | undefined, length = 200): string | undefined {
  const label = text?.trim();
  return label && label.length <= length && !CONTROL_CHARACTER.test(label) ? label.toWellFormed() : undefined;
}

export function fitText(text: string | undefined, length: number): string | undefined {
  return cutBeforeMasking(text?.replaceAll("\0", "").trim() ?? "", length) || undefined;
}

export function withTaskFitted(request: DecisionRequest): DecisionRequest {
  const { run } = request;
  return typeof run?.task === "string"
    ? { ...request, run: { ...run, task: fitText(run.task, LIMITS.taskLength) } }
    : request;
}
