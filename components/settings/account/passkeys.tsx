import { Fingerprint } from "lucide-react";
import { useState, type ReactNode } from "react";
import { api } from "@/components/api/client";
import { useMe } from "@/components/api/me";
import { askForPasskey } from "@/components/api/passkeys";
import { useChange } from "@/components/settings/queries";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { CodeBlock } from "@/components/ui/code-block";
import { Field } from "@/components/ui/field";
import { FormDialog } from "@/components/ui/form-dialog";
import { Input } from "@/components/ui/input";
import { Section } from "@/components/ui/page";
import { readText } from "@/components/ui/read-text";
import { RelativeTime } from "@/components/ui/relative-time";
import { Row, Rows } from "@/components/ui/rows";
import { toast } from "@/components/ui/toast";
import { addPasskey, confirmPasskey, removePasskey, renamePasskey } from "@/lib/contract/endpoints/passkeys";
import type { Passkey } from "@/lib/contract/passkeys";

interface PasskeyProps {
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

function AddDialog({ onClose }: { onClose: () => void }): ReactNode {
  const add = useChange(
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

function RenameDialog({ passkey: { id, name }, onClose }: DialogProps): ReactNode {
  const rename = useChange(
    (form: FormData) => api(renamePasskey, { params: { id }, body: { name: readText(form, "name") } }),
    onClose,
  );
  return (
    <FormDialog title="Rename passkey" submitLabel="Save" change={rename} onClose={onClose}>
      <PasskeyName name={name} />
    </FormDialog>
  );
}

function RemoveDialog({ passkey: { id, name }, owner, onClose }: DialogProps): ReactNode {
  const signsOut = useMe().id === owner.id ? "you out everywhere else" : `${owner.name} out everywhere`;
  const remove = useChange(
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

function ConfirmDialog({ passkey: { id, name, code }, owner, onClose }: DialogProps): ReactNode {
  const isMine = useMe().id === owner.id;
  const confirm = useChange(
    async (_: FormData) => {
      const passkey = await askForPasskey({ to: "confirm", passkeyId: id });
      return api(confirmPasskey, { params: { id }, body: { passkey } });
    },
    closing(`Confirmed ${name}`, onClose),
  );
  return (
    <FormDialog
      title={`Confirm ${name}`}
      description="Whoever steals a password could add a passkey, so a new one approves nothing until it is confirmed."
      submitLabel="Confirm with my passkey"
      change={confirm}
      onClose={onClose}
    >
      <p>
        {isMine
          ? "If you added it, use a passkey of yours that is already confirmed. If you have none, tell an admin its code: "
          : `Ask ${owner.name}, in person or by phone, whether they added it, and for its code. It must be `}
        <strong className="font-mono">{code}</strong>
      </p>
      <p className="text-xs text-muted">An admin with no confirmed passkey runs this on the server:</p>
      <CodeBlock code={`sayso user confirm-passkey ${owner.email.replace(/'/g, "\\'")} ${code}`} label="command" />
    </FormDialog>
  );
}

const DIALOGS = { Confirm: ConfirmDialog, Rename: RenameDialog, Remove: RemoveDialog };

/** On an admin's list it is titled by its owner, who is left to name it. */
export function PasskeyRow({ passkey, owner, showsOwner }: PasskeyProps & { showsOwner?: boolean }): ReactNode {
  const { name, createdAt, confirmedAt, lastUsedAt } = passkey;
  const [opened, open] = useState<keyof typeof DIALOGS>();
  const Opened = opened && DIALOGS[opened];
  const title = showsOwner ? `${owner.name}: ${name}` : name;
  const action = (verb: keyof typeof DIALOGS): ReactNode => (
    <Button size="sm" aria-label={`${verb} ${title}`} onClick={() => open(verb)}>
      {verb}
    </Button>
  );
  return (
    <Row
      icon={<Fingerprint />}
      title={title}
      badges={!confirmedAt && <Badge tone="warning">Signs in only</Badge>}
      detail={
        <>
          Added <RelativeTime at={createdAt} /> · {lastUsedAt ? "used " : "never used"}
          {lastUsedAt && <RelativeTime at={lastUsedAt} />}
        </>
      }
    >
      {!confirmedAt && action("Confirm")}
      {!showsOwner && action("Rename")}
      {action("Remove")}
      {Opened && <Opened passkey={passkey} owner={owner} onClose={() => open(undefined)} />}
    </Row>
  );
}

export function NewPasskeyButton(): ReactNode {
  const [isAdding, setAdding] = useState(false);
  return (
    <>
      <Button size="sm" onClick={() => setAdding(true)}>
        New passkey
      </Button>
      {isAdding && <AddDialog onClose={() => setAdding(false)} />}
    </>
  );
}

/** Drawn only once there is one. */
export function OwnPasskeys({ passkeys }: { passkeys: Passkey[] }): ReactNode {
  const me = useMe();
  if (passkeys.length === 0) return null;
  return (
    <Section
      title="Passkeys"
      description="Sign in with your fingerprint, face or PIN. A rule can also demand one for a yes."
    >
      <Rows>
        {passkeys.map((passkey) => (
          <PasskeyRow key={passkey.id} passkey={passkey} owner={me} />
        ))}
      </Rows>
    </Section>
  );
}
