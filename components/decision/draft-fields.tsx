import type { ReactNode } from "react";
import { QuestionField } from "./question-field";
import type { Draft } from "./use-draft";

/** One field for each question, with nothing around them. */
export function DraftFields({ draft }: { draft: Draft }): ReactNode {
  return draft.questions.map((question, at) => (
    <QuestionField
      key={question.id}
      question={question}
      entry={draft.entries[at]}
      fault={draft.faults[at]}
      onChange={(entry) => draft.setEntry(at, entry)}
      onChoose={(position) => draft.chooseOption(at, position)}
    />
  ));
}
