import { Plus } from "lucide-react";
import { useState, type ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { FormDialog } from "@/components/ui/form-dialog";
import type { CreatedKey, KeyRequest } from "@/lib/contract/access";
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
      <Button size="sm" onClick={() => setOpen(true)}>
        <Plus /> New key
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
