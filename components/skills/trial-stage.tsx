import type { ReactNode } from "react";
import { isSingleChoice } from "@/components/decision/draft";
import { QuestionField } from "@/components/decision/question-field";
import { useDraft } from "@/components/inbox/use-draft";
import { Button } from "@/components/ui/button";
import type { Stage } from "@/lib/contract/decision";
import type { JsonObject } from "@/lib/contract/json";
import { parseReply } from "@/lib/core/questions/replies";

/** A stage with the inbox's own fields, whose answers go no further than the preview. */
export function TrialStage({ stage, onAnswer }: { stage: Stage; onAnswer: (answers: JsonObject) => void }): ReactNode {
  const { number, questions } = stage;
  const draft = useDraft(questions, ({ answers, reply = "" }) => onAnswer(answers ?? parseReply(reply, questions)));
  const needsSending = !isSingleChoice(questions) || questions.some(({ allowOther }) => allowOther);
  return (
    <div className="space-y-4">
      <p className="text-xs font-medium text-faint">Stage {number}</p>
      {questions.map((question, at) => (
        <QuestionField
          key={question.id}
          question={question}
          entry={draft.entries[at]}
          fault={draft.faults[at]}
          onChange={(entry) => draft.setEntry(at, entry)}
          onChoose={(position) => draft.chooseOption(at, position)}
        />
      ))}
      {needsSending && (
        <div className="flex justify-end">
          <Button variant="primary" onClick={draft.send}>
            Continue
          </Button>
        </div>
      )}
    </div>
  );
}
