import { useState, type ReactNode } from "react";
import { revealInvisible } from "@/lib/core/invisible";
import { Button } from "@/components/ui/button";
import { Dialog, DialogActions } from "@/components/ui/dialog";
import { Field } from "@/components/ui/field";
import { Textarea } from "@/components/ui/input";
import { ErrorNotice } from "@/components/ui/notice";
import type { Json, JsonObject } from "@/lib/contract/json";
import { onSendKey } from "./enter-sends";
import type { CardCommands } from "./use-card-commands";

/** Text is edited as it is, and anything else as JSON. Undefined when the JSON does not parse. */
function readEdit(original: Json, text: string | undefined): Json | undefined {
  if (text === undefined) return original;
  if (typeof original === "string") return text;
  try {
    return JSON.parse(text) as Json;
  } catch {
    return undefined;
  }
}

interface EditDialogProps {
  input: JsonObject;
  commands: CardCommands;
  onClose: () => void;
}

export function EditDialog({ input, commands, onClose }: EditDialogProps): ReactNode {
  const [edits, setEdits] = useState(new Map<string, string>());
  const fields = Object.entries(input).map(([name, original]) => ({
    name,
    original,
    value: readEdit(original, edits.get(name)),
  }));
  const canSave = edits.size > 0 && fields.every(({ value }) => value !== undefined);
  function save(): void {
    if (canSave) commands.answer({ input: Object.fromEntries(fields.map(({ name, value = null }) => [name, value])) });
  }
  return (
    <Dialog
      onClose={onClose}
      title="Edit the action"
      description="Saving approves nothing. The edit is checked afresh and shown to you again."
      className="md:max-w-2xl"
    >
      {fields.map(({ name, original, value }) => (
        <Field
          key={name}
          label={revealInvisible(name)}
          error={value === undefined ? "This is not valid JSON." : undefined}
        >
          <Textarea
            rows={2}
            spellCheck={false}
            autoCapitalize="off"
            className="field-sizing-content max-h-80 font-mono"
            value={edits.get(name) ?? (typeof original === "string" ? original : JSON.stringify(original, null, 2))}
            onChange={(event) => setEdits(new Map(edits).set(name, event.target.value))}
            onKeyDown={onSendKey(save)}
          />
        </Field>
      ))}
      <ErrorNotice error={commands.error} />
      <DialogActions>
        <Button onClick={onClose}>Cancel</Button>
        <Button variant="primary" disabled={!canSave} loading={commands.isSending} onClick={save}>
          Save and review
        </Button>
      </DialogActions>
    </Dialog>
  );
}
