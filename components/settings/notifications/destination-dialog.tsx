import { KeyRound, Trash2 } from "lucide-react";
import { useState, type ReactNode } from "react";
import { api } from "@/components/api/client";
import { useSettingsChange } from "@/components/settings/queries";
import { Button } from "@/components/ui/button";
import { Field } from "@/components/ui/field";
import { FormDialog, ShownOnceDialog } from "@/components/ui/form-dialog";
import { Input } from "@/components/ui/input";
import { readText } from "@/components/ui/read-text";
import { toast } from "@/components/ui/toast";
import {
  createDestination,
  removeDestination,
  replaceWebhookSecret,
  updateDestination,
} from "@/lib/contract/endpoints/notifications";
import { defaultScopeOf, type Channel, type Destination, type NewDestination } from "@/lib/contract/notifications";
import { ConnectionFields, OneMailSetting, readConnection } from "./connection-fields";
import { readScope, ScopeFields } from "./scope-fields";
import { CHANNEL_WORDS } from "./words";

interface SavedProps {
  destination: Destination;
  onClose: () => void;
}

function SecretDialog({ secret, onClose }: { secret: string; onClose: () => void }): ReactNode {
  const description = "Your receiver checks each request's signature with it.";
  return (
    <ShownOnceDialog
      title="Signing secret"
      description={description}
      secret={secret}
      label="secret"
      onClose={onClose}
    />
  );
}

function NewSecretDialog({ destination, onClose }: SavedProps): ReactNode {
  const change = useSettingsChange((_: FormData) => api(replaceWebhookSecret, { params: { id: destination.id } }));
  if (change.data?.secret) return <SecretDialog secret={change.data.secret} onClose={onClose} />;
  return (
    <FormDialog
      title="Replace the signing secret?"
      description="The old one stops at once. Requests that your receiver refuses until it has the new one are retried."
      submitLabel="Replace secret"
      isDangerous
      change={change}
      onClose={onClose}
    />
  );
}

const SLACK_REMOVAL = " Its messages stay in Slack, where erasing a decision will no longer reach them.";

function RemoveDialog({ destination: { id, name, channel }, onClose }: SavedProps): ReactNode {
  const change = useSettingsChange((_: FormData) => api(removeDestination, { params: { id } }), onClose);
  return (
    <FormDialog
      title={`Remove ${name}?`}
      description={`Its log, and anything not yet delivered to it, goes too.${channel === "slackApp" ? SLACK_REMOVAL : ""}`}
      submitLabel="Remove"
      isDangerous
      change={change}
      onClose={onClose}
    />
  );
}

/** Adds a destination for a channel, or edits a saved one. */
export function DestinationDialog({
  subject,
  onClose,
}: {
  subject: Channel | Destination;
  onClose: () => void;
}): ReactNode {
  const [channel, saved] = typeof subject === "string" ? [subject] : [subject.channel, subject];
  const [step, setStep] = useState<"remove" | "secret">();
  const [entering, setEntering] = useState<"all" | "one" | undefined>(saved ? undefined : "all");
  const save = useSettingsChange(
    (form: FormData) => {
      const connection = channel !== "push" && readConnection(form, channel);
      const body = { name: readText(form, "name"), ...connection, ...readScope(form, channel) };
      return saved
        ? api(updateDestination, { params: { id: saved.id }, body })
        : api(createDestination, { body: body as NewDestination });
    },
    ({ name, secret }) => {
      toast(`Saved ${name}`);
      if (!secret) onClose();
    },
  );
  if (save.data?.secret) return <SecretDialog secret={save.data.secret} onClose={onClose} />;
  if (saved && step === "remove") return <RemoveDialog destination={saved} onClose={onClose} />;
  if (saved && step === "secret") return <NewSecretDialog destination={saved} onClose={onClose} />;
  const { label } = CHANNEL_WORDS[channel];
  return (
    <FormDialog
      title={saved?.name ?? `New destination: ${label}`}
      submitLabel={saved ? "Save" : "Add"}
      change={save}
      onClose={onClose}
    >
      <Field label="Name">
        <Input name="name" required maxLength={100} autoComplete="off" defaultValue={saved?.name ?? label} />
      </Field>
      {entering === "all" && channel !== "push" && <ConnectionFields channel={channel} />}
      {entering === "one" && <OneMailSetting />}
      {!entering && channel !== "push" && (
        <div className="flex flex-wrap items-center gap-2 rounded-md bg-hover py-2 pr-2 pl-3">
          <p className="min-w-0 flex-1 basis-44 text-xs wrap-anywhere text-muted">
            Sends to <span className="font-medium text-ink">{saved?.host}</span>. The rest is stored encrypted.
          </p>
          {channel === "email" && (
            <Button size="sm" onClick={() => setEntering("one")}>
              Change one setting
            </Button>
          )}
          <Button size="sm" onClick={() => setEntering("all")}>
            Enter again
          </Button>
        </div>
      )}
      <ScopeFields channel={channel} scope={saved ?? defaultScopeOf(channel)} />
      {saved && channel !== "push" && (
        <div className="flex flex-wrap gap-2 border-y py-3">
          {channel === "webhook" && (
            <Button size="sm" onClick={() => setStep("secret")}>
              <KeyRound /> Replace secret
            </Button>
          )}
          <Button size="sm" className="text-danger" onClick={() => setStep("remove")}>
            <Trash2 /> Remove
          </Button>
        </div>
      )}
    </FormDialog>
  );
}
