import { useState, type ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { Dialog, DialogActions } from "@/components/ui/dialog";
import { Field } from "@/components/ui/field";
import { Textarea } from "@/components/ui/input";
import { KeyHint } from "@/components/ui/kbd";
import { ErrorNotice } from "@/components/ui/notice";
import { LIMITS } from "@/lib/contract/limits";
import { onSendKey } from "./enter-sends";
import type { CardCommands } from "./use-card-commands";

interface DenyDialogProps {
  agent: string;
  initialNote: string;
  commands: CardCommands;
  onClose: () => void;
}

export function DenyDialog({ agent, initialNote, commands, onClose }: DenyDialogProps): ReactNode {
  const [note, setNote] = useState(initialNote);
  const deny = (): void => commands.deny(note);
  return (
    <Dialog onClose={onClose} title="Deny with a note">
      <Field label="Note" hint={`${agent} reads this, so say what to do instead.`}>
        <Textarea
          data-enter-sends
          value={note}
          maxLength={LIMITS.noteLength}
          onChange={(event) => setNote(event.target.value)}
          onKeyDown={onSendKey(deny)}
        />
      </Field>
      <ErrorNotice error={commands.error} />
      <DialogActions>
        <Button onClick={onClose}>Cancel</Button>
        <Button variant="danger" loading={commands.isSending} onClick={deny}>
          Deny <KeyHint>↵</KeyHint>
        </Button>
      </DialogActions>
    </Dialog>
  );
}
