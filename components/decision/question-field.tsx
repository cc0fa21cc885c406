import { useId, type FocusEvent, type ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import { plural } from "@/components/ui/format";
import { Input } from "@/components/ui/input";
import type { Question } from "@/lib/contract/question";
import { AgentText } from "./agent-text";
import { ControlFields } from "./controls/control-fields";
import type { Entry } from "./controls/entry";
import { hintOf } from "./controls/hints";
import { isNumbered, startingEntry, suggestedEntry } from "./draft";
import { FromWords, OptionList, suggestionWords } from "./option-list";
import { ValueView } from "./value-view";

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
  const { question, entry = startingEntry(question), fault, onChange, onChoose, isLeftOver, onFocus } = props;
  const id = useId();
  const hasOptions = isNumbered(question) || question.type === "pick";
  const suggested = hasOptions ? undefined : suggestedEntry(question);
  const hint = hintOf(question);
  const aria = {
    "aria-label": question.title,
    "aria-invalid": fault ? true : undefined,
    "aria-describedby": fault && `${id}-fault`,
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
            <AgentText>
              {[question.header, hint, question.nullable && "May be left empty"].filter(Boolean).join(" · ")}
            </AgentText>
          </span>
          {isNumbered(question) && (
            // The edge of a small screen may fall between two of them.
            <span className="ml-auto text-xs text-faint md:hidden">
              {plural(question.options?.length ?? 0, "option")}
            </span>
          )}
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
        <Input
          {...aria}
          aria-label={`Another answer to ${question.title}`}
          placeholder="Something else…"
          autoComplete="off"
          disabled={!onChange}
          value={entry.text}
          onChange={({ target }) => onChange?.({ chosen: question.multiple ? entry.chosen : [], text: target.value })}
        />
      )}
      {!hasOptions && (
        <fieldset role="presentation" disabled={!onChange} className="min-w-0">
          <ControlFields
            control={question}
            entry={entry}
            onChange={(changed) => onChange?.(changed)}
            aria={aria}
            showsFaults={Boolean(fault) || question.sent !== undefined}
            startsWithOne
          />
        </fieldset>
      )}
      {suggested && (
        <button
          type="button"
          disabled={!onChange}
          onClick={() => onChange?.(suggested)}
          className="flex flex-wrap items-start gap-x-2 rounded text-left text-sm"
        >
          <Badge tone="accent">{suggestionWords(question)}</Badge>
          <div className="min-w-0 wrap-anywhere whitespace-pre-wrap underline decoration-line-strong underline-offset-4">
            {suggested.text ? (
              <AgentText>{suggested.text}</AgentText>
            ) : (
              <ValueView value={question.suggestion ?? null} />
            )}
          </div>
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
