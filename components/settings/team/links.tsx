import { KeyRound, MailPlus } from "lucide-react";
import type { ReactNode } from "react";
import { api } from "@/components/api/client";
import { describeProjects } from "@/components/settings/choices";
import { useSettingsChange } from "@/components/settings/queries";
import { ROLE_WORDS } from "@/components/settings/roles";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { Field } from "@/components/ui/field";
import { FormDialog, ShownOnceDialog } from "@/components/ui/form-dialog";
import { Input } from "@/components/ui/input";
import { readText } from "@/components/ui/read-text";
import { RelativeTime } from "@/components/ui/relative-time";
import { Row } from "@/components/ui/rows";
import { toast, toastError } from "@/components/ui/toast";
import { useClock } from "@/components/ui/use-clock";
import { inviteMember, revokeLink } from "@/lib/contract/endpoints/team";
import type { CreatedLink, Link } from "@/lib/contract/team";
import { AccessFields, readAccess } from "./access-fields";

export function NewLinkDialog({ link, onClose }: { link: CreatedLink; onClose: () => void }): ReactNode {
  const isInvitation = link.purpose === "invitation";
  const effect = isInvitation ? "can join under that address, for 7 days" : "can set their password, for 24 hours";
  return (
    <ShownOnceDialog
      title={isInvitation ? "Invitation link" : "Password reset link"}
      description={`Send it privately to ${link.email}. It works once, and whoever has it ${effect}.`}
      secret={link.url}
      label="link"
      onClose={onClose}
    />
  );
}

export function InviteDialog({ onClose }: { onClose: () => void }): ReactNode {
  const invite = useSettingsChange((form: FormData) =>
    api(inviteMember, { body: { email: readText(form, "email"), ...readAccess(form) } }),
  );
  if (invite.data) return <NewLinkDialog link={invite.data} onClose={onClose} />;
  return (
    <FormDialog
      title="Invite someone"
      description="You get a link to send them. They choose their own password."
      submitLabel="Create link"
      change={invite}
      onClose={onClose}
    >
      <Field label="Email">
        <Input name="email" type="email" required autoComplete="off" placeholder="name@example.com" />
      </Field>
      <AccessFields role="approver" projects="all" />
    </FormDialog>
  );
}

export function LinkRow({ link }: { link: Link }): ReactNode {
  const { id, email, role, projects, expiresAt } = link;
  const isExpired = useClock((now) => now >= Date.parse(expiresAt));
  const withdraw = useSettingsChange(
    () => api(revokeLink, { params: { id } }),
    () => toast("Link withdrawn"),
  );
  return (
    <Row
      icon={role ? <MailPlus /> : <KeyRound />}
      title={email}
      badges={isExpired && <Badge tone="warning">Expired</Badge>}
      detail={
        <>
          {role ? `${ROLE_WORDS[role].label} · ${describeProjects(projects)}` : "Password reset"} ·{" "}
          {isExpired ? "expired" : "expires"} <RelativeTime at={expiresAt} />
        </>
      }
    >
      <Button
        size="sm"
        variant="ghost"
        aria-label={`Withdraw the link for ${email}`}
        loading={withdraw.isPending}
        onClick={() => withdraw.mutate(undefined, { onError: toastError })}
      >
        Withdraw
      </Button>
    </Row>
  );
}
