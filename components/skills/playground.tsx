import { useState, type ReactNode } from "react";
import { useMe } from "@/components/api/me";
import { Button } from "@/components/ui/button";
import { parseObject } from "@/components/ui/parse-object";
import { useAfterPause } from "@/components/ui/use-after-pause";
import { EffectPicker } from "./effects";
import type { Starter } from "./examples";
import { formatObject, JsonField } from "./json-field";
import { PreviewPane, type Trial } from "./preview-pane";
import { RegisterDialog } from "./register-dialog";

/** A schema and values on one side, and on the other what a person would be asked. */
export function Playground({ starter }: { starter: Starter }): ReactNode {
  const { name, description, templates, states, project } = starter;
  const isAdmin = useMe().role === "admin";
  const [isRegistering, setRegistering] = useState(false);
  const [form, setForm] = useState({
    effects: starter.effects ?? [],
    schema: formatObject(starter.schema),
    values: formatObject(starter.values),
    rest: formatObject(starter.rest),
    extras: formatObject({ ...(templates && { templates }), ...(states && { states }) }),
  });
  const paused = useAfterPause(form);
  const schema = parseObject(paused.schema);
  const extras = parseObject(paused.extras);
  const values = parseObject(paused.values);
  const rest = parseObject(paused.rest);
  const parsed = { schema, extras, values, rest };
  const draft = schema.value &&
    extras.value && { description, ...extras.value, effects: paused.effects, schema: schema.value };
  const request = values.value && rest.value && { skill: name, values: values.value, ...rest.value };
  const trial: Trial | undefined = draft && request && { draft, request };

  const fieldOf = (key: keyof typeof parsed): { text: string; error?: string; onChange: (text: string) => void } => ({
    text: form[key],
    error: parsed[key].error,
    onChange: (text) => setForm({ ...form, [key]: text }),
  });
  return (
    <div className="grid items-start gap-6 lg:grid-cols-2">
      <div className="min-w-0 space-y-4">
        <JsonField
          label="Schema"
          hint="JSON Schema, as zod, Pydantic or an MCP server writes it."
          rows={16}
          {...fieldOf("schema")}
        />
        <JsonField label="Values" hint="What the agent already knows." rows={3} {...fieldOf("values")} />
        <EffectPicker effects={form.effects} onChange={(effects) => setForm({ ...form, effects })} />
        <details open={Boolean(starter.rest ?? templates ?? states)} className="space-y-3">
          <summary className="text-sm font-medium text-muted">More</summary>
          <JsonField
            label="Rest of the request"
            hint="Such as candidates, template, transition or confidence."
            rows={6}
            {...fieldOf("rest")}
          />
          <JsonField label="Rest of the skill" hint="Its templates and states." rows={6} {...fieldOf("extras")} />
        </details>
        {isAdmin && (
          <Button disabled={!draft || paused !== form} onClick={() => setRegistering(true)}>
            Register as a skill
          </Button>
        )}
      </div>
      <PreviewPane trial={trial} project={project ?? undefined} />
      {isRegistering && draft && (
        <RegisterDialog name={name} definition={draft} onClose={() => setRegistering(false)} />
      )}
    </div>
  );
}
