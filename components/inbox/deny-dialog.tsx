import { useState, type ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { Dialog, DialogActions, DialogFooter } from "@/components/ui/dialog";
import { Field } from "@/components/ui/field";
import { Textarea } from "@/components/ui/input";
import { KeyHint } from "@/components/ui/kbd";
import { noticeProseSent } from "@/components/ui/keyboard";
import type { Decision } from "@/lib/contract/decision";
import { LIMITS } from "@/lib/contract/limits";
import { drafts } from "./drafts";
import { onSendKey } from "./enter-sends";
import type { CardCommands } from "./use-card-commands";
import { NeverChoice } from "./never-choice";
import type { Offer } from "@/lib/contract/scopes";

export interface CardDialogProps {
  decision: Decision;
  commands: CardCommands;
  /** A `CardNews`, since the dialog covers the card's own. */
  news: ReactNode;
  /** Keeps the draft. Only Cancel discards it. */
  onClose: () => void;
}

export function DenyDialog({ decision, commands, news, onClose }: CardDialogProps): ReactNode {
  const { id, agent, stage } = decision;
  const offers = stage?.kind === "gate" ? stage.nevers : [];
  // A choice holds only for the words that it was made under, which an edit by someone else can change.
  const [chosen, setChosen] = useState<Offer>();
  const never = offers.find(({ covers }) => covers === chosen?.covers)?.scope;
  const { denial } = drafts.useRecord(id);
  function deny(): void {
    if (stage) commands.deny(denial, never);
  }
  function denyFromField(): void {
    if (stage && denial.trim()) noticeProseSent();
    deny();
  }
  function cancel(): void {
    drafts.change(id, { denial: "" });
    onClose();
  }
  return (
    <Dialog onClose={onClose} title="Deny with a note">
      <Field label="Note" hint={`${agent} reads this, so say what to do instead.`}>
        <Textarea
          data-enter-sends
          value={denial}
          maxLength={LIMITS.noteLength}
          onChange={(event) => drafts.change(id, { denial: event.target.value })}
          onFocus={({ target }) => target.selectionEnd === 0 && target.setSelectionRange(denial.length, denial.length)}
          onKeyDown={onSendKey(denyFromField)}
        />
      </Field>
      <NeverChoice offers={offers} value={never} onChange={setChosen} />
      <DialogFooter>
        {news}
        <DialogActions>
          <Button onClick={cancel}>Cancel</Button>
          <Button variant="danger" disabled={!stage} loading={commands.isSending} onClick={deny}>
            {never ? "Deny, and never again" : "Deny"} <KeyHint>↵</KeyHint>
          </Button>
        </DialogActions>
      </DialogFooter>
    </Dialog>
  );
}
