import { useMemo, useState, type ReactNode } from "react";
import { useMe } from "@/components/api/me";
import { Button } from "@/components/ui/button";
import { Field } from "@/components/ui/field";
import { Input, Textarea } from "@/components/ui/input";
import { parseObject } from "@/components/ui/parse-object";
import { useAfterPause } from "@/components/ui/use-after-pause";
import { LIMITS } from "@/lib/contract/limits";
import type { Skill } from "@/lib/contract/skill";
import { DESCRIPTION_LENGTH, skillNameFor } from "@/lib/contract/tool-definition";
import { EffectPicker } from "./effects";
import { readSchemaText, type SkillForm } from "./form";
import { JsonField } from "./json-field";
import { PreviewPane } from "./preview-pane";
import { RegisterDialog } from "./register-dialog";
import { ToolPicker } from "./tool-picker";

interface PlaygroundProps {
  form: SkillForm;
  onChange: (changes: Partial<SkillForm>) => void;
  onSchemaText: (text: string) => void;
  onTry: (form: SkillForm) => void;
  onRegistered: (skills: Skill[]) => void;
}

/** A skill and a request on one side, and on the other what a person would be asked. */
export function Playground({ form, onChange, onSchemaText, onTry, onRegistered }: PlaygroundProps): ReactNode {
  const me = useMe();
  const isAdmin = me.role === "admin";
  const [isRegistering, setRegistering] = useState(false);
  const [isMoreOpen, setMoreOpen] = useState(false);
  const paused = useAfterPause(form);
  const { schema, found, error } = useMemo(() => readSchemaText(paused.schema), [paused.schema]);
  const parsed = {
    extras: parseObject(paused.extras),
    values: parseObject(paused.values),
    rest: parseObject(paused.rest),
  };
  const { extras, values, rest } = parsed;
  const name = skillNameFor(form.name);
  const isEmpty = paused.schema.trim() === "";
  const definition =
    schema && !isEmpty && extras.value ? { ...extras.value, effects: paused.effects, schema } : undefined;
  const request = values.value &&
    rest.value && {
      skill: skillNameFor(paused.name) || "draft",
      values: values.value,
      text: paused.text.trim() || undefined,
      ...rest.value,
    };
  const description = form.description.trim();

  const fieldOf = (key: keyof typeof parsed): { text: string; error?: string; onChange: (text: string) => void } => ({
    text: form[key],
    error: parsed[key].error,
    onChange: (text) => onChange({ [key]: text }),
  });
  return (
    <div className="grid items-start gap-x-6 gap-y-4 lg:grid-cols-2 lg:grid-rows-[auto_1fr]">
      <div className="min-w-0 space-y-4">
        {isAdmin && (
          <form
            hidden={Boolean(found)}
            className="flex items-start gap-2"
            onSubmit={(event) => {
              event.preventDefault();
              setRegistering(name !== "");
            }}
          >
            <Field
              label="Name"
              className="min-w-0 flex-1"
              hint={name !== form.name.trim() && `Agents will ask for it as ${name}.`}
              error={form.name !== "" && name === "" ? "A name needs a letter from a to z, or a digit." : undefined}
            >
              <Input
                required
                autoCapitalize="off"
                spellCheck={false}
                maxLength={200}
                value={form.name}
                onChange={({ target }) => onChange({ name: target.value })}
              />
            </Field>
            <Button type="submit" variant="primary" className="mt-6.5" disabled={!definition}>
              Register as a skill
            </Button>
          </form>
        )}
        <JsonField
          label="Schema"
          hint="A JSON Schema, or paste whole MCP, Anthropic or OpenAI tools, one or a list."
          rows={12}
          text={form.schema}
          error={error}
          onChange={onSchemaText}
        />
      </div>
      <div className="min-w-0 lg:sticky lg:top-4 lg:row-span-2">
        {found ? (
          <ToolPicker found={found} onTry={onTry} onRegistered={onRegistered} />
        ) : (
          <PreviewPane
            trial={definition && request && { draft: definition, request }}
            whyNone={isEmpty ? "Paste a schema or a tool to see its questions." : "Mend the JSON to see the questions."}
            project={paused.project ?? me.projects?.[0]}
          />
        )}
      </div>
      <div hidden={Boolean(found)} className="min-w-0 space-y-4">
        <Field label="What the user said" hint="Their own words can suggest answers, and never give one.">
          <Textarea
            rows={1}
            maxLength={LIMITS.textLength}
            className="field-sizing-content"
            value={form.text}
            onChange={({ target }) => onChange({ text: target.value })}
          />
        </Field>
        <JsonField label="Values" hint="What the agent already knows." rows={3} {...fieldOf("values")} />
        <EffectPicker effects={form.effects} onChange={(effects) => onChange({ effects })} />
        <details
          open={isMoreOpen || Boolean(form.rest || form.extras)}
          onToggle={({ currentTarget }) => setMoreOpen(currentTarget.open)}
          className="space-y-3"
        >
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
          <Field label="Description">
            <Textarea
              rows={2}
              maxLength={DESCRIPTION_LENGTH}
              value={form.description}
              onChange={({ target }) => onChange({ description: target.value })}
            />
          </Field>
        )}
      </div>
      {isRegistering && definition && paused === form && (
        <RegisterDialog
          title={`Register ${name}`}
          tools={[{ name, definition: { ...(description && { description }), ...definition } }]}
          project={form.project}
          onRegistered={onRegistered}
          onClose={() => setRegistering(false)}
        />
      )}
    </div>
  );
}
