import type { Answer } from "@/lib/contract/commands";
import type { Person } from "@/lib/core/actor";
import type { IntakeInput } from "./intake";

export interface AnswerCommand extends IntakeInput {
  type: "answer";
  by: Person;
  answer: Answer;
  /** One of several cards answered together. */
  inBulk?: boolean;
  /** The confirmed passkey that was verified for this very answer. */
  passkeyId?: string;
}
