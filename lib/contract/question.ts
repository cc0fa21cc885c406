import { z } from "zod";
import { EFFECTS } from "./effects";
import { label, percentSchema, requestObject, word } from "./fields";
import { jsonObjectSchema, jsonSchema } from "./json";
import { LIMITS } from "./limits";

const whenSchema = jsonObjectSchema.describe("`{otherId: [values]}`");
const optionLabelSchema = z.string().trim().min(1).max(500);

const listedOptionSchema = z.union([
  optionLabelSchema,
  requestObject({
    label: optionLabelSchema,
    value: jsonSchema.optional(),
    description: z.string().max(2000).optional(),
    effects: z.array(word(EFFECTS)).max(50).optional(),
    safe: z.boolean().optional(),
    when: whenSchema.optional(),
  }),
]);

/** A question as an agent lists it in a request. */
export const listedQuestionSchema = requestObject({
  id: label(200),
  title: z.string().trim().min(1).max(2000),
  header: label(100).optional(),
  description: z.string().max(2000).optional(),
  schema: jsonObjectSchema.optional().describe("A JSON Schema that a typed answer must fit."),
  type: word(["choice", "boolean", "number", "text"]).optional(),
  options: z.array(listedOptionSchema).max(LIMITS.optionsPerQuestion).optional(),
  multiple: z.boolean().optional(),
  allowOther: z.boolean().optional(),
  suggestion: jsonSchema.optional(),
  confidence: percentSchema.optional(),
  min: z.number().optional(),
  max: z.number().optional(),
  when: whenSchema.optional(),
}).meta({ id: "ListedQuestion" });

export const candidateSchema = requestObject({
  field: label(200),
  value: jsonSchema,
  source: label(200).optional(),
  priority: z.number().optional(),
  confidence: percentSchema.optional(),
});

const optionSchema = z.object({
  number: z.number().optional().describe("Absent in a searchable pick."),
  label: z.string(),
  value: jsonSchema,
  description: z.string().optional(),
  suggested: z.boolean().optional(),
  safe: z.boolean().optional(),
  effects: z.array(z.enum(EFFECTS)).optional(),
  source: z.string().optional().describe("Who proposed this value, when rivals tie."),
});

const plainControlSchema = z.object({
  type: z.enum(["choice", "boolean", "number", "text", "list", "pick", "object", "map", "tuple", "union", "json"]),
  options: z.array(optionSchema).optional(),
  multiple: z.boolean().optional(),
  allowOther: z.boolean().optional(),
  min: z.number().optional().describe("The least value, length of text, or count of items, keys or options."),
  max: z.number().optional(),
  integer: z.boolean().optional(),
  multipleOf: z.number().optional(),
  itemType: z.enum(["text", "number", "boolean"]).optional().describe("What a list of plain values holds."),
  format: z.string().optional().describe("Of text, as in JSON Schema: `date`, `date-time`, `time`, `email` and so on."),
  pattern: z.string().optional().describe("A regular expression that text must match."),
  examples: z.array(jsonSchema).optional().describe("Values that fit. They are not suggestions."),
  nullable: z.boolean().optional().describe("`null` is an answer too."),
});

/** How one value is entered: the whole answer to a question, or a part of it. */
export interface Control extends z.infer<typeof plainControlSchema> {
  members?: Member[];
  item?: Control;
  key?: Control;
  branches?: Branch[];
}
export interface Branch extends Control {
  title: string;
  description?: string;
}
export interface Member extends Branch {
  name: string;
  optional?: boolean;
}

const innerControl = z.lazy((): z.ZodType<Control> => controlSchema);
const controlShape = {
  ...plainControlSchema.shape,
  members: z
    .array(z.lazy((): z.ZodType<Member> => memberSchema))
    .optional()
    .describe("Of an object by name, or of a tuple in order."),
  item: innerControl.optional().describe("Each item of a list, value of a map, or value under an object's other keys."),
  key: innerControl.optional().describe("Each key of a map, where not any text will do."),
  branches: z
    .array(z.lazy((): z.ZodType<Branch> => branchSchema))
    .optional()
    .describe("The kinds of a union. Answer with a value of one of them."),
};
const branchShape = { title: z.string(), description: z.string().optional(), ...controlShape };
const controlSchema: z.ZodType<Control> = z.object(controlShape).meta({ id: "Control" });
const branchSchema: z.ZodType<Branch> = z.object(branchShape).meta({ id: "Branch" });
const memberSchema: z.ZodType<Member> = z
  .object({ name: z.string(), optional: z.boolean().optional(), ...branchShape })
  .meta({ id: "Member" });

/** A question as a person sees it. */
export const questionSchema = z
  .object({
    id: z.string(),
    title: z.string(),
    header: z.string().optional(),
    description: z.string().optional(),
    ...controlShape,
    sent: jsonSchema.optional().describe("What the agent sent, which does not fit. It is there to be corrected."),
    omitsSecrets: z.boolean().optional().describe("The value has secret parts, which an answer must leave out."),
    suggestion: jsonSchema.optional(),
    confidence: z.number().optional().describe("How sure the agent is of the suggestion."),
    fromWords: z.string().optional().describe("The words of the request's `text` that the suggestion came from."),
    leaveOut: jsonSchema.optional().describe("For an optional field: the answer that is as good as leaving it out."),
    reason: z.string().optional().describe("Why this is asked, in plain words."),
  })
  .meta({ id: "Question" });

export const settledValueSchema = z.object({
  id: z.string(),
  title: z.string(),
  value: jsonSchema,
  label: z.string().describe("The value as a person reads it."),
  source: z.string().describe("`person`, `agent`, `derived`, `carried`, `template`, or a candidate's own source."),
  note: z.string().optional().describe("Where it came from, in plain words."),
  confirmedIn: z.string().optional().describe("For a carried value: the decision in which a person confirmed it."),
  silent: z.boolean().optional().describe("Certain enough to fold away on a question card. A gate shows it in full."),
});

export type ListedQuestion = z.infer<typeof listedQuestionSchema>;
export type Option = z.infer<typeof optionSchema>;
export type Question = z.infer<typeof questionSchema>;
export type SettledValue = z.infer<typeof settledValueSchema>;
