import { Pencil } from "lucide-react";
import { useEffect, useRef, useState, type ReactNode } from "react";
import { flushSync } from "react-dom";
import { useMe } from "@/components/api/me";
import { CardBody, ReadOnlyQuestions } from "@/components/decision/card-body";
import { typedIn } from "@/components/decision/controls/entry";
import { DraftFields, showFault } from "@/components/decision/draft-fields";
import { Prompt } from "@/components/decision/prompt";
import { QuestionsPlace } from "@/components/decision/questions-place";
import { useDraft } from "@/components/decision/use-draft";
import { useIsGuest } from "@/components/decision/whose";
import { Button } from "@/components/ui/button";
import { takeBack } from "@/components/ui/held-acts";
import { IgnoredKey } from "@/components/ui/ignored-key";
import { Input } from "@/components/ui/input";
import { KeyHint } from "@/components/ui/kbd";
import { isField, noticeProseSent } from "@/components/ui/keyboard";
import { useHotkeys } from "@/components/ui/use-hotkeys";
import type { Decision } from "@/lib/contract/decision";
import { LIMITS } from "@/lib/contract/limits";
import { AskBackDialog } from "./ask-back-dialog";
import { BatchNotice } from "./batch-notice";
import { CardActions } from "./card-actions";
import { CardNews } from "./card-news";
import { describeChange, revisionOf } from "./changes";
import { AuditorFooter, UnsentText } from "./closed-footer";
import { DenyDialog } from "./deny-dialog";
import { drafts, typedText } from "./drafts";
import { EarlierCalls } from "./earlier-calls";
import { EditDialog } from "./edit-dialog";
import { canAnswer } from "./eligibility";
import { onSendKey } from "./enter-sends";
import { GateControls } from "./gate-controls";
import { GuardedPane } from "./guarded-pane";
import { QuestionControls } from "./question-controls";
import { UnsentDrafts } from "./unsent-drafts";
import { useAnswerKeys } from "./use-answer-keys";
import { useArming } from "./use-arming";
import { type CardCommands, useCardCommands } from "./use-card-commands";
import { useMarkSeen } from "./use-mark-seen";
import { useValueChanges } from "./use-value-changes";

const DIALOGS = { deny: DenyDialog, edit: EditDialog, ask: AskBackDialog };

/** What a plan adds to a card. */
interface PlanParts {
  steps: ReactNode;
  /** Beside a gate's buttons. */
  warning?: ReactNode;
  /** As when a step has gone ahead with a shared value. */
  barsGoingBack?: boolean;
  /** Only for the plan's own questions, which stand in for a decision and are sent elsewhere. */
  commands?: Pick<CardCommands, "answer" | "deny" | "goBack">;
}

interface OpenCardProps {
  plan?: PlanParts;
  decision: Decision;
  isSelecting: boolean;
  onSettled: (decision: Decision) => void;
}

/**
 * One tree serves a decision in every state, waiting or settled, and what is typed lives in `drafts`. So no change
 * to the decision unmounts a field that is in use, or moves the focus. Keep each field's place in the tree fixed.
 */
