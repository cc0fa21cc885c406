import { useMutation, useQuery, useQueryClient } from "@tanstack/react-query";
import { CircleCheck, HardDrive } from "lucide-react";
import { useState, type ReactNode } from "react";
import { api, checkedBody } from "@/components/api/client";
import { Button } from "@/components/ui/button";
import { Dialog, DialogActions, DialogFooter } from "@/components/ui/dialog";
import { Field } from "@/components/ui/field";
import { plural } from "@/components/ui/format";
import { Textarea } from "@/components/ui/input";
import { Link } from "@/components/ui/link";
import { ErrorNotice, Notice } from "@/components/ui/notice";
import { Loaded } from "@/components/ui/states";
import { eraseDecisions, previewErasure } from "@/lib/contract/endpoints/erasure";
import type { ErasurePreview, ErasureResult } from "@/lib/contract/erasure";
import { PreviewSummary } from "./preview-summary";

/** The filter is as the page's address has it. */
export type ErasureTarget = { ids: string[]; filter?: never } | { filter: Record<string, string>; ids?: never };

interface EraseDialogProps {
  target: ErasureTarget;
  onClose: () => void;
}

function Erased({ result: { erased, compacted } }: { result: ErasureResult }): ReactNode {
  return (
    <>
      <Notice role="status" tone="success" icon={CircleCheck}>
        Erased {plural(erased, "decision")}.
      </Notice>
      {!compacted && (
        <Notice tone="warning" icon={HardDrive}>
          Traces may remain in the database's files until you{" "}
          <Link href="/settings/storage" className="link">
            compact them
          </Link>
          .
        </Notice>
      )}
      <p className="text-muted">
        Backups, exports and notices already sent are out of Sayso's reach. If a secret leaked, replace it.
      </p>
    </>
  );
}

export function EraseDialog({ target, onClose }: EraseDialogProps): ReactNode {
  const client = useQueryClient();
  const [reason, setReason] = useState("");
  // Fetched once, so that what is erased is what was read.
  const preview = useQuery({
    queryKey: ["erasure", target],
    queryFn: ({ signal }) => api(previewErasure, { body: checkedBody(previewErasure, target), signal }),
    staleTime: "static",
    gcTime: 0,
  });
  const erase = useMutation({
    mutationFn: ({ ids }: ErasurePreview) =>
      api(eraseDecisions, { body: { ids, reason, q: target.filter?.q?.trim() || undefined } }),
    onSuccess: () => client.invalidateQueries(),
  });

  async function goOn(): Promise<void> {
    await preview.refetch();
    erase.reset();
  }

  const form = (shown: ErasurePreview): ReactNode => (
    <form
      method="post"
      className="space-y-4"
      onSubmit={(event) => {
        event.preventDefault();
        erase.mutate(shown);
      }}
    >
      <PreviewSummary preview={shown} />
      <DialogFooter>
        {shown.ids.length > 0 && (
          <Field label="Reason" hint="It stays in the record, so leave the secret out of it.">
            <Textarea
              required
              rows={1}
              maxLength={500}
              value={reason}
              onChange={({ target }) => setReason(target.value)}
            />
          </Field>
        )}
        <ErrorNotice error={erase.error} />
        <DialogActions>
          <Button onClick={onClose}>Cancel</Button>
          {shown.ids.length > 0 && (
            <Button type="submit" variant="danger" disabled={reason.trim() === ""} loading={erase.isPending}>
              Erase {plural(shown.chosen.count + shown.copies.count, "decision")}
            </Button>
          )}
        </DialogActions>
      </DialogFooter>
    </form>
  );

  return (
    <Dialog
      title={target.ids ? "Erase this decision" : "Erase what matches"}
      description={!erase.data && "All that was asked and written goes for good. Who decided, and when, stays."}
      className="md:max-w-lg"
      onClose={onClose}
    >
      {erase.data ? (
        <>
          <Erased result={erase.data} />
          <DialogActions>
            <Button onClick={onClose}>Done</Button>
            {preview.data?.hasMore && (
              <Button variant="primary" loading={preview.isFetching} onClick={goOn}>
                See the older matches
              </Button>
            )}
          </DialogActions>
        </>
      ) : (
        <Loaded query={preview}>{form}</Loaded>
      )}
    </Dialog>
  );
}
