// The sections of the rule dialog.
import { useQuery } from "@tanstack/react-query";
import { type ComponentProps, type ReactElement, type ReactNode, useState } from "react";
import { ownMethodsQuery } from "@/components/api/passkeys";
import { useIsAlone } from "@/components/settings/use-is-alone";
import { Checkbox } from "@/components/ui/checkbox";
import { Field } from "@/components/ui/field";
import { Input, Select, Textarea } from "@/components/ui/input";
import { EFFECTS } from "@/lib/contract/effects";
import { GROUP_PREFIX } from "@/lib/contract/policy";
import { ConditionsField } from "./conditions-field";
import { EFFECT_LABELS } from "./labels";
import { groupsQuery } from "./queries";
import type { RuleForm } from "./rule-form";

const WAIVABLE = ["external", "production", "money"] as const;

type TextKey = Exclude<keyof RuleForm, "then" | "where" | "waives" | "asWritten" | "notRequester" | "passkey">;

/** Folded away until it is used, or is what needs correcting. */
function Optional({ title, isOpen, children }: { title: string; isOpen: boolean; children: ReactNode }): ReactNode {
  // It must not fold again while the fault is being corrected.
  const [wasOpen, setWasOpen] = useState(isOpen);
  if (isOpen && !wasOpen) setWasOpen(true);
  return (
    <details open={wasOpen} className="space-y-3">
      <summary className="w-fit cursor-pointer text-sm font-medium">{title}</summary>
      {children}
    </details>
  );
}

export interface RuleEditor {
  form: RuleForm;
  /** As it was when the dialog opened. */
  opened: RuleForm;
  /** By the path of each field. Empty until the person has tried to submit. */
  errors: Map<string, string>;
  change: (changes: Partial<RuleForm>) => void;
}

/** Not a component, since a `Field` gives its id to the element that it holds. */
export function textInput(
  { form, change }: RuleEditor,
  key: TextKey,
  props: ComponentProps<"input"> = {},
): ReactElement<ComponentProps<"input">> {
  return (
    <Input
      autoComplete="off"
      autoCapitalize="none"
      value={form[key]}
      onChange={(event) => change({ [key]: event.target.value })}
      {...props}
    />
  );
}

function linesInput({ form, change }: RuleEditor, key: TextKey): ReactElement<ComponentProps<"textarea">> {
  return (
    <Textarea
      autoCapitalize="none"
      spellCheck={false}
      className="font-mono"
      value={form[key]}
      onChange={(event) => change({ [key]: event.target.value })}
    />
  );
}

function hasFault(errors: RuleEditor["errors"], key: string): boolean {
  return [...errors.keys()].some((field) => field.startsWith(key));
}

export function MatchFields({ editor, isOrganisation }: { editor: RuleEditor; isOrganisation?: boolean }): ReactNode {
  const { form, opened, errors, change } = editor;
  const isTeam = useIsAlone() === false;
  return (
    <fieldset className="min-w-0 space-y-3 rounded-lg border p-3">
      <legend className="px-1 text-xs text-muted">When all of these match (* is any text)</legend>
      <div className="grid grid-cols-2 gap-3 md:grid-cols-[1fr_1fr_1fr_11rem]">
        <Field label="Command" className="col-span-full">
          {textInput(editor, "command", { placeholder: "Any", className: "font-mono" })}
        </Field>
        {(isOrganisation || opened.project !== "") && (
          <Field label="Project" className="col-span-full">
            {textInput(editor, "project", { placeholder: "Any" })}
          </Field>
        )}
        <Field label="Tool">{textInput(editor, "tool", { placeholder: "Any" })}</Field>
        <Field label="Skill">{textInput(editor, "skill", { placeholder: "Any" })}</Field>
        <Field label="Agent">{textInput(editor, "agent", { placeholder: "Any" })}</Field>
        <Field label="The action">
          <Select value={form.effect} onChange={(event) => change({ effect: event.target.value })}>
            <option value="">does anything</option>
            {EFFECTS.map((effect) => (
              <option key={effect} value={effect}>
                {EFFECT_LABELS[effect]}
              </option>
            ))}
          </Select>
        </Field>
      </div>
      {isTeam && form.then !== "allow" && form.agent.trim() !== "" && (
        <p className="text-xs text-muted">People name their own agents. To bind everyone, leave the agent out.</p>
      )}
      <ConditionsField conditions={form.where} errors={errors} onChange={(where) => change({ where })} />
      {errors.has("match") && (
        <p role="alert" className="text-xs text-danger">
          {errors.get("match")}
        </p>
      )}
    </fieldset>
  );
}

