import type { JsonObject } from "@/lib/contract/json";
import type { Question } from "@/lib/contract/question";
import type { TextCheck } from "@/lib/core/questions/reading";
import { checkAnswers } from "@/lib/core/questions/replies";
import { quote } from "@/lib/core/questions/values";
import { withinBudget } from "./budget";
import { fitsFormat, formatToCheck } from "./format-rules";
import { faultOfFormat } from "./formats";
import { compilePattern } from "./pattern";

/** Checks texts as the validator will, so that a reader can tell which kind or spelling is going to pass. */
export function createTextCheck(): TextCheck {
  const patterns = new Map<string, ReturnType<typeof compilePattern>>();
  return (text, { format, pattern }) => {
    if (format && !fitsFormat(text, formatToCheck(format, pattern))) return faultOfFormat(format);
    if (pattern === undefined) return undefined;
    const compiled = patterns.get(pattern) ?? compilePattern(pattern);
    patterns.set(pattern, compiled);
    return compiled.test(text) ? undefined : `must match the pattern ${quote(pattern)}`;
  };
}

/** As `checkAnswers`, with formats and patterns too. */
export function checkAnswersFully(answers: JsonObject, questions: Question[]): JsonObject {
  return withinBudget(() => checkAnswers(answers, questions, createTextCheck()));
}
