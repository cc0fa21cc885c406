import { KeyRound } from "lucide-react";
import { useState, type ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { FormDialog } from "@/components/ui/form-dialog";
import { RelativeTime } from "@/components/ui/relative-time";
import type { Key } from "@/lib/contract/access";
import { useRevokeKey } from "./queries";

export function KeyRow({ apiKey }: { apiKey: Key }): ReactNode {
  const { id, hint, owner, createdAt, lastUsedAt } = apiKey;
  const [isConfirming, setConfirming] = useState(false);
  const revoke = useRevokeKey(id);
  return (
    <li className="flex items-center gap-2.5 py-1 pr-2 pl-4 text-sm">
      <KeyRound className="size-3.5 shrink-0 text-faint" />
      <div className="flex min-w-0 flex-1 flex-wrap items-baseline gap-x-3">
        <code className="text-xs">{hint}…</code>
        <span className="text-xs text-faint">
          Made <RelativeTime at={createdAt} /> ·{" "}
          {lastUsedAt ? (
            <>
              used <RelativeTime at={lastUsedAt} />
            </>
          ) : (
            "never used"
          )}
        </span>
      </div>
      <Button variant="ghost" size="sm" aria-label={`Revoke ${hint}`} onClick={() => setConfirming(true)}>
        Revoke
      </Button>
      {isConfirming && (
        <FormDialog
          title={`Revoke ${hint}…?`}
          description={`Whatever ${owner.name} sends with this key will be refused. This cannot be undone.`}
          submitLabel="Revoke key"
          isDangerous
          change={revoke}
          onClose={() => setConfirming(false)}
        />
      )}
    </li>
  );
}
