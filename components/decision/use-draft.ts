import { useState } from "react";
import type { Answer } from "@/lib/contract/commands";
import type { Question } from "@/lib/contract/question";
import {
  answersOf,
  BLANK,
  choose,
  faultOf,
  isNumbered,
  isSingleChoice,
  previewReply,
  suggestedEntry,
  type Entry,
} from "./draft";

export interface Draft {
  questions: Question[];
  entries: Entry[];
  /** Empty until the person has tried to send. */
  faults: (string | undefined)[];
  /** The position of the first question that lacks a good answer, or -1. */
  firstOpen: number;
  /** False where choosing an option is the only way to answer, and sends it. */
  needsSending: boolean;
  reply: string;
  setReply: (reply: string) => void;
  setEntry: (at: number, entry: Entry) => void;
  chooseOption: (at: number, position: number) => void;
  /** Gives a digit to the first menu that is still open. */
  chooseNumber: (digit: number) => void;
  /** Sends it, or else shows its faults and returns false. */
  send: () => boolean;
  /** Absent unless every question has a suggestion. */
  acceptSuggestions?: () => void;
}

/** The answers to a stage as they are entered: by clicks and fields, or by one typed reply. */
export function useDraft(questions: Question[], onAnswer: (body: Pick<Answer, "reply" | "answers">) => void): Draft {
  const [entered, setEntered] = useState<Entry[]>([]);
  const [reply, setReply] = useState("");
  const [hasTried, setTried] = useState(false);
  const entries = reply ? previewReply(reply, questions) : questions.map((_, at) => entered[at] ?? BLANK);
  const faults = questions.map((question, at) => faultOf(question, entries[at] ?? BLANK));
  const firstOpen = faults.findIndex(Boolean);
  const suggested = questions.flatMap((question) => suggestedEntry(question) ?? []);

  function setEntry(at: number, entry: Entry): void {
    setEntered(entries.with(at, entry));
    setReply("");
  }
  function chooseOption(at: number, position: number): void {
    const question = questions[at];
    const option = question?.options?.[position];
    if (!question || !option) return;
    setEntry(at, choose(question, entries[at] ?? BLANK, position));
    if (isSingleChoice(questions)) onAnswer({ reply: String(option.number) });
  }
  function chooseNumber(digit: number): void {
    const open = questions.findIndex((question, at) => isNumbered(question) && entries[at]?.chosen.length === 0);
    const at = open >= 0 ? open : questions.findLastIndex(isNumbered);
    chooseOption(at, questions[at]?.options?.findIndex(({ number }) => number === digit) ?? -1);
  }
  function send(): boolean {
    if (reply) {
      onAnswer({ reply });
      return true;
    }
    setTried(true);
    if (firstOpen < 0) onAnswer({ answers: answersOf(questions, entries) });
    return firstOpen < 0;
  }

  return {
    questions,
    entries,
    faults: hasTried && !reply ? faults : [],
    firstOpen,
    needsSending: !isSingleChoice(questions) || questions.some(({ allowOther }) => allowOther),
    reply,
    setReply(text) {
      setEntered([]);
      setReply(text);
    },
    setEntry,
    chooseOption,
    chooseNumber,
    send,
    acceptSuggestions:
      suggested.length === questions.length ? () => onAnswer({ answers: answersOf(questions, suggested) }) : undefined,
  };
}
