import { Sparkles } from "lucide-react";
import { useRef, useState, type ReactNode } from "react";
import { isBlank } from "@/components/decision/controls/entry";
import { isNumbered, isSingleChoice } from "@/components/decision/draft";
import type { Draft } from "@/components/decision/use-draft";
import { Button } from "@/components/ui/button";
import { plural } from "@/components/ui/format";
import { Input } from "@/components/ui/input";
import { KeyHint } from "@/components/ui/kbd";
import type { Bindings } from "@/components/ui/use-hotkeys";
import { onSendKey } from "./enter-sends";
import { useAnswerKeys, type Readiness } from "./use-answer-keys";
import type { CardCommands } from "./use-card-commands";

const DIGITS = [..."0123456789"];

interface QuestionControlsProps {
  /** It may have no questions, which leaves only a field that the person was using. */
  draft: Draft;
  readiness: Readiness;
  isLowRisk: boolean;
  byKey: CardCommands["byKey"];
  /** Makes the attempt, and shows the first fault if it fails. */
  onSend: (attempt: () => boolean) => void;
  onEnterInField: () => void;
}

function replyHint({ questions, unanswered }: Draft): string {
  if (unanswered.length === 0) return "";
  const which = unanswered.length < questions.length ? "open question" : "question";
  return `Type ${plural(unanswered.length, "digit")}, one for each ${which}`;
}

export function QuestionControls(props: QuestionControlsProps): ReactNode {
  const { draft, readiness, isLowRisk, byKey, onSend, onEnterInField } = props;
  const { questions, needsSending, nextMenu, replyFault } = draft;
  const reply = draft.form.reply.text;
  const replyField = useRef<HTMLInputElement>(null);
  const [hasUsedField, setUsedField] = useState(false);
  const isAsking = questions.length > 0;
  const takesReply = questions.length > 1 && questions.every(isNumbered);
  const showsField = takesReply || hasUsedField || reply !== "";
  const send = (): void => onSend(draft.send);
  const suggest = isLowRisk ? draft.acceptSuggestions : undefined;
  const acceptSuggestions = suggest && ((): void => onSend(suggest));

  function typeDigit({ key }: KeyboardEvent): void {
    draft.setReply(replyFault ? key : reply + key);
    replyField.current?.focus();
  }
  function menuKeys(): Bindings {
    if (takesReply) return {};
    const keys = questions[nextMenu]?.options?.map(({ number, label }, position) => {
      const choose = (): void => draft.chooseOption(nextMenu, position, true);
      return [number, isSingleChoice(questions) ? byKey(label, choose) : choose];
    });
    return Object.fromEntries(keys ?? []);
  }
  const wouldSendNothing = draft.firstOpen < 0 && draft.entries.every(isBlank);
  const onDigit = takesReply && draft.unanswered.length > 0 && typeDigit;
  const replyKeys: Bindings = {};
  for (const digit of DIGITS) replyKeys[digit] = onDigit;
  useAnswerKeys(readiness, {
    ...replyKeys,
    ...menuKeys(),
    Enter: isAsking && (wouldSendNothing ? byKey("No answers", send) : send),
    a: acceptSuggestions && byKey("Accept suggestions", acceptSuggestions),
  });

  if (!isAsking && !showsField) return null;
  return (
    <div className="flex flex-wrap items-center justify-end gap-2">
      {showsField ? (
        <Input
          ref={replyField}
          aria-label="Reply"
          placeholder={takesReply ? replyHint(draft) : ""}
          inputMode="numeric"
          autoComplete="off"
          maxLength={200}
          value={reply}
          onFocus={() => setUsedField(true)}
          onChange={(event) => draft.setReply(event.target.value)}
          onKeyDown={onSendKey(onEnterInField)}
          className="h-9 min-w-40 flex-1 font-mono tracking-widest placeholder:font-sans placeholder:tracking-normal max-md:hidden md:h-9"
        />
      ) : (
        <p className="flex-1 text-muted max-md:hidden">
          {needsSending ? "Answer above, then send." : "Click an option, or press its number."}
        </p>
      )}
      {acceptSuggestions && (
        <Button size="lg" className="max-md:flex-1" aria-keyshortcuts="a" onClick={acceptSuggestions}>
          <Sparkles className="text-accent" /> Accept {questions.length > 1 ? "suggestions" : "suggestion"}{" "}
          <KeyHint>A</KeyHint>
        </Button>
      )}
      {isAsking && needsSending && (
        <Button variant="primary" size="lg" className="max-md:flex-1" onClick={send}>
          Send <KeyHint>↵</KeyHint>
        </Button>
      )}
      {isAsking && replyFault && (
        <p role="alert" className="w-full text-sm text-danger">
          {replyFault}
        </p>
      )}
    </div>
  );
}
