"use client";

import { useMutation, useQuery } from "@tanstack/react-query";
import { CircleUser } from "lucide-react";
import { useState, type ReactNode } from "react";
import { CurrentPasswordField, NewPasswordField } from "@/components/access/fields";
import { useListedKeys } from "@/components/agents/key-expiry";
import { KeyRow } from "@/components/agents/key-row";
import { NewKeyButton } from "@/components/agents/new-key-button";
import { keysQuery } from "@/components/agents/queries";
import { api } from "@/components/api/client";
import { useMe } from "@/components/api/me";
import { ownMethodsQuery } from "@/components/api/passkeys";
import { Devices } from "@/components/devices/devices";
import { Machines } from "@/components/machines/machines";
import { describeProjects } from "@/components/settings/choices";
import { ROLE_WORDS } from "@/components/settings/roles";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { FormDialog, ShownOnceDialog } from "@/components/ui/form-dialog";
import { PageBody, PageHeader, Section } from "@/components/ui/page";
import { readText } from "@/components/ui/read-text";
import { NoRows, Row, Rows } from "@/components/ui/rows";
import { Loaded } from "@/components/ui/states";
import { toast } from "@/components/ui/toast";
import type { CreatedKey } from "@/lib/contract/agents";
import { changePassword } from "@/lib/contract/endpoints/team";
import { OwnChannels } from "./channels";
import { NewPasskeyButton, OwnPasskeys } from "./passkeys";

function PasswordDialog({ onClose }: { onClose: () => void }): ReactNode {
  const { email } = useMe();
  const change = useMutation({
    mutationFn: (form: FormData) =>
      api(changePassword, {
        body: { currentPassword: readText(form, "currentPassword"), password: readText(form, "password") },
      }),
    onSuccess() {
      toast("Password changed");
      onClose();
    },
  });
  return (
    <FormDialog
      title="Change password"
      description="This signs you out everywhere else."
      submitLabel="Change password"
      change={change}
      onClose={onClose}
    >
      <CurrentPasswordField label="Current password" name="currentPassword" />
      <NewPasswordField />
      {/* Tells a password manager whose password this is. */}
      <input hidden readOnly autoComplete="username" value={email} />
    </FormDialog>
  );
}

function PersonalKeys(): ReactNode {
  const me = useMe();
  const keys = useQuery(keysQuery);
  const items = useListedKeys(keys.data?.filter(({ owner }) => owner.id === me.id) ?? []);
  const [created, setCreated] = useState<CreatedKey>();
  return (
    <Section
      title="Personal keys"
      description="For your own scripts. A personal key can do all that you can, so never give one to an agent."
      actions={<NewKeyButton holder={{}} onCreated={setCreated} />}
    >
      <Loaded query={keys}>
        {() =>
          items.length > 0 ? (
            <Rows>
              {items.map((key) => (
                <KeyRow key={key.id} apiKey={key} />
              ))}
            </Rows>
          ) : (
            <NoRows>You have no personal keys.</NoRows>
          )
        }
      </Loaded>
      {created && (
        <ShownOnceDialog
          title="Your new key"
          description="Send it in the Authorization header, after the word Bearer."
          secret={created.key}
          label="key"
          onClose={() => setCreated(undefined)}
        />
      )}
    </Section>
  );
}

export function AccountPage(): ReactNode {
  const { name, email, role, projects } = useMe();
  const [isChanging, setChanging] = useState(false);
  const methods = useQuery(ownMethodsQuery);
  return (
    <>
      <PageHeader title="Account" />
      <PageBody>
        <Section
          title="Profile"
          description="Your name is recorded beside your answers, so only an admin can change it."
        >
          <Rows>
            <Row
              icon={<CircleUser />}
              title={name}
              badges={<Badge>{ROLE_WORDS[role].label}</Badge>}
              detail={`${email} · ${describeProjects(projects ?? "all")}`}
            >
              {methods.data?.signOn && <Badge>Single sign-on</Badge>}
              {methods.data?.hasPassword && (
                <Button size="sm" onClick={() => setChanging(true)}>
                  Change password
                </Button>
              )}
              <NewPasskeyButton hasOne={Boolean(methods.data?.passkeys.length)} />
            </Row>
          </Rows>
        </Section>
        <Loaded query={methods}>{({ passkeys }) => <OwnPasskeys passkeys={passkeys} />}</Loaded>
        <OwnChannels />
        <Devices />
        <Machines />
        <PersonalKeys />
      </PageBody>
      {isChanging && <PasswordDialog onClose={() => setChanging(false)} />}
    </>
  );
}
