import { ArrowLeft, MessageSquarePlus, MessageSquareX, Pencil } from "lucide-react";
import { useEffect, useRef, useState, type ReactNode } from "react";
import { CardBody } from "@/components/decision/card-body";
import { DraftFields } from "@/components/decision/draft-fields";
import { useDraft } from "@/components/decision/use-draft";
import { Button } from "@/components/ui/button";
import { Input } from "@/components/ui/input";
import { KeyHint } from "@/components/ui/kbd";
import { ErrorNotice } from "@/components/ui/notice";
import { useHotkeys } from "@/components/ui/use-hotkeys";
import type { Decision, Stage } from "@/lib/contract/decision";
import { LIMITS } from "@/lib/contract/limits";
import { BatchNotice, useSiblings } from "./batch-notice";
import { DenyDialog } from "./deny-dialog";
import { EditDialog } from "./edit-dialog";
import { onSendKey } from "./enter-sends";
import { GateControls } from "./gate-controls";
import { GuardedPane } from "./guarded-pane";
import { QuestionControls } from "./question-controls";
import { useArming } from "./use-arming";
import { useCardCommands, type AnswerBody } from "./use-card-commands";
import { useMarkSeen } from "./use-mark-seen";

interface AnswerCardProps {
  decision: Decision;
  stage: Stage;
  onSettled: (decision: Decision) => void;
}

/** A card that can be answered. Give it a key of id and version: a draft must not outlive what it answers. */
export function AnswerCard({ decision, stage, onSettled }: AnswerCardProps): ReactNode {
  const { action, canGoBack } = decision;
  const isArmed = useArming();
  const commands = useCardCommands(decision, onSettled);
  const [dialog, setDialog] = useState<"deny" | "edit" | null>(null);
  const [note, setNote] = useState<string | null>(null);
  const fields = useRef<HTMLDivElement>(null);
  const isReady = isArmed && !commands.isSending;
  const canEdit = decision.editable && action !== null;
  const siblings = useSiblings(decision);
  const shareWith = decision.batchId === null ? undefined : siblings.map(({ other }) => other.id);
  const answer = (body: AnswerBody): void => commands.answer({ ...body, note: note || undefined, shareWith });
  const draft = useDraft(stage.questions, answer);

  function send(): void {
    if (draft.send()) return;
    const faulty = fields.current?.children[draft.firstOpen];
    faulty?.scrollIntoView({ block: "center" });
    faulty?.querySelector<HTMLElement>("input, textarea")?.focus();
  }
  // Whoever types a reply must be able to see the menu that their next digit answers.
  const awaitsDigit = draft.reply ? draft.firstOpen : -1;
  useEffect(() => {
    fields.current?.children[awaitsDigit]?.scrollIntoView({ block: "nearest" });
  }, [awaitsDigit]);
  useMarkSeen(decision, isArmed);
  useHotkeys(
    isReady
      ? {
          d: () => setDialog("deny"),
          m: () => setNote(note ?? ""),
          e: canEdit && (() => setDialog("edit")),
          b: canGoBack && commands.goBack,
        }
      : {},
  );

  const footer = (
    <>
      {!dialog && <ErrorNotice error={commands.error} />}
      {note !== null && (
        <Input
          autoFocus
          aria-label="Note for the agent"
          placeholder="A note that goes to the agent with your answer"
          maxLength={LIMITS.noteLength}
          value={note}
          onChange={(event) => setNote(event.target.value)}
          onKeyDown={(event) => event.key === "Enter" && event.currentTarget.blur()}
        />
      )}
      {stage.kind === "gate" ? (
        <GateControls stage={stage} escalatedTo={decision.escalatedTo} isReady={isReady} onAnswer={answer} />
      ) : (
        <QuestionControls
          draft={draft}
          isReady={isReady}
          isLowRisk={decision.verdict.risk.level === "low"}
          onSend={send}
        />
      )}
      <div className="-mx-2 -mb-1 flex gap-1 max-md:justify-around">
        {canGoBack && (
          <Button variant="ghost" size="sm" aria-keyshortcuts="b" onClick={commands.goBack}>
            <ArrowLeft /> Back <KeyHint>B</KeyHint>
          </Button>
        )}
        <Button variant="ghost" size="sm" aria-keyshortcuts="d" onClick={() => setDialog("deny")}>
          <MessageSquareX /> Deny with a note <KeyHint>D</KeyHint>
        </Button>
        {note === null && (
          <Button variant="ghost" size="sm" aria-keyshortcuts="m" onClick={() => setNote("")}>
            <MessageSquarePlus /> Add a note <KeyHint>M</KeyHint>
          </Button>
        )}
      </div>
    </>
  );

  return (
    <>
      <GuardedPane
        aria-label="Answer"
        isReady={isReady}
        isDangerous={stage.kind === "gate" && stage.requireExplicitYes}
        footer={footer}
        onKeyDown={({ key, target }) => key === "Escape" && target instanceof HTMLElement && target.blur()}
      >
        <CardBody
          isLive
          decision={decision}
          actionControls={
            canEdit && (
              <Button variant="ghost" size="sm" aria-keyshortcuts="e" onClick={() => setDialog("edit")}>
                <Pencil /> Edit <KeyHint>E</KeyHint>
              </Button>
            )
          }
          questions={
            <>
              <BatchNotice stage={stage} sharing={siblings} />
              <div ref={fields} className="space-y-5" onKeyDown={(event) => onSendKey(send)(event)}>
                <DraftFields draft={draft} />
              </div>
            </>
          }
        />
      </GuardedPane>
      {dialog === "deny" && (
        <DenyDialog
          agent={decision.agent}
          initialNote={note ?? ""}
          commands={commands}
          onClose={() => setDialog(null)}
        />
      )}
      {dialog === "edit" && action && (
        <EditDialog input={action.input} commands={commands} onClose={() => setDialog(null)} />
      )}
    </>
  );
}
