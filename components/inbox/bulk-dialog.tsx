import { useMutation, useQueryClient } from "@tanstack/react-query";
import { useEffect, useRef, type ReactNode } from "react";
import { api, type ApiError } from "@/components/api/client";
import { noticeRefusedAnswer } from "@/components/api/ended-sign-in";
import { pendingQuery, storeDecision } from "@/components/api/pending";
import { Button } from "@/components/ui/button";
import { Modal } from "@/components/ui/dialog";
import { plural } from "@/components/ui/format";
import { Notice } from "@/components/ui/notice";
import { Loaded } from "@/components/ui/states";
import { toast } from "@/components/ui/toast";
import { answerSeveral } from "@/lib/contract/endpoints/answers";
import type { DecisionSummary } from "@/lib/contract/summary";
import { BriefCard, LeftOut } from "./brief-card";
import { isInDoubt, REPLY_LIMIT_MS } from "./deliveries";
import { drafts } from "./drafts";
import { GuardedPane } from "./guarded-pane";
import { useArming } from "./use-arming";
import { useReviewedCards } from "./use-reviewed-cards";
import { useUnseenScripts } from "./use-unseen-scripts";

function describeFailure(error: ApiError): string {
  return isInDoubt(error)
    ? `Your answers are not confirmed. ${error.message} A card that stays in the list has not been answered yet.`
    : `Your answers were not recorded. ${error.message}`;
}

interface BulkDialogProps {
  /** As they were when the review began. */
  decisions: DecisionSummary[];
  /** All that waits now. */
  waiting: DecisionSummary[];
  onClose: () => void;
  onAnswered: (ids: string[]) => void;
}

/** Shows what each selected card would do, then answers them all alike. */
export function BulkDialog({ decisions: reviewed, waiting, onClose, onAnswered }: BulkDialogProps): ReactNode {
  const client = useQueryClient();
  const cards = useReviewedCards(reviewed, waiting);
  const decisions = cards.data ?? [];
  const count = cards.data?.length ?? reviewed.length;
  const isArmed = useArming(decisions.map(({ id, version }) => `${id} ${version}`).join());
  const { unseen, watchEndOf } = useUnseenScripts(decisions);
  const isOpen = useRef(true);
  useEffect(() => {
    isOpen.current = true;
    return () => void (isOpen.current = false);
  }, []);
  const { mutate, isPending, variables, error } = useMutation({
    mutationFn: (reply: "1" | "2") =>
      api(answerSeveral, {
        body: {
          items: decisions.map(({ id, version }) => ({ id, version, reply, note: drafts.get(id).note || undefined })),
        },
        signal: AbortSignal.timeout(REPLY_LIMIT_MS),
      }),
    onError(failure) {
      noticeRefusedAnswer(failure);
      void client.invalidateQueries(pendingQuery);
      if (!isOpen.current) toast(describeFailure(failure), "danger");
    },
    onSuccess({ items }) {
      const answered = items.flatMap(({ decision }) => decision ?? []);
      const problems = items.flatMap(({ problem }) => problem ?? []);
      for (const decision of answered) {
        drafts.change(decision.id, { note: "" });
        storeDecision(client, decision);
      }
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
  const title = `Answer ${plural(count, "decision")} together`;
  return (
    <Modal onClose={onClose} title={title} className="bg-surface open:flex open:flex-col md:max-w-3xl">
      <GuardedPane
        isReady={isArmed && !isPending}
        footer={
          <>
            {error && (
              <Notice role="alert" tone="danger">
                {describeFailure(error)}
              </Notice>
            )}
            {unseen[0] && (
              <p className="text-muted">
                Scroll through {plural(unseen.length, "script")} before you say yes.{" "}
                <button
                  type="button"
                  className="link"
                  onClick={() => document.getElementById(`review-${unseen[0]?.id}`)?.scrollIntoView()}
                >
                  Go to the next
                </button>
              </p>
            )}
            <div className="flex items-center gap-2">
              <Button variant="ghost" size="lg" className="md:mr-auto" onClick={onClose}>
                Cancel
              </Button>
              <Button
                variant="primary"
                size="lg"
                className="max-md:flex-1"
                disabled={decisions.length === 0 || unseen.length > 0}
                loading={isPending && variables === "1"}
                onClick={() => mutate("1")}
              >
                Yes to all {count}
              </Button>
              <Button
                size="lg"
                className="max-md:flex-1"
                disabled={decisions.length === 0}
                loading={isPending && variables === "2"}
                onClick={() => mutate("2")}
              >
                No to all {count}
              </Button>
            </div>
          </>
        }
      >
        <h2 className="text-lg font-semibold tracking-tight">{title}</h2>
        <Loaded query={cards}>
          {() => (
            <div className="divide-y">
              {reviewed.map((row) => {
                const card = decisions.find(({ id }) => id === row.id);
                return card ? (
                  <BriefCard key={row.id} decision={card} scriptEnd={watchEndOf(card)} />
                ) : (
                  <LeftOut key={row.id} decision={row} />
                );
              })}
            </div>
          )}
        </Loaded>
      </GuardedPane>
    </Modal>
  );
}
