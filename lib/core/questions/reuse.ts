// The one question about a request's carried values, and what people have said of each.
import type { Json, JsonObject } from "@/lib/contract/json";
import type { Question, SettledValue } from "@/lib/contract/question";
import { count } from "./values";

const PREFIX = "carry:";
export const USE_PRIOR = "prior";
export const RECONFIRM = "reconfirm";
/** Said on a gate, where no menu offers it. */
export const CHANGE = "change";

export function isReuseId(id: string): boolean {
  return id.startsWith(PREFIX);
}

/** It names the fields, so that an answer never covers a value that turned up after it was given. */
function reuseId(fieldIds: string[]): string {
  return PREFIX + fieldIds.map((id) => id.replace(/[%,]/g, encodeURIComponent)).join();
}

export function fieldsOfReuseId(id: string): string[] {
  const fields = isReuseId(id) ? id.slice(PREFIX.length).split(",") : [];
  return fields.map((field) => field.replace(/%2[5C]/g, decodeURIComponent));
}

/** The last word on each field's carried value. */
export function reuseReplies(answers: JsonObject[]): Map<string, Json> {
  const given = answers.flatMap((stage) => Object.entries(stage));
  return new Map(given.flatMap(([id, reply]) => fieldsOfReuseId(id).map((field) => [field, reply] as const)));
}

export function changeAnswer(fieldId: string): JsonObject {
  return { [reuseId([fieldId])]: CHANGE };
}

/** It spells every value out, since a batch shares an answer among the items whose questions read the same. */
export function askToReuse(values: SettledValue[], isForbidden: boolean): Question {
  const isOne = values.length === 1;
  const earlier = `${isOne ? "It was" : "They were"} confirmed earlier in this run.`;
  return {
    id: reuseId(values.map(({ id }) => id)),
    title: `Use the same ${isOne ? "value" : count(values.length, "value")} again?`,
    type: "choice",
    reason: isForbidden ? `${earlier} A rule denies this request unless something changes.` : earlier,
    options: [
      {
        number: 1,
        label: "Use prior confirmation",
        value: USE_PRIOR,
        description: values.map(({ title, label }) => `${title}: ${label}`).join(" · "),
      },
      { number: 2, label: "Reconfirm", value: RECONFIRM },
    ],
  };
}