export function WaiverFields({ editor }: { editor: RuleEditor }): ReactNode {
  const { form, opened, errors, change } = editor;
  return (
    <>
      <div className="grid gap-3 md:grid-cols-2">
        <fieldset className="space-y-1.5">
          <legend className="text-sm font-medium">Even if it</legend>
          {WAIVABLE.map((effect) => (
            <Checkbox
              key={effect}
              className="flex"
              checked={form.waives.includes(effect)}
              onChange={({ target }) =>
                change({
                  waives: target.checked ? [...form.waives, effect] : form.waives.filter((other) => other !== effect),
                })
              }
            >
              {EFFECT_LABELS[effect]}
            </Checkbox>
          ))}
          <p className="text-xs text-faint">
            Deleting data, secrets and what can&apos;t be undone are always asked about.
          </p>
        </fieldset>
        <Field label="Most times a day" hint="After that, a person is asked." error={errors.get("maxPerDay")}>
          {textInput(editor, "maxPerDay", { type: "number", min: 1, placeholder: "No limit" })}
        </Field>
      </div>
      {opened.asWritten && (
        <Checkbox checked={form.asWritten} onChange={({ target }) => change({ asWritten: target.checked })}>
          Only as written: with no runner, variable, redirect or other spelling
        </Checkbox>
      )}
    </>
  );
}

/** It stays mounted for a rule that asks nobody, so that its queries are answered before it is drawn. */
export function SignerFields({ editor }: { editor: RuleEditor }): ReactNode {
  const { form, opened, errors, change } = editor;
  const isTeam = useIsAlone() === false;
  const hasPasskey = Boolean(useQuery(ownMethodsQuery).data?.passkeys.length);
  const groups = useQuery(groupsQuery).data?.map(({ name }) => GROUP_PREFIX + name) ?? [];
  if (form.then !== "ask" && form.then !== "stop") return null;
  return (
    <div className="grid gap-3 md:grid-cols-[10rem_1fr]">
      <Field label="People needed" error={errors.get("approvals")}>
        {textInput(editor, "approvals", { type: "number", min: 1, max: 10, placeholder: "1" })}
      </Field>
      <Field
        label="Only these people"
        hint={`Emails${groups.length > 0 ? ` or groups (${groups.slice(0, 5).join(", ")})` : ""}, with commas between them.`}
        error={errors.get("approvers")}
      >
        {textInput(editor, "approvers", { placeholder: "Any approver" })}
      </Field>
      {(isTeam || opened.notRequester) && (
        <Checkbox
          className="col-span-full"
          checked={form.notRequester}
          onChange={({ target }) => change({ notRequester: target.checked })}
        >
          Whoever asked cannot approve
        </Checkbox>
      )}
      {(isTeam || hasPasskey || opened.passkey) && (
        <Checkbox
          className="col-span-full"
          checked={form.passkey}
          onChange={({ target }) => change({ passkey: target.checked })}
        >
          Each yes needs a passkey
        </Checkbox>
      )}
    </div>
  );
}

export function BudgetFields({ editor }: { editor: RuleEditor }): ReactNode {
  const { opened, errors } = editor;
  return (
    <Optional title="Budget" isOpen={opened.budgetSum !== "" || hasFault(errors, "budget")}>
      <div className="grid gap-3 md:grid-cols-3">
        <Field label="Add up" error={errors.get("budget.sum")}>
          {textInput(editor, "budgetSum", { placeholder: "input.cents", className: "font-mono" })}
        </Field>
        <Field label="Most in 24 hours" hint="Past that, a person is asked." error={errors.get("budget.max")}>
          {textInput(editor, "budgetMax", { inputMode: "decimal", placeholder: "No limit" })}
        </Field>
        <Field label="For each" hint="Leave empty for one total." error={errors.get("budget.per")}>
          {textInput(editor, "budgetPer", { placeholder: "input.customer", className: "font-mono" })}
        </Field>
      </div>
    </Optional>
  );
}

export function ExampleFields({ editor }: { editor: RuleEditor }): ReactNode {
  const { opened, errors } = editor;
  return (
    <Optional
      title="Examples"
      isOpen={opened.shouldMatch + opened.shouldNotMatch !== "" || hasFault(errors, "examples")}
    >
      <p className="text-xs text-faint">
        One to a line: a command, or a call such as {'{"tool": "refund", "input": {"cents": 20}}'}. They are checked at
        every save, and never run.
      </p>
      <div className="grid gap-3 md:grid-cols-2">
        <Field label="Should match" error={errors.get("examples.match")}>
          {linesInput(editor, "shouldMatch")}
        </Field>
        <Field label="Should not match" error={errors.get("examples.notMatch")}>
          {linesInput(editor, "shouldNotMatch")}
        </Field>
      </div>
    </Optional>
  );
}
