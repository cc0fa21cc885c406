import { useState } from "react";
import type { Answer } from "@/lib/contract/commands";
import type { Question } from "@/lib/contract/question";
import { parseReply } from "@/lib/core/questions/replies";
import { Refusal } from "@/lib/core/refusal";
import { BLANK, choose, type Entry, isBlank } from "./controls/entry";
import { useTextCheck } from "./controls/text-check";
import {
  answersOf,
  BLANK_FORM,
  entryFor,
  faultOf,
  isNumbered,
  isSingleChoice,
  keyOfQuestion,
  menusOf,
  previewReply,
  suggestedEntry,
  type Form,
} from "./draft";

export interface Draft {
  questions: Question[];
  form: Form;
  entries: Entry[];
  /** Empty until the person has tried to send. */
  faults: (string | undefined)[];
  /** The position of the first question that lacks a good answer, or -1. */
  firstOpen: number;
  /** False where choosing an option is the only way to answer, and sends it. */
  needsSending: boolean;
  /** The questions that a typed reply answers, one digit each: those that no click has. */
  unanswered: Question[];
  /** Why the typed reply cannot be sent, where the page can tell. */
  replyFault?: string;
  setReply: (reply: string) => void;
  setEntry: (question: Question, entry: Entry) => void;
  chooseOption: (at: number, position: number, isKeyed?: boolean) => void;
  /** The position of the menu that the next digit answers, or -1. */
  nextMenu: number;
  /** Sends it, or else shows its faults and returns false. */
  send: () => boolean;
  /** Fills what is unanswered, then does as `send`. Absent unless every question has a suggestion. */
  acceptSuggestions?: () => boolean;
}

function faultOfReply(reply: string, questions: Question[]): string | undefined {
  try {
    parseReply(reply, questions);
    return undefined;
  } catch (error) {
    if (error instanceof Refusal) return error.message;
    throw error;
  }
}

/** The first menu that is still open. After that only the last takes digits, and never in place of a click. */
function nextMenuOf(questions: Question[], entries: Entry[]): number {
  if (isSingleChoice(questions)) return 0;
  const open = questions.findIndex((question, at) => isNumbered(question) && isBlank(entries[at] ?? BLANK));
  if (open >= 0) return open;
  const last = questions.findLastIndex(isNumbered);
  return questions[last]?.multiple || entries[last]?.isKeyed ? last : -1;
}

/** The answers to a stage as they are entered: by clicks and fields, by a typed reply, or by both. */
export function useDraft(
  questions: Question[],
  form: Form,
  setForm: (form: Form) => void,
  onAnswer: (body: Pick<Answer, "reply" | "answers">) => void,
): Draft {
  useTextCheck(questions);
  const [hasTried, setTried] = useState(false);
  const unanswered = questions.filter((question) => isBlank(entryFor(form, question)));
  const isReplyStale = form.reply.text !== "" && form.reply.menus !== menusOf(unanswered);
  const reply = isReplyStale ? "" : form.reply.text;
  const previews = reply ? previewReply(reply, unanswered) : [];
  const entries = questions.map((question) => previews[unanswered.indexOf(question)] ?? entryFor(form, question));
  const faults = questions.map((question, at) => faultOf(question, entries[at] ?? BLANK));
  const isWholeReply = reply !== "" && unanswered.length === questions.length;
  const replyFault = reply && !isWholeReply ? faultOfReply(reply, unanswered) : undefined;

  /** Typed digits become entries of their own here, since they would count differently afterwards. */
  function enter(changed: [Question, Entry][]): void {
    const typed = unanswered.map((question, at): [Question, Entry] => [question, previews[at] ?? BLANK]);
    const made = [...(reply ? typed : []), ...changed].map(([question, entry]) => [
      keyOfQuestion(question),
      { question, entry },
    ]);
    setForm({
      entered: { ...form.entered, ...Object.fromEntries(made) },
      reply: reply ? BLANK_FORM.reply : form.reply,
    });
  }
  function chooseOption(at: number, position: number, isKeyed = false): void {
    const question = questions[at];
    const option = question?.options?.[position];
    if (!question || !option) return;
    enter([[question, { ...choose(question, entries[at] ?? BLANK, position), isKeyed }]]);
    if (isSingleChoice(questions)) onAnswer({ reply: String(option.number) });
  }
  function sendEntries(given: Entry[]): boolean {
    const isSound = questions.every((question, at) => !faultOf(question, given[at] ?? BLANK));
    setTried(true);
    if (isSound) onAnswer({ answers: answersOf(questions, given) });
    return isSound;
  }
  function send(): boolean {
    if (replyFault) setTried(true);
    else if (isWholeReply) onAnswer({ reply });
    else return sendEntries(entries);
    return !replyFault;
  }
  function acceptSuggestions(): boolean {
    const filled = questions.map((question, at): [Question, Entry] => {
      const entry = entries[at] ?? BLANK;
      return [question, isBlank(entry) ? (suggestedEntry(question) ?? entry) : entry];
    });
    enter(filled);
    return sendEntries(filled.map(([, entry]) => entry));
  }

  return {
    questions,
    form,
    entries,
    faults: hasTried && !reply ? faults : [],
    firstOpen: faults.findIndex(Boolean),
    needsSending: !isSingleChoice(questions) || questions.some(({ allowOther }) => allowOther),
    unanswered,
    replyFault: isReplyStale ? "These digits were typed for other questions." : hasTried ? replyFault : undefined,
    setReply(text) {
      const isAfresh = !isReplyStale || text.length <= 1;
      setTried(false);
      setForm({ ...form, reply: { text, menus: isAfresh ? menusOf(unanswered) : form.reply.menus } });
    },
    setEntry: (question, entry) => enter([[question, entry]]),
    chooseOption,
    nextMenu: nextMenuOf(questions, entries),
    send,
    acceptSuggestions: questions.length > 0 && questions.every(suggestedEntry) ? acceptSuggestions : undefined,
  };
}
