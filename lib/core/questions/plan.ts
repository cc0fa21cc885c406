import type { ListedQuestion, Question } from "@/lib/contract/question";
import { Refusal } from "@/lib/core/refusal";
import type { Plan, PlanInput } from "./types";
import { describeValue, own } from "./values";

function toQuestion({ options = [], when: _when, type = "choice", ...rest }: ListedQuestion): Question {
  if (type !== "choice" && type !== "boolean") return { ...rest, type };
  const listed = type === "choice" ? options : [true, false].map((value) => ({ label: describeValue(value), value }));
  const numbered = listed
    .map((option) => (typeof option === "string" ? { label: option, value: option } : option))
    .map(({ label, value = label }, at) => ({ number: at + 1, label, value }));
  return { ...rest, type, options: numbered };
}

export function planQuestions({ request, answers: [answers] }: PlanInput): Plan {
  if (request.skill ?? request.schema) throw new Refusal("invalid_request", "Only listed questions can be planned.");
  const listed = (request.questions ?? []).map(toQuestion);
  const gate = listed.length === 1 && listed[0]?.type === "boolean" ? listed[0] : undefined;
  const values = listed.flatMap(({ id, title }) => {
    const value = own(answers, id);
    return value === undefined ? [] : [{ id, title, value, label: describeValue(value), source: "person" }];
  });
  return {
    questions: answers || gate ? [] : listed,
    moreStages: false,
    blocked: false,
    gateQuestion: gate ? { id: gate.id, title: gate.title } : null,
    values,
    parameters: gate ? { [gate.id]: true } : (answers ?? {}),
    effects: [],
  };
}
