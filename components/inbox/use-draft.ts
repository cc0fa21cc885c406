import { useState } from "react";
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
} from "@/components/decision/draft";
import type { Question } from "@/lib/contract/question";
import type { AnswerBody } from "./use-card-commands";

export interface Draft {
  entries: Entry[];
  /** Empty until the person has tried to send. */
  faults: (string | undefined)[];
  /** The position of the first question that lacks a good answer, or -1. */
  firstOpen: number;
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
export function useDraft(questions: Question[], onAnswer: (body: AnswerBody) => void): Draft {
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
    entries,
    faults: hasTried && !reply ? faults : [],
    firstOpen,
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
