import { useEffect, useState, type ReactNode } from "react";
import { useMe } from "@/components/api/me";
import { Button } from "@/components/ui/button";
import { EffectPicker } from "./effects";
import type { Starter } from "./examples";
import { formatObject, JsonField, parseObject } from "./json-field";
import { PreviewPane, type Trial } from "./preview-pane";
import { RegisterDialog } from "./register-dialog";

const TYPING_PAUSE_MS = 250;

function useAfterPause<Value>(value: Value): Value {
  const [paused, setPaused] = useState(value);
  useEffect(() => {
    const timer = setTimeout(() => setPaused(value), TYPING_PAUSE_MS);
    return () => clearTimeout(timer);
  }, [value]);
  return paused;
}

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
  });
  const paused = useAfterPause(form);
  const parsed = {
    schema: parseObject(paused.schema),
    values: parseObject(paused.values),
    rest: parseObject(paused.rest),
  };
  const draft = parsed.schema.value && {
    description,
    templates,
    states,
    effects: paused.effects,
    schema: parsed.schema.value,
  };
  const request = parsed.values.value &&
    parsed.rest.value && { skill: name, values: parsed.values.value, ...parsed.rest.value };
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
        <details open={starter.rest !== undefined} className="space-y-2">
          <summary className="text-sm font-medium text-muted">More</summary>
          <JsonField
            label="Rest of the request"
            hint="Such as candidates, template, transition or confidence."
            rows={6}
            {...fieldOf("rest")}
          />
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
