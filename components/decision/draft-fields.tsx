import { useState, type ReactNode } from "react";
import { isField } from "@/components/ui/keyboard";
import type { Question } from "@/lib/contract/question";
import { typedIn } from "./controls/entry";
import { entryFor, keyOfQuestion } from "./draft";
import { QuestionField } from "./question-field";
import type { Draft } from "./use-draft";

/** One field for each question, with nothing around them. One that is no longer asked stays if it was being typed in. */
export function DraftFields({ draft }: { draft: Draft }): ReactNode {
  const { questions, form } = draft;
  const [lastUsed, setLastUsed] = useState<Question[]>([]);
  const begun = Object.values(form.entered).flatMap(({ question, entry }) => (typedIn(entry) ? question : []));
  const shown = new Map([...begun, ...lastUsed].map((question) => [keyOfQuestion(question), question]));
  for (const question of questions) shown.delete(keyOfQuestion(question));

  // One list with one kind of key, so that a field stays the same element when it becomes a leftover.
  return [...shown.values(), ...questions].map((question) => {
    const at = questions.indexOf(question);
    return (
      <QuestionField
        key={keyOfQuestion(question)}
        question={question}
        entry={draft.entries[at] ?? entryFor(form, question)}
        fault={draft.faults[at]}
        isLeftOver={at < 0}
        onFocus={({ target }) => isField(target) && setLastUsed([question])}
        onChange={(entry) => draft.setEntry(question, entry)}
        onChoose={at < 0 ? undefined : (position) => draft.chooseOption(at, position)}
      />
    );
  });
}

/** Puts the focus in a question's first field at fault, and what is wrong with it in view. */
export function showFault(question: Element | null | undefined): void {
  if (!question) return;
  const field = ["[aria-invalid]", "input, textarea, select"]
    .map((selector) => question.querySelector<HTMLElement>(selector))
    .find(Boolean);
  field?.focus({ preventScroll: true });
  question.scrollIntoView({ block: "start" });
  // In a question taller than the screen, the reason matters more than the title.
  const reason = document.getElementById(field?.getAttribute("aria-describedby")?.split(" ")[0] ?? "");
  (reason ?? question.querySelector("[role=alert]"))?.scrollIntoView({ block: "nearest" });
}
