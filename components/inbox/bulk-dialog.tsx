import { useMutation, useQueryClient } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { api } from "@/components/api/client";
import { storeDecision } from "@/components/api/pending";
import { DecisionCard } from "@/components/decision/decision-card";
import { Button } from "@/components/ui/button";
import { Modal } from "@/components/ui/dialog";
import { plural } from "@/components/ui/format";
import { ErrorNotice } from "@/components/ui/notice";
import { toast } from "@/components/ui/toast";
import { bulkResultSchema } from "@/lib/contract/commands";
import type { Decision } from "@/lib/contract/decision";
import { GuardedPane } from "./guarded-pane";
import { useArming } from "./use-arming";

interface BulkDialogProps {
  decisions: Decision[];
  onClose: () => void;
  onAnswered: (ids: string[]) => void;
}

/** Shows each selected card in full, then answers them all alike. */
export function BulkDialog({ decisions, onClose, onAnswered }: BulkDialogProps): ReactNode {
  const client = useQueryClient();
  const isArmed = useArming();
  const { mutate, isPending, error } = useMutation({
    mutationFn: (reply: "1" | "2") =>
      api.post("/answers", bulkResultSchema, { items: decisions.map(({ id, version }) => ({ id, version, reply })) }),
    onSuccess({ items }) {
      const answered = items.flatMap(({ decision }) => decision ?? []);
      const problems = items.flatMap(({ problem }) => problem ?? []);
      for (const decision of answered) storeDecision(client, decision);
      const tally = Object.entries({ approved: "Approved", denied: "Denied", pending: "Signed" }).flatMap(
        ([status, word]) => {
          const count = answered.filter((decision) => decision.status === status).length;
          return count > 0 ? `${word} ${plural(count, "decision")}` : [];
        },
      );
      if (tally.length > 0) toast(tally.join(". "));
      if (problems[0]) toast(`${plural(problems.length, "answer")} not recorded. ${problems[0].detail}`, "danger");
      onAnswered(answered.map(({ id }) => id));
    },
  });
  const title = `Answer ${plural(decisions.length, "decision")} together`;
  return (
    <Modal open onClose={onClose} title={title} className="bg-surface open:flex open:flex-col md:max-w-3xl">
      <GuardedPane
        isReady={isArmed && !isPending}
        footer={
          <>
            <ErrorNotice error={error} />
            <div className="flex items-center gap-2">
              <Button variant="ghost" size="lg" className="md:mr-auto" onClick={onClose}>
                Cancel
              </Button>
              <Button variant="primary" size="lg" className="max-md:flex-1" onClick={() => mutate("1")}>
                Yes to all {decisions.length}
              </Button>
              <Button size="lg" className="max-md:flex-1" onClick={() => mutate("2")}>
                No to all {decisions.length}
              </Button>
            </div>
          </>
        }
      >
        <h2 className="mb-4 text-lg font-semibold tracking-tight">{title}</h2>
        <div className="space-y-3">
          {decisions.map((decision) => (
            <DecisionCard key={decision.id} decision={decision} className="rounded-xl border p-4 [&_h2]:text-base" />
          ))}
        </div>
      </GuardedPane>
    </Modal>
  );
}
