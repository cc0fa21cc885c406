import { Sparkles } from "lucide-react";
import { useRef, type ReactNode } from "react";
import { isNumbered } from "@/components/decision/draft";
import type { Draft } from "@/components/decision/use-draft";
import { Button } from "@/components/ui/button";
import { Input } from "@/components/ui/input";
import { KeyHint } from "@/components/ui/kbd";
import { useHotkeys } from "@/components/ui/use-hotkeys";
import { onSendKey } from "./enter-sends";

const DIGITS = [..."0123456789"];

interface QuestionControlsProps {
  draft: Draft;
  isReady: boolean;
  isLowRisk: boolean;
  onSend: () => void;
}

export function QuestionControls({ draft, isReady, isLowRisk, onSend }: QuestionControlsProps): ReactNode {
  const { questions, needsSending } = draft;
  const replyField = useRef<HTMLInputElement>(null);
  const takesReply = questions.length > 1 && questions.every(isNumbered);
  const acceptSuggestions = isLowRisk ? draft.acceptSuggestions : undefined;

  function typeDigit({ key }: KeyboardEvent): void {
    if (!takesReply) return draft.chooseNumber(Number(key));
    draft.setReply(draft.reply + key);
    replyField.current?.focus();
  }
  useHotkeys(
    isReady
      ? { ...Object.fromEntries(DIGITS.map((digit) => [digit, typeDigit])), Enter: onSend, a: acceptSuggestions }
      : {},
  );

  return (
    <div className="flex flex-wrap items-center justify-end gap-2">
      {takesReply ? (
        <Input
          ref={replyField}
          aria-label="Reply"
          placeholder={`Type ${questions.length} digits, one for each question`}
          inputMode="numeric"
          autoComplete="off"
          maxLength={200}
          value={draft.reply}
          onChange={(event) => draft.setReply(event.target.value)}
          onKeyDown={onSendKey(onSend)}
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
      {needsSending && (
        <Button variant="primary" size="lg" className="max-md:flex-1" onClick={onSend}>
          Send <KeyHint>↵</KeyHint>
        </Button>
      )}
    </div>
  );
}
