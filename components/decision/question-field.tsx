import { useId, type ChangeEvent, type FocusEvent, type ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import { Input, Textarea } from "@/components/ui/input";
import type { Question } from "@/lib/contract/question";
import { AgentText } from "./agent-text";
import { BLANK, isNumbered, suggestedEntry, type Entry } from "./draft";
import { FromWords, OptionList, suggestionWords } from "./option-list";

function boundsWords({ min, max }: Question, unit = ""): string {
  if (min !== undefined && max !== undefined) return `, ${min} to ${max}${unit}`;
  if (min) return `, at least ${min}${unit}`;
  return max === undefined ? "" : `, at most ${max}${unit}`;
}

function entryHint(question: Question): string | undefined {
  if (question.type === "number") return `${question.integer ? "A whole number" : "A number"}${boundsWords(question)}`;
  if (question.type === "list") return `One on each line${boundsWords(question)}`;
  if (question.type === "text") return boundsWords(question) && `Text${boundsWords(question, " characters")}`;
  return question.multiple ? `Choose any${boundsWords(question)}` : undefined;
}

interface QuestionFieldProps {
  question: Question;
  entry?: Entry;
  fault?: string;
  /** Both are absent on a read-only card. */
  onChange?: (entry: Entry) => void;
  onChoose?: (position: number) => void;
  /** It stays on the card only for what the person was typing into it. */
  isLeftOver?: boolean;
  onFocus?: (event: FocusEvent) => void;
}

export function QuestionField(props: QuestionFieldProps): ReactNode {
  const { question, entry = BLANK, fault, onChange, onChoose, isLeftOver, onFocus } = props;
  const id = useId();
  const hasOptions = isNumbered(question) || question.type === "pick";
  const suggested = hasOptions ? undefined : suggestedEntry(question);
  const hint = entryHint(question);
  const control = {
    value: entry.text,
    disabled: !onChange,
    autoComplete: "off",
    "aria-invalid": fault ? true : undefined,
    "aria-describedby": fault && `${id}-fault`,
    onChange: ({ target }: ChangeEvent<HTMLInputElement | HTMLTextAreaElement>) =>
      onChange?.({ chosen: question.multiple ? entry.chosen : [], text: target.value }),
  };
  return (
    <div
      role="group"
      data-asked={isLeftOver ? undefined : ""}
      aria-labelledby={id}
      className="scroll-my-5 space-y-2"
      onFocus={onFocus}
    >
      <div className="wrap-anywhere">
        <div className="flex flex-wrap items-baseline gap-x-2">
          <h3 id={id} className="text-base font-semibold">
            <AgentText>{question.title}</AgentText>
          </h3>
          <span className="text-xs text-faint">
            <AgentText>{[question.header, hint].filter(Boolean).join(" · ")}</AgentText>
          </span>
          {isLeftOver && <Badge tone="warning">No longer asked</Badge>}
        </div>
        {[question.description, question.reason].filter(Boolean).map((text = "", index) => (
          <p key={index} className="text-sm text-muted">
            <AgentText>{text}</AgentText>
          </p>
        ))}
      </div>
      {hasOptions && <OptionList question={question} chosen={entry.chosen} onChoose={onChoose} />}
      {hasOptions && question.allowOther && (
        <Input aria-label={`Another answer to ${question.title}`} placeholder="Something else…" {...control} />
      )}
      {question.type === "number" && (
        <Input
          aria-labelledby={id}
          inputMode={(question.min ?? -1) >= 0 ? "decimal" : "text"}
          className="max-w-40"
          {...control}
        />
      )}
      {question.type === "text" && (
        <Textarea aria-labelledby={id} rows={1} data-enter-sends className="field-sizing-content" {...control} />
      )}
      {question.type === "list" && <Textarea aria-labelledby={id} {...control} />}
      {suggested && (
        <button
          type="button"
          disabled={!onChange}
          onClick={() => onChange?.(suggested)}
          className="flex flex-wrap items-start gap-x-2 rounded text-left text-sm"
        >
          <Badge tone="accent">{suggestionWords(question)}</Badge>
          <span className="wrap-anywhere whitespace-pre-wrap underline decoration-line-strong underline-offset-4">
            <AgentText>{suggested.text}</AgentText>
          </span>
          <FromWords question={question} />
        </button>
      )}
      {fault && (
        <p id={`${id}-fault`} role="alert" className="text-sm text-danger">
          {fault}
        </p>
      )}
    </div>
  );
}
