import { useMutation, useQueryClient } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { api } from "@/components/api/client";
import { storeDecision } from "@/components/api/pending";
import { ActionView } from "@/components/decision/action-view";
import { AgentText } from "@/components/decision/agent-text";
import { Markdown } from "@/components/decision/markdown";
import { Reasons } from "@/components/decision/reasons";
import { SettledValues } from "@/components/decision/settled-values";
import { Button } from "@/components/ui/button";
import { Modal } from "@/components/ui/dialog";
import { plural } from "@/components/ui/format";
import { ErrorNotice } from "@/components/ui/notice";
import { toast } from "@/components/ui/toast";
import { bulkResultSchema } from "@/lib/contract/commands";
import type { Decision } from "@/lib/contract/decision";
import { GuardedPane } from "./guarded-pane";
import { useArming } from "./use-arming";

/** A card in brief. A long action scrolls and the details fold, so that neither pushes the other cards out of view. */
function Summary({ decision }: { decision: Decision }): ReactNode {
  const { title, agent, project, action, details, values, stage, verdict, edited } = decision;
  const question = stage?.questions[0]?.title ?? title;
  return (
    <article className="space-y-2 py-4 last:pb-0">
      <header className="wrap-anywhere">
        <h3 className="text-base font-semibold">
          <AgentText>{title}</AgentText>
        </h3>
        <p className="text-xs text-faint">
          {agent} in {project}
          {question !== title && <AgentText>{` asks: ${question}`}</AgentText>}
        </p>
      </header>
      <Reasons decision={decision} />
      {action && (
        <div tabIndex={0} className="max-h-56 overflow-y-auto rounded-lg">
          <ActionView action={action} verdict={verdict} edited={edited} />
        </div>
      )}
      <SettledValues values={values} />
      {details && (
        <details className="space-y-2">
          <summary className="text-muted">Details</summary>
          <Markdown text={details} />
        </details>
      )}
    </article>
  );
}

interface BulkDialogProps {
  decisions: Decision[];
  onClose: () => void;
  onAnswered: (ids: string[]) => void;
}

/** Shows what each selected card would do, then answers them all alike. */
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
    <Modal onClose={onClose} title={title} className="bg-surface open:flex open:flex-col md:max-w-3xl">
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
        <h2 className="text-lg font-semibold tracking-tight">{title}</h2>
        <div className="divide-y">
          {decisions.map((decision) => (
            <Summary key={decision.id} decision={decision} />
          ))}
        </div>
      </GuardedPane>
    </Modal>
  );
}
