import { typedIn } from "@/components/decision/controls/entry";
import { BLANK_FORM, type Form } from "@/components/decision/draft";
import { createRecords } from "@/components/ui/store";
import type { JsonObject } from "@/lib/contract/json";

export interface Edit {
  /** The input as it was when the edit began. */
  input: JsonObject;
  texts: ReadonlyMap<string, string>;
}

/** What a person has entered on one card, and not sent. */
export interface CardDraft {
  note: string;
  denial: string;
  question: string;
  edit: Edit | null;
  form: Form;
  /** The typed yes, which counts only for the revision that was on screen when it was begun. */
  word: { text: string; revision: number };
}

export const BLANK_DRAFT: CardDraft = {
  note: "",
  denial: "",
  question: "",
  edit: null,
  form: BLANK_FORM,
  word: { text: "", revision: 0 },
};

/** By decision, and above every card and page: only the person changes a draft, by typing, sending or discarding it. */
export const drafts = createRecords(BLANK_DRAFT);

/** Whether an edit, a denial or a question was begun, and neither sent nor discarded. */
export function hasUnsentDialog({ edit, denial, question }: CardDraft): boolean {
  return edit !== null || denial !== "" || question !== "";
}

/** All that was typed, to tell whether there is any, or whether it has changed. */
export function typedText({ note, denial, question, edit, form, word }: CardDraft): string {
  const answers = Object.values(form.entered).map(({ entry }) => typedIn(entry));
  return [note, denial, question, ...(edit?.texts.values() ?? []), ...answers, form.reply.text, word.text].join("");
}