export function OpenCard({ decision, plan, isSelecting, onSettled }: OpenCardProps): ReactNode {
  const { id, version } = decision;
  const canGoBack = decision.canGoBack && !plan?.barsGoingBack;
  const mayAnswer = canAnswer(useMe());
  const isGuest = useIsGuest(decision);
  const stage = mayAnswer ? decision.stage : null;
  const gate = stage?.kind === "gate" ? stage : undefined;
  const revision = revisionOf(decision);
  const commands = { ...useCardCommands(decision, onSettled), ...plan?.commands };
  const typed = drafts.useRecord(id);
  // Discarding a draft moves the buttons, perhaps under the second half of a double click.
  const isArmed = useArming(`${version} ${typed.edit !== null} ${typed.denial !== ""} ${typed.question !== ""}`);
  const questions = stage?.kind === "questions" ? stage.questions : [];
  const draft = useDraft(questions, typed.form, (form) => drafts.change(id, { form }), commands.answer);

  const [asOpened] = useState(decision);
  const [seenRevision, setSeenRevision] = useState(revision);
  if (isArmed && seenRevision !== revision) setSeenRevision(revision);
  // The revision at which the person last entered a field. Enter there sends nothing once the card has moved on.
  const [fieldRevision, setFieldRevision] = useState<number>();
  const [isEnterRefused, setEnterRefused] = useState(false);
  const [dialog, setDialog] = useState<keyof typeof DIALOGS | null>(null);
  const [showsNote, setShowsNote] = useState(typed.note !== "");
  const noteField = useRef<HTMLInputElement>(null);
  const body = useRef<HTMLDivElement>(null);

  const isBusy = commands.isSending || commands.held !== undefined;
  const isReady = isArmed && !isBusy;
  const readiness = isSelecting ? "selecting" : isReady ? "ready" : "waiting";
  const canEdit = stage !== null && decision.editable && decision.action !== null;

  const fieldsAt = (at: number): Element | undefined => body.current?.querySelectorAll("[data-asked]")[at];
  /** The faults are drawn first, since they move what is below them. */
  function sendOrShowFault(attempt: () => boolean): boolean {
    const isSent = flushSync(attempt);
    if (!isSent) showFault(body.current?.querySelector("[data-asked]:has([role=alert])"));
    return isSent;
  }
  function sendFromField(): void {
    if (questions.length === 0) return;
    setEnterRefused(fieldRevision !== revision);
    const hasProse = draft.entries.some((entry, at) => typedIn(entry).trim() && questions[at]?.type !== "number");
    if (fieldRevision === revision && sendOrShowFault(draft.send) && hasProse) noticeProseSent();
  }
  function openNote(): void {
    flushSync(() => setShowsNote(true));
    noteField.current?.focus();
  }
  function openDenial(): void {
    drafts.change(id, { denial: typed.denial || typed.note });
    setDialog("deny");
  }
  function openQuestion(): void {
    drafts.change(id, { question: typed.question || typed.note.slice(0, LIMITS.questionLength) });
    setDialog("ask");
  }
  const onAsk = plan?.commands ? undefined : openQuestion;
  // Whoever types a reply must be able to see the menu that their next digit answers.
  const awaitsDigit = draft.form.reply.text ? draft.firstOpen : -1;
  useEffect(() => {
    fieldsAt(awaitsDigit)?.scrollIntoView({ block: "nearest" });
  }, [awaitsDigit]);
  useMarkSeen(decision, isArmed && stage !== null && !plan?.commands);
  useAnswerKeys(
    readiness,
    stage ? { d: openDenial, q: onAsk, b: canGoBack && commands.byKey("Back", commands.goBack) } : {},
  );
  const changeValue = useValueChanges({ decision, gate, readiness, commands, body });
  // These two only open a field, so they need not wait.
  useHotkeys(stage && !isBusy ? { m: openNote, e: canEdit && (() => setDialog("edit")) } : {});

  const hasUnsent = typedText(typed) !== "";
  const isOver = decision.stage === null;
  function changeNews(): string {
    if (commands.isSending || (isOver && commands.failure)) return "";
    const change = describeChange(asOpened, decision);
    if (isOver) return hasUnsent || dialog ? `${change} What you typed was not sent.`.trim() : "";
    return isEnterRefused ? `${change} Look it over, then send your answer with the button.` : change;
  }
  const news = <CardNews change={changeNews()} failure={commands.failure} />;
  const hasFooter = !isOver || hasUnsent || showsNote || fieldRevision !== undefined || commands.failure !== undefined;
  const footer = hasFooter && (
    <>
      <IgnoredKey />
      {!dialog && news}
      {stage && !dialog && (
        <UnsentDrafts
          id={id}
          isGate={gate !== undefined}
          onEdit={canEdit ? () => setDialog("edit") : undefined}
          onDeny={openDenial}
          onAsk={onAsk}
        />
      )}
      {showsNote && (
        <Input
          ref={noteField}
          aria-label="Note for the agent"
          placeholder="A note that goes to the agent with your answer"
          maxLength={LIMITS.noteLength}
          value={typed.note}
          onChange={({ target }) => drafts.change(id, { note: target.value })}
          onKeyDown={onSendKey((field) => field.blur())}
        />
      )}
      <QuestionControls
        draft={draft}
        readiness={readiness}
        isLowRisk={decision.verdict.risk.level === "low"}
        byKey={commands.byKey}
        onSend={sendOrShowFault}
        onEnterInField={sendFromField}
      />
      {gate && plan?.warning}
      <GateControls
        decision={decision}
        gate={gate}
        seenRevision={seenRevision}
        readiness={readiness}
        commands={commands}
      />
      {stage && (
        <CardActions
          commands={commands}
          canGoBack={canGoBack}
          onDeny={openDenial}
          onAsk={onAsk}
          onNote={showsNote ? undefined : openNote}
        />
      )}
      {!stage && decision.stage && <AuditorFooter stage={decision.stage} />}
      {!stage && !dialog && <UnsentText draft={typed} />}
    </>
  );

  const fields = mayAnswer ? (
    <>
      <BatchNotice decision={decision} />
      <div className="space-y-5 empty:hidden" onKeyDown={(event) => onSendKey(sendFromField)(event)}>
        <DraftFields draft={draft} />
      </div>
    </>
  ) : (
    <ReadOnlyQuestions stage={decision.stage} />
  );
  const words = decision.text?.trim() || decision.run?.task;
  const CardDialog = dialog && DIALOGS[dialog];
  return (
    <>
      <GuardedPane
        ref={body}
        aria-label={stage ? "Answer" : undefined}
        isReady={isReady || !stage}
        isDangerous={gate?.requireExplicitYes}
        footer={footer}
        // Whoever reaches for No after a slip of the finger must not find the card deaf while its yes goes out.
        onPointerDown={() => takeBack(id)}
        onFocus={({ target }) => isField(target) && setFieldRevision(seenRevision)}
        onKeyDown={({ key, target }) => key === "Escape" && target instanceof HTMLElement && target.blur()}
      >
        {plan?.steps}
        {plan?.commands ? (
          <div className="flex flex-1 flex-col gap-4">
            {words && <Prompt task={words} agent={decision.agent} noun="request" />}
            <QuestionsPlace answerable={questions} hasSubject>
              {fields}
            </QuestionsPlace>
          </div>
        ) : (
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
            onChangeValue={changeValue}
            earlierCalls={decision.runId !== null && !isGuest && <EarlierCalls decision={decision} />}
            questions={fields}
          />
        )}
      </GuardedPane>
      {CardDialog && <CardDialog decision={decision} commands={commands} news={news} onClose={() => setDialog(null)} />}
    </>
  );
}
