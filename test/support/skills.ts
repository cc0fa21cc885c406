/** An action, then what that action needs, then a last yes or no. */
export const ONTOLOGY = {
  description: "Creates and queries entries of a knowledge graph.",
  effects: ["local_edit"],
  schema: {
    type: "object",
    properties: {
      action: { enum: ["create", "query"], "x-role": "action" },
      target_type: { enum: ["Task", "Project", "Document"], "x-when": { action: ["create"] } },
      write_policy: { enum: ["append", "merge", "dry_run"], "x-when": { action: ["create"] } },
      overwrite_existing_data: {
        type: "boolean",
        "x-role": "gate",
        "x-when": { action: ["create"] },
        "x-effects": { true: ["destructive"] },
      },
    },
    required: ["action"],
  },
};

export function menuSkill(fields: Record<string, unknown[]>, effects = ["read"]) {
  const properties = Object.fromEntries(Object.entries(fields).map(([name, values]) => [name, { enum: values }]));
  return { effects, schema: { type: "object", properties, required: Object.keys(fields) } };
}

export function labels(decision: any, at = 0): string[] {
  return decision.stage.questions[at].options.map((option: any) => option.label);
}

export function asked(decision: any): string[] {
  return decision.stage?.kind === "questions" ? decision.stage.questions.map((question: any) => question.id) : [];
}
