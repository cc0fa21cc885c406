import type { z } from "zod";
import type { sharedFieldSchema } from "@/lib/contract/events/judging";
import type { Effect } from "@/lib/contract/effects";
import type { Json, JsonObject } from "@/lib/contract/json";
import type { Question, SettledValue } from "@/lib/contract/question";
import type { DecisionRequest } from "@/lib/contract/request";
import type { SkillDefinition } from "@/lib/contract/skill";
import type { Found } from "@/lib/core/actions/findings";

/** Everything outside the request that planning consults. The record holds or names it, so that replay can recompute. */
export interface QuestionContext {
  skill: {
    name: string;
    version: number;
    byAdmin: boolean;
    inProject?: boolean;
    byUntrusted?: boolean;
    definition: SkillDefinition;
  } | null;
  /** How often people chose each value of this skill's fields. */
  history: { field: string; value: Json; count: number }[];
  /** Values that a person confirmed earlier in this run, newest first. `field` is the `x-same-as` name, or else the id. */
  carried: { field: string; value: Json; skill: string | null; decisionId: string }[];
  /** `parameters` holds what people chose for the attempt that this one retries, by field id. */
  retry: { decisionId: string; error: string | null; parameters: JsonObject } | null;
  /** In a step of a plan: its fields that other steps take too. */
  shared?: SharedField[];
}

export type SharedField = z.infer<typeof sharedFieldSchema>;

/** How a field that could be shared between steps stands. */
export interface FieldStanding {
  id: string;
  sameAs?: string;
  /** One that is `unsure` waits, as one that is `waiting` does, and what it will take is not yet known. */
  kind: "settled" | "open" | "waiting" | "unsure" | "absent";
  value?: Json;
  source?: string;
}

export interface AgendaInput {
  request: DecisionRequest;
  context: QuestionContext;
  threshold: number;
  /** When the decision was created, which is what "tomorrow" in its `text` counts from. */
  askedAt: string;
  /** What people answered, one object for each stage so far. */
  answers: JsonObject[];
  /** The effects of the action, skill and request, waived ones included. They decide whether carrying is silent. */
  effects: Effect[];
}

export interface Agenda {
  /** The next stage. Empty when nothing is open. */
  questions: Question[];
  /** Another stage of questions may follow this one. */
  moreStages: boolean;
  /** A tie, an invalid value with no near match, missing free text, over nine options or a forbidden transition. */
  blocked: boolean;
  /** A lone, directly listed yes/no. It is asked as the gate, so that No denies; `parameters` holds its `true`. */
  gateQuestion: { id: string; title: string } | null;
  values: SettledValue[];
  /** The values so far, nested. Once nothing is open they validate against the schema. */
  parameters: JsonObject;
  /** Only where the context has `shared`. */
  standings?: FieldStanding[];
  /** Some value is under a key that the schema does not name. */
  hasOtherValues?: boolean;
  /** The ids of the fields that a person has yet to settle. */
  awaited: string[];
  /** The effects that the schema declares for the values chosen so far. */
  effects: Effect[];
  /** The risks that those values' own words admit to, and those of the listed options chosen so far. */
  admitted: Found[];
  /** The titles of the listed questions that nobody has said no to, the gate's aside. */
  proposed: string[];
  /** The values that later decisions of the run may reuse once a person has confirmed them, and under what name. */
  carriable: { id: string; name: string }[];
  /** The carried values that nobody has said to use here. Absent if there is none. */
  reused?: {
    values: SettledValue[];
    /** All that the request, its schema and its values tell of is reading and local edits. */
    isHarmless: boolean;
    /** The next stage has room for a question about them, and no further one can turn up. */
    canAskNow: boolean;
  };
  /** Nothing would be asked but for the request's `text`. */
  isOpenForText?: boolean;
  /** A person changed a carried value at the gate. */
  wasChanged?: true;
}
