import type { Json } from "@/lib/contract/json";
import { holdsMask, MASK } from "@/lib/contract/mask";
import type { DecisionRequest } from "@/lib/contract/request";
import type { SkillDefinition } from "@/lib/contract/skill";
import { FieldSet, shapesOf } from "./field-set";
import type { Field } from "./model";
import { gatherProposals } from "./proposals";
import { withinBudget } from "./schema/budget";
import { compileSchema, type CompiledSchema } from "./schema/compile";
import type { Agenda } from "./types";

function proposedValues(
  request: DecisionRequest,
  skill: SkillDefinition | undefined,
  schema: CompiledSchema,
): { field: Field; values: Json[] }[] {
  const fields = new FieldSet(schema.fields.root, schema.fields);
  const listed = new Set(request.questions?.map(({ id }) => id));
  const values = Object.fromEntries(Object.entries(request.values ?? {}).filter(([id]) => !listed.has(id)));
  const candidates = request.candidates?.filter(({ field }) => !listed.has(field));
  const proposals = gatherProposals({ ...request, values, candidates, questions: undefined }, skill, fields);
  return fields.all().map((field) => ({ field, values: proposals.of(field).map(({ value }) => value) }));
}

/**
 * A mask passes the schema wherever it stands, so what it stands for must pass now, while it is still here. It cannot
 * be put to a person either. `plans` are those of the two requests.
 */
export function findUnfitProposal(
  original: DecisionRequest,
  masked: DecisionRequest,
  skill: SkillDefinition | undefined,
  plans: Agenda[],
): { id: string; cause: string } | undefined {
  const written = skill?.schema ?? original.schema;
  if (!written) return undefined;
  const schema = compileSchema(written);
  return withinBudget(() => {
    const after = proposedValues(masked, skill, schema).filter(({ values }) => holdsMask(values));
    const maskedIds = new Set(after.map(({ field }) => field.id));
    for (const { field, values } of proposedValues(original, skill, schema)) {
      const { id } = field;
      if (holdsMask(values))
        return { id, cause: `It holds ${MASK}, which only stands for a value. Send the value itself.` };
      if (!maskedIds.has(id)) continue;
      // A settled field has passed. One that waits for an answer must fit whatever that answer may ask of it.
      const shapes = plans.some(({ awaited }) => awaited.includes(id)) ? shapesOf(field) : [];
      const fault = shapes.flatMap((shape) => values.map((value) => shape.faultIn(value))).find(Boolean);
      if (fault) return { id, cause: `It ${fault}.` };
      if (plans.some(({ questions }) => questions.some((question) => question.id === id)))
        return { id, cause: "It is in doubt, and holds a secret, which Sayso never asks about." };
    }
    return undefined;
  });
}
