import { Fingerprint } from "lucide-react";
import { useSearchParams } from "next/navigation";
import { useState, type ReactNode } from "react";
import { useMe } from "@/components/api/me";
import { useIsAlone } from "@/components/settings/use-is-alone";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { Section } from "@/components/ui/page";
import { RelativeTime } from "@/components/ui/relative-time";
import { Row, Rows } from "@/components/ui/rows";
import type { Passkey } from "@/lib/contract/passkeys";
import { AddDialog, ConfirmDialog, type PasskeyProps, RemoveDialog, RenameDialog } from "./passkey-dialogs";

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

/** Someone who is alone is offered a first passkey only when a card that needs one sends them here. */
export function NewPasskeyButton({ hasOne }: { hasOne: boolean }): ReactNode {
  const [isAdding, setAdding] = useState(false);
  const isAlone = useIsAlone() ?? true;
  const isSought = useSearchParams().has("passkeys");
  if (isAlone && !hasOne && !isSought) return null;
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
