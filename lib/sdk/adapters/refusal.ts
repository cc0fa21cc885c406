import { explainRefusal, isRefusal, NotApprovedError } from "@/lib/sdk/errors";
import { UndeclaredKeyError } from "./undeclared-keys";

/** What to tell the model, if the error is a no. Anything else is an outage, or a fault in the caller. */
export function refusalIn(error: unknown): string | undefined {
  if (error instanceof NotApprovedError) return error.message;
  return isRefusal(error) || error instanceof UndeclaredKeyError ? explainRefusal(error) : undefined;
}
