import { queryOptions, useQuery } from "@tanstack/react-query";
import { Unlink } from "lucide-react";
import type { ReactNode } from "react";
import { api } from "@/components/api/client";
import { PasskeyRow } from "@/components/settings/account/passkeys";
import { SETTINGS, useSettingsChange } from "@/components/settings/queries";
import { Button } from "@/components/ui/button";
import { Section } from "@/components/ui/page";
import { Rows } from "@/components/ui/rows";
import { toast, toastError } from "@/components/ui/toast";
import { listSignInMethods, unlinkSignOn } from "@/lib/contract/endpoints/sign-on";
import type { Member } from "@/lib/contract/team";

const methodsQuery = queryOptions({
  queryKey: [SETTINGS, "methods"],
  queryFn: async ({ signal }) => new Map((await api(listSignInMethods, { signal })).items.map((of) => [of.userId, of])),
});

/** Drawn only once someone has a passkey. Those that wait to be confirmed come first. */
export function TeamPasskeys({ members }: { members: Member[] }): ReactNode {
  const methods = useQuery(methodsQuery).data;
  const rows = members
    .flatMap((owner) => methods?.get(owner.id)?.passkeys.map((passkey) => ({ owner, passkey })) ?? [])
    .sort((a, b) => Number(a.passkey.confirmedAt !== null) - Number(b.passkey.confirmedAt !== null));
  if (rows.length === 0) return null;
  return (
    <Section title="Passkeys" description="Confirm a new one, so that it can approve. Remove one that is lost.">
      <Rows>
        {rows.map((row) => (
          <PasskeyRow key={row.passkey.id} {...row} showsOwner />
        ))}
      </Rows>
    </Section>
  );
}

export function UnlinkButton({ member: { id, name } }: { member: Member }): ReactNode {
  const isLinked = Boolean(useQuery(methodsQuery).data?.get(id)?.signOn);
  const unlink = useSettingsChange(
    () => api(unlinkSignOn, { params: { id } }),
    () => toast(`Unlinked ${name}. Their next sign-on goes by their email.`),
  );
  return (
    isLinked && (
      <Button size="sm" loading={unlink.isPending} onClick={() => unlink.mutate(undefined, { onError: toastError })}>
        <Unlink /> Unlink sign-on
      </Button>
    )
  );
}
