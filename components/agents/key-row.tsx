import { KeyRound } from "lucide-react";
import { useState, type ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { Dialog, DialogActions } from "@/components/ui/dialog";
import { ErrorNotice } from "@/components/ui/notice";
import { RelativeTime } from "@/components/ui/relative-time";
import { toast } from "@/components/ui/toast";
import type { Key } from "@/lib/contract/access";
import { useRevokeKey } from "./queries";

export function KeyRow({ agentKey }: { agentKey: Key }): ReactNode {
  const { id, hint, owner, createdAt, lastUsedAt } = agentKey;
  const [isConfirming, setConfirming] = useState(false);
  const revoke = useRevokeKey();
  const close = (): void => setConfirming(false);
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
      <Dialog
        open={isConfirming}
        onClose={close}
        title={`Revoke ${hint}…?`}
        description={`Whatever ${owner.name} asks with this key will be refused. This cannot be undone.`}
      >
        <ErrorNotice error={revoke.error} />
        <DialogActions>
          <Button onClick={close}>Keep it</Button>
          <Button
            variant="danger"
            loading={revoke.isPending}
            onClick={() =>
              revoke.mutateAsync(id).then(
                () => toast("Key revoked"),
                () => undefined,
              )
            }
          >
            Revoke key
          </Button>
        </DialogActions>
      </Dialog>
    </li>
  );
}
