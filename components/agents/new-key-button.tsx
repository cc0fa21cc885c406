import { Plus } from "lucide-react";
import { useState, type ReactNode } from "react";
import { useIsAlone } from "@/components/settings/use-is-alone";
import { Button } from "@/components/ui/button";
import { FormDialog } from "@/components/ui/form-dialog";
import { toastError } from "@/components/ui/toast";
import type { CreatedKey, KeyRequest } from "@/lib/contract/agents";
import { LifetimeField, lifetimeIn } from "./key-expiry";
import { useCreateKey } from "./queries";

interface NewKeyButtonProps {
  /** Whose it is. Empty for a personal key. */
  holder: KeyRequest;
  onCreated: (key: CreatedKey) => void;
}

export function NewKeyButton({ holder, onCreated }: NewKeyButtonProps): ReactNode {
  const [isOpen, setOpen] = useState(false);
  const create = useCreateKey();
  const isAlone = useIsAlone();
  const isMaking = !isOpen && create.isPending;
  function press(): void {
    if (isAlone) create.mutate(holder, { onSuccess: onCreated, onError: toastError });
    else setOpen(true);
  }
  function close(): void {
    setOpen(false);
    create.reset();
  }
  function submit(form: FormData): void {
    const onSuccess = (key: CreatedKey): void => {
      close();
      onCreated(key);
    };
    create.mutate({ ...holder, expiresInSeconds: lifetimeIn(form) }, { onSuccess });
  }
  return (
    <>
      <Button size="sm" disabled={isAlone === undefined} loading={isMaking} onClick={press}>
        {!isMaking && <Plus />} New key
      </Button>
      {isOpen && (
        <FormDialog
          title={holder.agent ? `New key for ${holder.agent}` : "New personal key"}
          submitLabel="Create key"
          change={{ ...create, mutate: submit }}
          onClose={close}
        >
          <LifetimeField />
        </FormDialog>
      )}
    </>
  );
}
