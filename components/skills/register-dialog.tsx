import { useMutation, useQuery, useQueryClient } from "@tanstack/react-query";
import { useState, type ReactNode } from "react";
import { api, ApiError, checkedBody } from "@/components/api/client";
import { projectsQuery } from "@/components/api/projects";
import { Field } from "@/components/ui/field";
import { FormDialog } from "@/components/ui/form-dialog";
import { plural } from "@/components/ui/format";
import { Select } from "@/components/ui/input";
import { Notice } from "@/components/ui/notice";
import { toast } from "@/components/ui/toast";
import { registerSkill } from "@/lib/contract/endpoints/skills";
import type { Skill } from "@/lib/contract/skill";
import type { Tool } from "@/lib/contract/tool-definition";
import { formOfTool } from "./form";
import { skillsQuery } from "./queries";
import { consequencesOfRegistering, placeOf } from "./skill-words";

const EVERY = "*";

interface RegisterDialogProps {
  title: string;
  submitLabel?: string;
  tools: Required<Tool>[];
  /** Whom they are for at first. Undefined leaves the choice open, so that nobody gets every project by accident. */
  project: string | null | undefined;
  onRegistered?: (skills: Skill[]) => void;
  onClose: () => void;
}

/** One that is refused holds up no other. Sending them all again is harmless, since an unchanged one adds no version. */
async function registerEach(tools: Required<Tool>[], project: string | null, seen: Skill[]): Promise<Skill[]> {
  const skills: Skill[] = [];
  const refused: string[] = [];
  let last: ApiError | undefined;
  for (const { name, definition } of tools) {
    try {
      const body = checkedBody(registerSkill, definition);
      const replaces = seen.find((skill) => skill.name === name && skill.project === project)?.version ?? 0;
      const query = { project: project ?? undefined, replaces };
      skills.push(await api(registerSkill, { params: { name }, query, body }));
    } catch (error) {
      if (!(error instanceof ApiError) || error.problem.code === "unreachable") throw error;
      last = error;
      refused.push(`${name}: ${error.message}`);
    }
  }
  if (!last) return skills;
  const done = tools.length > 1 ? [`Registered ${skills.length} of ${tools.length}.`] : [];
  throw new ApiError({ ...last.problem, errors: undefined, detail: [...done, ...refused].join(" ") });
}

export function RegisterDialog(props: RegisterDialogProps): ReactNode {
  const { title, submitLabel = "Register", tools, onRegistered, onClose } = props;
  const client = useQueryClient();
  const projects = useQuery(projectsQuery).data?.map(({ name }) => name) ?? [];
  // Only what the dialog has told of is replaced, so it does not follow others' changes until one is refused.
  const { data: newest } = useQuery(skillsQuery);
  const [seen, setSeen] = useState(newest);
  if (!seen && newest) setSeen(newest);
  const skills = seen ?? [];
  const [scope, setScope] = useState(props.project === null ? EVERY : (props.project ?? ""));
  const project = scope === EVERY ? null : scope;
  const register = useMutation({
    mutationFn: (_form: FormData) =>
      registerEach(tools, project, skills).finally(() => client.invalidateQueries(skillsQuery)),
    onError: () => setSeen(client.getQueryData(skillsQuery.queryKey)),
    onSuccess(registered) {
      const [only] = registered.length === 1 ? registered : [];
      toast(`Registered ${only ? `${only.name}, version ${only.version}` : plural(registered.length, "skill")}.`);
      onClose();
      onRegistered?.(registered);
    },
  });
  const told = tools.map((tool) => {
    const namesakes = skills.filter(({ name }) => name === tool.name);
    return { name: tool.name, lines: consequencesOfRegistering(project, formOfTool(tool).effects, namesakes) };
  });
  const notable = scope === "" || register.isPending ? [] : told.filter(({ lines }) => lines.length > 0);

  return (
    <FormDialog submitLabel={submitLabel} change={register} title={title} onClose={onClose}>
      <Field label="For" hint={scope && `Agents in ${placeOf(project)} can then ask by name.`}>
        <Select required value={scope} onChange={(event) => setScope(event.target.value)}>
          <option value="" disabled>
            Choose…
          </option>
          <option value={EVERY}>Every project</option>
          {[...new Set([...projects, project || "default"])].map((name) => (
            <option key={name} value={name}>
              Only {name}
            </option>
          ))}
        </Select>
      </Field>
      <div aria-live="polite" className="space-y-2 empty:hidden">
        {notable.map(({ name, lines }) => (
          <Notice key={name} tone="warning">
            {tools.length > 1 && <p className="font-medium">{name}</p>}
            <ul className="list-disc space-y-0.5 pl-4">
              {lines.map((line) => (
                <li key={line}>{line}</li>
              ))}
            </ul>
          </Notice>
        ))}
      </div>
    </FormDialog>
  );
}
