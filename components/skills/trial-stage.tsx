import { useState, type ReactNode } from "react";
import { BLANK_FORM } from "@/components/decision/draft";
import { DraftFields } from "@/components/decision/draft-fields";
import { useDraft } from "@/components/decision/use-draft";
import { onSendKey } from "@/components/inbox/enter-sends";
import { Button } from "@/components/ui/button";
import type { Stage } from "@/lib/contract/decision";
import type { JsonObject } from "@/lib/contract/json";
import { parseReply } from "@/lib/core/questions/replies";

/** A stage with the inbox's own fields, whose answers go no further than the preview. */
export function TrialStage({ stage, onAnswer }: { stage: Stage; onAnswer: (answers: JsonObject) => void }): ReactNode {
  const { number, questions } = stage;
  const [form, setForm] = useState(BLANK_FORM);
  const draft = useDraft(questions, form, setForm, ({ answers, reply = "" }) =>
    onAnswer(answers ?? parseReply(reply, questions)),
  );
  return (
    <div className="space-y-4" onKeyDown={onSendKey(draft.send)}>
      <p className="text-xs font-medium text-faint">Stage {number}</p>
      <DraftFields draft={draft} />
      {draft.needsSending && (
        <div className="flex justify-end">
          <Button variant="primary" onClick={draft.send}>
            Continue
          </Button>
        </div>
      )}
    </div>
  );
}
