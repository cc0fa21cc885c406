import { FileUp, Plus, Trash2 } from "lucide-react";
import { useMemo, useRef, useState, type ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { FormDialog } from "@/components/ui/form-dialog";
import { Select } from "@/components/ui/input";
import { PageBody } from "@/components/ui/page";
import { ErrorState, LoadingState } from "@/components/ui/states";
import { toast } from "@/components/ui/toast";
import { useUrlState } from "@/components/ui/use-url-state";
import { LIMITS, MIB } from "@/lib/contract/limits";
import type { Skill } from "@/lib/contract/skill";
import { useSkillDrafts } from "./drafts";
import { type Example, EXAMPLES } from "./examples";
import { BLANK_SKILL_FORM, formOfExample, formOfTool, readSchemaText, type SkillForm, withSchemaText } from "./form";
import { Playground } from "./playground";
import { useVersion } from "./queries";
import { definitionOf, parametersOf } from "./skill-words";

export function keyOfNewDraft(): string {
  return `~${Date.now().toString(36)}`;
}

function keyOfExample({ name }: Example): string {
  return `~${name}`;
}

function exampleAt(key: string): Example | undefined {
  return EXAMPLES.find((example) => keyOfExample(example) === key);
}

function labelOf(key: string, form: SkillForm): string {
  if (!key.startsWith("~")) return key.replace("~", ", version ");
  const known = form.name || exampleAt(key)?.label;
  if (known) return known;
  const { schema = {}, found } = readSchemaText(form.schema);
  const names = found?.tools.map(({ name }) => name) ?? Object.keys(parametersOf({ schema }));
  return `${found ? "Tools" : "Untitled"}${names.length > 0 ? `: ${names.slice(0, 3).join(", ")}` : ""}`;
}

/** Unlike `File.text`, FileReader honours a byte-order mark, as in the UTF-16 that Windows PowerShell writes. */
function readFile(file: File, onText: (text: string) => void): void {
  if (file.size > LIMITS.bodyBytes)
    return toast(`${file.name} is larger than ${LIMITS.bodyBytes / MIB} MiB.`, "danger");
  const reader = new FileReader();
  reader.onload = () => onText(String(reader.result));
  reader.onerror = () => toast(`${file.name} could not be read.`, "danger");
  reader.readAsText(file);
}

/** The playground, and which draft is in it: an example, a version of a skill, or one of the person's own. */
export function PlaygroundTab({ onRegistered }: { onRegistered: (skills: Skill[]) => void }): ReactNode {
  const [{ from }, setUrl] = useUrlState(["from"]);
  const [drafts, save] = useSkillDrafts();
  // The address follows a moment later, and a key pressed meanwhile belongs to the new draft.
  const [move, setMove] = useState({ from, to: from });
  if (move.from !== from) setMove({ from, to: from });
  const key = move.to || (drafts.at(-1)?.[0] ?? keyOfExample(EXAMPLES[0]));
  const [isDiscarding, setDiscarding] = useState(false);
  const filePicker = useRef<HTMLInputElement>(null);

  const example = exampleAt(key);
  const version = useVersion(key);
  const skill = version.data;
  const starter = useMemo(() => {
    if (skill) return { ...formOfTool({ name: skill.name, definition: definitionOf(skill) }), project: skill.project };
    return example ? formOfExample(example) : BLANK_SKILL_FORM;
  }, [skill, example]);
  const draft = drafts.find(([other]) => other === key)?.[1];
  const form = draft ?? starter;
  const draftOptions = useMemo(() => drafts.map(([at, one]) => [at, labelOf(at, one)] as const).sort(), [drafts]);

  function open(to: string, edited?: SkillForm): void {
    if (edited) save(to, edited);
    if (to === move.to) return;
    setMove({ from, to });
    setUrl({ from: to });
  }
  function takeSchemaText(text: string): void {
    const next = withSchemaText(form, text, example);
    if (next.goes === "instead") save(key, undefined);
    open(next.goes === "here" ? key : keyOfNewDraft(), next.form);
  }
  function discard(): void {
    save(key, undefined);
    setDiscarding(false);
    if (!example && !skill) open("");
  }

  return (
    <PageBody width="wide" className="space-y-4 md:pt-6">
      <div className="flex flex-wrap items-center gap-2">
        <Select
          aria-label="Draft"
          className="w-80 max-md:w-full"
          value={key}
          onChange={({ target }) => open(target.value)}
        >
          {!draft && !example && <option value={key}>{labelOf(key, form)}</option>}
          {drafts.length > 0 && (
            <optgroup label="Your drafts">
              {draftOptions.map(([at, label]) => (
                <option key={at} value={at}>
                  {label}
                </option>
              ))}
            </optgroup>
          )}
          <optgroup label="Examples">
            {EXAMPLES.filter((one) => !drafts.some(([at]) => at === keyOfExample(one))).map((one) => (
              <option key={one.name} value={keyOfExample(one)}>
                {one.label}
              </option>
            ))}
          </optgroup>
        </Select>
        <Button onClick={() => open(keyOfNewDraft())}>
          <Plus /> New
        </Button>
        <Button onClick={() => filePicker.current?.click()}>
          <FileUp /> Open a file
        </Button>
        <input
          ref={filePicker}
          type="file"
          hidden
          onChange={({ target }) => {
            const [file] = target.files ?? [];
            if (file) readFile(file, (text) => open(keyOfNewDraft(), withSchemaText(BLANK_SKILL_FORM, text).form));
            target.value = "";
          }}
        />
        {draft && (
          <div className="ml-auto flex items-center gap-1">
            <span className="text-xs text-faint max-xl:hidden">Kept until you reload or close this tab.</span>
            <Button variant="ghost" onClick={() => setDiscarding(true)}>
              <Trash2 /> Discard
            </Button>
          </div>
        )}
      </div>
      {!draft && version.error ? (
        <ErrorState error={version.error} onRetry={version.refetch} />
      ) : !draft && version.isLoading ? (
        <LoadingState />
      ) : (
        <Playground
          form={form}
          onChange={(changes) => open(key, { ...form, ...changes })}
          onSchemaText={takeSchemaText}
          onTry={(tried) => open(keyOfNewDraft(), tried)}
          onRegistered={onRegistered}
        />
      )}
      {isDiscarding && (
        <FormDialog
          isDangerous
          title="Discard this draft?"
          description="What you typed or pasted into it is lost. No registered skill changes."
          submitLabel="Discard"
          change={{ mutate: discard, isPending: false, error: null }}
          onClose={() => setDiscarding(false)}
        />
      )}
    </PageBody>
  );
}
