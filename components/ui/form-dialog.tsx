import type { ReactNode } from "react";
import type { ApiError } from "@/components/api/client";
import { Button } from "./button";
import { CodeBlock } from "./code-block";
import { Dialog, DialogActions, DialogFooter } from "./dialog";
import { ErrorNotice } from "./notice";

interface DialogProps {
  title: string;
  description?: ReactNode;
  onClose: () => void;
}

interface FormDialogProps extends DialogProps {
  submitLabel: string;
  isDangerous?: boolean;
  /** A mutation that takes the form's fields. */
  change: { mutate: (form: FormData) => void; isPending: boolean; error: ApiError | null };
  children?: ReactNode;
}

/** A form, or without children a confirmation. It stays open, and says why, if the change is refused. */
export function FormDialog({ submitLabel, isDangerous, change, children, ...dialog }: FormDialogProps): ReactNode {
  const { error } = change;
  const cause = error?.problem.errors?.map(({ message }) => message).join(" ");
  return (
    <Dialog {...dialog}>
      <form
        method="post"
        className="space-y-4"
        onSubmit={(event) => {
          event.preventDefault();
          change.mutate(new FormData(event.currentTarget));
        }}
      >
        {children}
        <DialogFooter>
          <ErrorNotice error={cause ? new Error(cause) : error} />
          <DialogActions>
            <Button onClick={dialog.onClose}>Cancel</Button>
            <Button type="submit" variant={isDangerous ? "danger" : "primary"} loading={change.isPending}>
              {submitLabel}
            </Button>
          </DialogActions>
        </DialogFooter>
      </form>
    </Dialog>
  );
}

export function ShownOnceDialog({
  secret,
  label,
  ...dialog
}: DialogProps & { secret: string; label: string }): ReactNode {
  return (
    <Dialog {...dialog} isShownOnce>
      <CodeBlock code={secret} label={label} />
      <p className="text-xs text-faint">Copy it now. It will not be shown again.</p>
      <DialogActions>
        <Button variant="primary" onClick={dialog.onClose}>
          Done
        </Button>
      </DialogActions>
    </Dialog>
  );
}
