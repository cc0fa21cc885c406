import { isJsonObject, type Json, type JsonObject } from "@/lib/contract/json";
import type { Question } from "@/lib/contract/question";
import { valueAt } from "@/lib/core/policy/conditions";
import { own, quote, sameValue } from "@/lib/core/questions/values";
import type { DecisionState } from "./state";

/** A value that a person chose, where the action has another or leaves it out. */
export interface Correction {
  id: string;
  value: Json;
}

export function fieldsAdded(questions: Question[], answers: JsonObject): string[] {
  return questions.flatMap(({ id, leaveOut }) => {
    const answer = own(answers, id);
    return leaveOut === undefined || answer === undefined || sameValue(answer, leaveOut) ? [] : id;
  });
}

/** Approving the action as it stands would run the very value that the person turned down. */
export function correctionsOf({ request, answered }: Pick<DecisionState, "request" | "answered">): Correction[] {
  const added = answered.flatMap(({ adds = [] }) => adds);
  const latest = new Map(answered.flatMap(({ answers }) => Object.entries(answers)));
  return [...latest]
    .filter(([id, value]) => {
      const inAction = valueAt(request.action?.input, id);
      return inAction === undefined
        ? request.completeInput === true || added.includes(id)
        : !sameValue(inAction, value);
    })
    .map(([id, value]) => ({ id, value }));
}

function withValue(input: JsonObject, { id, value }: Correction): JsonObject {
  const [head = "", ...rest] = id.split(".");
  const inner = own(input, head);
  if (Object.hasOwn(input, id) || !isJsonObject(inner)) return { ...input, [id]: value };
  return { ...input, [head]: withValue(inner, { id: rest.join("."), value }) };
}

export function correctInput(input: JsonObject, corrections: Correction[]): JsonObject {
  return corrections.reduce(withValue, input);
}

export function describeCorrections(corrections: Correction[]): string {
  const changes = corrections.map(({ id, value }) => `${id} to ${quote(value)}`).join(", ");
  return `Change ${changes} in the action's input, and ask again.`;
}
