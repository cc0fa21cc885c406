import type { SignOnFailure } from "@/lib/contract/sign-on";
import { Refusal } from "@/lib/core/refusal";

/** The person is told the sentence for `failure`. The message is for the log. */
export class SignOnFailed extends Refusal {
  constructor(
    readonly failure: SignOnFailure,
    message: string = failure,
  ) {
    super("unauthenticated", message);
  }
}
