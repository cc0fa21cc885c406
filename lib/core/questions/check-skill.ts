import type { SkillDefinition } from "@/lib/contract/skill";
import { Refusal, refuseField } from "@/lib/core/refusal";
import { FieldSet } from "./field-set";
import { interpret } from "./interpret";
import type { Field } from "./model";
import { Proposals } from "./proposals";
import { spend, withinBudget } from "./schema/budget";
import { compileSchema } from "./schema/compile";
import { quote } from "./values";

const STEPS_PER_FIELD = 10;

function refuseMisfits(field: Field, proposals: Proposals, path: string): void {
  const { shape, isGroup, layers } = field;
  // What a conditional field takes is known only once a request has settled the rest.
  if (isGroup || layers.length > 0) return;
  const refuse = (cause: string): Refusal => refuseField("invalid_schema", `${path}.${field.id}`, cause);
  for (const { value } of proposals.of(field)) {
    if (shape.isSecret) throw refuse("A template cannot hold a secret.");
    const meaning = interpret(value, { shape, choices: new Set(shape.menu.choices), ruledOut: () => undefined });
    if ("reason" in meaning) throw refuse(meaning.reason);
    if (meaning.isGuess) throw refuse(`It is not an exact match. Did you mean ${quote(meaning.value)}?`);
  }
}

/** Refuses a skill that could never be planned, with the path and the cause. */
export function checkSkill({ schema, templates = {} }: SkillDefinition): void {
  const compiled = compileSchema(schema).fields;
  withinBudget(() => {
    for (const [name, values] of Object.entries(templates)) {
      const path = `templates.${name}`;
      spend(STEPS_PER_FIELD * compiled.all().length);
      const fields = new FieldSet(compiled.root, compiled);
      const proposals = new Proposals(fields);
      try {
        proposals.addMembers(fields.root, values, { source: "template" }, path);
      } catch (error) {
        throw error instanceof Refusal ? new Refusal("invalid_schema", error.message, error.hints) : error;
      }
      for (const field of fields.all()) refuseMisfits(field, proposals, path);
    }
  });
}
