import { parseJson } from "@/components/ui/parse-object";
import { type Effect, EFFECTS } from "@/lib/contract/effects";
import { isJsonObject, type JsonObject } from "@/lib/contract/json";
import { findTools, type FoundTools, skillNameFor, type Tool } from "@/lib/contract/tool-definition";
import type { Example } from "./examples";
import { formatObject } from "./format-object";

/** All that the playground holds, as it was typed. */
export interface SkillForm {
  name: string;
  description: string;
  /** Whom it is for: a project, null for all, or undefined while nobody has said. */
  project?: string | null;
  effects: Effect[];
  schema: string;
  extras: string;
  text: string;
  values: string;
  rest: string;
}

export const BLANK_SKILL_FORM: SkillForm = {
  name: "",
  description: "",
  effects: [],
  schema: "",
  extras: "",
  text: "",
  values: "",
  rest: "",
};

export function formOfTool({ name = "", definition }: Tool): SkillForm {
  const { description, effects, schema, ...extras } = definition;
  return {
    ...BLANK_SKILL_FORM,
    name,
    description: typeof description === "string" ? description : "",
    effects: [effects].flat().flatMap((given) => EFFECTS.filter((effect) => effect === given)),
    schema: formatObject(schema),
    extras: formatObject(extras),
  };
}

/** It has no name, so that nothing is registered under an example's. */
export function formOfExample({ definition, values, rest }: Example): SkillForm {
  return { ...formOfTool({ definition }), values: formatObject(values), rest: formatObject(rest) };
}

export type SchemaText = { schema?: JsonObject; found?: FoundTools; error?: string };

/** The schema field takes a schema, or tools. */
export function readSchemaText(text: string): SchemaText {
  const { value, error } = parseJson(text);
  if (error !== undefined) return { error };
  const found = findTools(value);
  if (found) return found.tools.length > 0 ? { found } : { error: found.faults.slice(0, 3).join(" ") };
  return isJsonObject(value) ? { schema: value } : { error: "This must be a schema or a tool, in curly braces." };
}

function fieldsOf(schema: JsonObject): string[] {
  return isJsonObject(schema.properties) ? Object.keys(schema.properties) : [];
}

function isStill({ definition }: Example, schema: JsonObject): boolean {
  const [own, now] = [fieldsOf(definition.schema), fieldsOf(schema)];
  return own.filter((name) => now.includes(name)).length > own.length / 2;
}

/** What the person changed in an example, without what the example brought. */
function withoutExample(form: SkillForm, example: Example): SkillForm {
  const brought = formOfExample(example);
  const isOwn = ([key, value]: [string, unknown]): boolean => String(value) !== String(brought[key as keyof SkillForm]);
  return { ...BLANK_SKILL_FORM, ...Object.fromEntries(Object.entries(form).filter(isOwn)) };
}

/**
 * The form after its schema field has changed, and where that belongs: in the same draft, in one that takes this one's
 * place, or in another beside it, since it is about another skill.
 */
export function withSchemaText(
  form: SkillForm,
  text: string,
  example?: Example,
): { form: SkillForm; goes: "here" | "instead" | "beside" } {
  const { schema, found } = readSchemaText(text);
  const staysExample = !found && (!schema || text.trim() === "" || (example && isStill(example, schema)));
  const own = example && !staysExample ? withoutExample(form, example) : form;
  const goes = own === form ? "here" : "instead";
  if (!found) return { form: { ...own, schema: text }, goes };

  const [tool] = found.tools.length + found.faults.length === 1 ? found.tools : [];
  const filled = tool ? formOfTool(tool) : { ...BLANK_SKILL_FORM, schema: text };
  const isSameSkill = own.name === "" || (tool && skillNameFor(tool.name ?? own.name) === skillNameFor(own.name));
  if (!isSameSkill) return { form: filled, goes: "beside" };
  return {
    goes,
    form: {
      ...own,
      name: own.name || filled.name,
      description: filled.description || own.description,
      effects: [...new Set([...own.effects, ...filled.effects])],
      schema: filled.schema,
      extras: filled.extras || own.extras,
    },
  };
}
