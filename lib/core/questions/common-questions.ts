import type { Stage } from "@/lib/contract/decision";
import type { Question } from "@/lib/contract/question";

/** The questions of one stage that another asks in the very same words, with the same options. Never a gate. */
export function commonQuestions(stage: Stage | null, other: Stage | null): Question[] {
  if (stage?.kind !== "questions" || other?.kind !== "questions") return [];
  const theirs = new Map(other.questions.map((question) => [question.id, question]));
  return stage.questions.filter((question) => JSON.stringify(question) === JSON.stringify(theirs.get(question.id)));
}
