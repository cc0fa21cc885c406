import { AtSign, KeyRound, UserX } from "lucide-react";
import { useState, type ChangeEvent, type ReactNode } from "react";
import { api } from "@/components/api/client";
import { useMe } from "@/components/api/me";
import { StrandedNotice } from "@/components/policy/stranded";
import { useSettingsChange } from "@/components/settings/queries";
import { Button } from "@/components/ui/button";
import { Field } from "@/components/ui/field";
import { FormDialog } from "@/components/ui/form-dialog";
import { Input } from "@/components/ui/input";
import { ErrorNotice } from "@/components/ui/notice";
import { readText } from "@/components/ui/read-text";
import { toast } from "@/components/ui/toast";
import { createResetLink, updateMember } from "@/lib/contract/endpoints/team";
import type { Member, MemberUpdate, Selection } from "@/lib/contract/team";
import { AccessFields, readAccess } from "./access-fields";
import { NewLinkDialog } from "./links";
import { UnlinkButton } from "./sign-in-methods";

interface MemberDialogProps {
  member: Member;
  onClose: () => void;
}

function ActivationDialog({ member: { id, name, active }, onClose }: MemberDialogProps): ReactNode {
  const isMe = useMe().id === id;
  const verb = active ? "Deactivate" : "Reactivate";
  const change = useSettingsChange(
    (_: FormData) => api(updateMember, { params: { id }, body: { active: !active } }),
    () => {
      toast(`${verb}d ${name}`);
      onClose();
    },
  );
  const whose = isMe ? "Your" : "Their";
  const description = active
    ? `${whose} sign-ins end and ${whose.toLowerCase()} keys are revoked at once. Past answers stay in the record.`
    : "They can sign in again. Their old keys and passkeys do not come back.";
  return (
    <FormDialog
      title={`${verb} ${isMe ? "yourself" : name}?`}
      description={description}
      submitLabel={verb}
      isDangerous={active}
      change={change}
      onClose={onClose}
    >
      {active && <StrandedNotice change={{ user: { id, active: false } }} />}
    </FormDialog>
  );
}

function EmailDialog({ member: { id, name, email }, onClose }: MemberDialogProps): ReactNode {
  const change = useSettingsChange(
    (form: FormData) => api(updateMember, { params: { id }, body: { email: readText(form, "email") } }),
    (saved) => {
      toast(`${name} is now ${saved.email}`);
      onClose();
    },
  );
  return (
    <FormDialog
      title={`Change the email of ${name}`}
      description={`They sign in with the new address from now on. Rules, backups, notices and waiting cards that name them follow it, and ${email} keeps nothing. No mail is sent to check it.`}
      submitLabel="Change email"
      change={change}
      onClose={onClose}
    >
      <Field label="New email">
        <Input name="email" type="email" required autoComplete="off" defaultValue={email} />
      </Field>
    </FormDialog>
  );
}

/** Only what was edited, so that a dialog left open cannot undo what another admin did meanwhile. */
function changesIn(form: FormData, { name, role, projects }: Member): MemberUpdate {
  const [newName, access] = [readText(form, "name"), readAccess(form)];
  const listed = (some: Selection): string => (some === "all" ? "*" : some.toSorted().join());
  const isSameAccess = access.role === role && listed(access.projects) === listed(projects);
  return { ...(newName !== name && { name: newName }), ...(!isSameAccess && { ...access, was: { role, projects } }) };
}

/** Says what the access that is chosen would strand, before it is saved. */
function EditedAccess({ member: { id, role, projects } }: { member: Member }): ReactNode {
  const [access, setAccess] = useState<Pick<Member, "role" | "projects">>();
  function follow({ currentTarget: { form } }: ChangeEvent<HTMLFieldSetElement>): void {
    // A choice can add or remove fields, which are there to be read only once it has been drawn.
    if (form) setTimeout(() => setAccess(readAccess(new FormData(form))));
  }
  return (
    <fieldset className="min-w-0 space-y-4" onChange={follow}>
      <AccessFields role={role} projects={projects} />
      {access && access.projects.length > 0 && <StrandedNotice change={{ user: { id, ...access } }} />}
    </fieldset>
  );
}

export function MemberDialog({ member, onClose }: MemberDialogProps): ReactNode {
  const [isConfirming, setConfirming] = useState(!member.active);
  const [isChangingEmail, setChangingEmail] = useState(false);
  const save = useSettingsChange(
    (form: FormData) => api(updateMember, { params: { id: member.id }, body: changesIn(form, member) }),
    ({ name }) => {
      toast(`Saved ${name}`);
      onClose();
    },
  );
  const reset = useSettingsChange(() => api(createResetLink, { params: { id: member.id } }));
  if (reset.data) return <NewLinkDialog link={reset.data} onClose={onClose} />;
  if (isChangingEmail) return <EmailDialog member={member} onClose={onClose} />;
  if (isConfirming) return <ActivationDialog member={member} onClose={onClose} />;
  return (
    <FormDialog title={member.name} description={member.email} submitLabel="Save" change={save} onClose={onClose}>
      <Field label="Name">
        <Input name="name" required maxLength={100} autoComplete="off" defaultValue={member.name} />
      </Field>
      <EditedAccess member={member} />
      <div className="flex flex-wrap gap-2 border-y py-3">
        <Button size="sm" onClick={() => setChangingEmail(true)}>
          <AtSign /> Change email
        </Button>
        <Button size="sm" loading={reset.isPending} onClick={() => reset.mutate()}>
          <KeyRound /> Reset password
        </Button>
        <UnlinkButton member={member} />
        <Button size="sm" className="text-danger" onClick={() => setConfirming(true)}>
          <UserX /> Deactivate
        </Button>
      </div>
      <ErrorNotice error={reset.error} />
    </FormDialog>
  );
}
