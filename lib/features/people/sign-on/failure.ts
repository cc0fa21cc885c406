import type { SignOnFailure } from "@/lib/contract/sign-on";

/** The person is told the sentence for `failure`. The message is for the log. */
export class SignOnFailed extends Error {
  constructor(
    readonly failure: SignOnFailure,
    message: string = failure,
  ) {
    super(message);
  }
}
