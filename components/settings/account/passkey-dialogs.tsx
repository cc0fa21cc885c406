import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { api } from "@/components/api/client";
import { useMe } from "@/components/api/me";
import { askForPasskey, ownMethodsQuery } from "@/components/api/passkeys";
import { useSettingsChange } from "@/components/settings/queries";
import { Button } from "@/components/ui/button";
import { CodeBlock } from "@/components/ui/code-block";
import { Dialog, DialogActions } from "@/components/ui/dialog";
import { Field } from "@/components/ui/field";
import { FormDialog } from "@/components/ui/form-dialog";
import { Input } from "@/components/ui/input";
import { readText } from "@/components/ui/read-text";
import { toast } from "@/components/ui/toast";
import { addPasskey, confirmPasskey, removePasskey, renamePasskey } from "@/lib/contract/endpoints/passkeys";
import type { Passkey } from "@/lib/contract/passkeys";

export interface PasskeyProps {
  passkey: Passkey;
  owner: { id: string; name: string; email: string };
}

type DialogProps = PasskeyProps & { onClose: () => void };

function closing(message: string, onClose: () => void): () => void {
  return () => {
    toast(message);
    onClose();
  };
}

function PasskeyName({ name }: { name?: string }): ReactNode {
  return (
    <Field label="Name" hint="Where it is kept, such as Work laptop.">
      <Input name="name" required maxLength={100} autoComplete="off" defaultValue={name} />
    </Field>
  );
}

export function AddDialog({ onClose }: { onClose: () => void }): ReactNode {
  const add = useSettingsChange(
    async (form: FormData) =>
      api(addPasskey, { body: { name: readText(form, "name"), passkey: await askForPasskey({ to: "add" }) } }),
    closing("Passkey added", onClose),
  );
  return (
    <FormDialog
      title="Add a passkey"
      description="Your device will ask for your fingerprint, face or PIN."
      submitLabel="Add passkey"
      change={add}
      onClose={onClose}
    >
      <PasskeyName />
    </FormDialog>
  );
}

export function RenameDialog({ passkey: { id, name }, onClose }: DialogProps): ReactNode {
  const rename = useSettingsChange(
    (form: FormData) => api(renamePasskey, { params: { id }, body: { name: readText(form, "name") } }),
    onClose,
  );
  return (
    <FormDialog title="Rename passkey" submitLabel="Save" change={rename} onClose={onClose}>
      <PasskeyName name={name} />
    </FormDialog>
  );
}

export function RemoveDialog({ passkey: { id, name }, owner, onClose }: DialogProps): ReactNode {
  const signsOut = useMe().id === owner.id ? "you out everywhere else" : `${owner.name} out everywhere`;
  const remove = useSettingsChange(
    (_: FormData) => api(removePasskey, { params: { id } }),
    closing(`Removed ${name}`, onClose),
  );
  return (
    <FormDialog
      title={`Remove ${name}?`}
      description={`It stops working at once. This also signs ${signsOut}.`}
      submitLabel="Remove"
      isDangerous
      change={remove}
      onClose={onClose}
    />
  );
}

export function ConfirmDialog({ passkey: { id, name, code }, owner, onClose }: DialogProps): ReactNode {
  const isMine = useMe().id === owner.id;
  const confirm = useSettingsChange(
    async (_: FormData) => {
      const passkey = await askForPasskey({ to: "confirm", passkeyId: id });
      return api(confirmPasskey, { params: { id }, body: { passkey } });
    },
    closing(`Confirmed ${name}`, onClose),
  );
  const own = useQuery(ownMethodsQuery).data?.passkeys;
  if (!own) return null;
  const dialog = {
    title: `Confirm ${name}`,
    description: "Whoever steals a password could add a passkey, so a new one approves nothing until it is confirmed.",
    onClose,
  };
  const shownCode = <strong className="font-mono">{code}</strong>;
  const check = !isMine && (
    <p>
      Ask {owner.name}, in person or by phone, whether they added it, and for its code. It must be {shownCode}
    </p>
  );
  if (own.some(({ confirmedAt }) => confirmedAt))
    return (
      <FormDialog {...dialog} submitLabel="Confirm with my passkey" change={confirm}>
        {check || <p>If you added it, use a confirmed passkey of yours. Or tell an admin its code: {shownCode}</p>}
      </FormDialog>
    );
  return (
    <Dialog {...dialog}>
      {check || <p>Tell an admin who has a confirmed passkey this code: {shownCode}</p>}
      <p>
        {isMine ? "If no admin has one yet," : "You have no confirmed passkey, so"} whoever runs Sayso enters this on
        the server:
      </p>
      <CodeBlock code={`sayso user confirm-passkey ${owner.email.replace(/'/g, "\\'")} ${code}`} label="command" />
      <DialogActions>
        <Button variant="primary" onClick={onClose}>
          Done
        </Button>
      </DialogActions>
    </Dialog>
  );
}
