import { KeyRound } from "lucide-react";
import { useState, type ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { FormDialog } from "@/components/ui/form-dialog";
import { RelativeTime } from "@/components/ui/relative-time";
import type { Key } from "@/lib/contract/agents";
import { KeyExpiry } from "./key-expiry";
import { useRevokeKey } from "./queries";

interface KeyProps {
  apiKey: Key;
}

export function KeyUse({ apiKey: { lastUsedAt } }: KeyProps): ReactNode {
  if (!lastUsedAt) return "never used";
  return (
    <>
      used <RelativeTime at={lastUsedAt} />
    </>
  );
}

export function RevokeButton({ apiKey: { id, hint, host, owner, revokedAt } }: KeyProps): ReactNode {
  const [isConfirming, setConfirming] = useState(false);
  const revoke = useRevokeKey(id);
  const name = host && `${owner.name} on ${host}`;
  if (revokedAt !== null) return null;
  return (
    <>
      <Button variant="ghost" size="sm" aria-label={`Revoke ${name ?? hint}`} onClick={() => setConfirming(true)}>
        Revoke
      </Button>
      {isConfirming && (
        <FormDialog
          title={`Revoke ${name ?? `${hint}…`}?`}
          description={
            host
              ? "Every call that it makes there will be refused, until the machine is connected again."
              : `Whatever ${owner.name} sends with this key will be refused. This cannot be undone.`
          }
          submitLabel="Revoke key"
          isDangerous
          change={revoke}
          onClose={() => setConfirming(false)}
        />
      )}
    </>
  );
}

export function KeyRow({ apiKey }: KeyProps): ReactNode {
  const { hint, host, createdAt } = apiKey;
  return (
    <li className="flex min-h-9 items-center gap-2.5 py-1 pr-2 pl-4 text-sm">
      <KeyRound className="size-3.5 shrink-0 text-faint" />
      <div className="flex min-w-0 flex-1 flex-wrap items-baseline gap-x-3">
        <code className="text-xs">{hint}…</code>
        {host && <bdi className="text-xs font-medium wrap-anywhere">{host}</bdi>}
        <span className="text-xs text-faint">
          Made <RelativeTime at={createdAt} /> · <KeyUse apiKey={apiKey} />
        </span>
        <KeyExpiry apiKey={apiKey} />
      </div>
      <RevokeButton apiKey={apiKey} />
    </li>
  );
}
