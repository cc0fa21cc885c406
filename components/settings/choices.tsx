import { useQuery } from "@tanstack/react-query";
import { useState, type ReactNode } from "react";
import { projectsQuery } from "@/components/api/projects";
import { Checkbox } from "@/components/ui/checkbox";
import type { Member, Selection } from "@/lib/contract/team";

interface Choice {
  value: string;
  label: ReactNode;
}

interface ChoicesProps {
  legend: string;
  name: string;
  choices: Choice[];
  defaultValue: Selection;
  /** The label of a box that stands for all of them, present and future. */
  all?: string;
  hint?: string;
}

/** Checkboxes for a form. Read them with `readChoices`. */
export function Choices({ legend, name, choices, defaultValue, all, hint }: ChoicesProps): ReactNode {
  const [isAll, setAll] = useState(defaultValue === "all");
  return (
    <fieldset className="min-w-0 space-y-1.5">
      <legend className="text-sm font-medium">{legend}</legend>
      <div className="max-h-64 divide-y overflow-y-auto rounded-md border border-line-strong bg-surface *:flex *:min-h-10 *:px-2.5 md:*:min-h-8">
        {all && (
          <Checkbox name={`all ${name}`} checked={isAll} onChange={(event) => setAll(event.target.checked)}>
            {all}
          </Checkbox>
        )}
        {!isAll &&
          choices.map(({ value, label }) => (
            <Checkbox
              key={value}
              name={name}
              value={value}
              defaultChecked={defaultValue !== "all" && defaultValue.includes(value)}
            >
              <span className="min-w-0 truncate">{label}</span>
            </Checkbox>
          ))}
      </div>
      {hint && <p className="text-xs text-faint">{hint}</p>}
    </fieldset>
  );
}

export function readChoices(form: FormData, name: string): Selection {
  return form.has(`all ${name}`) ? "all" : form.getAll(name).map(String);
}

export function ProjectChoices({ defaultValue }: { defaultValue: Selection }): ReactNode {
  const listed = useQuery(projectsQuery).data?.map(({ name }) => name) ?? [];
  // A retired project is not on offer, but saving must not drop one that was chosen.
  const names = new Set([...listed, ...(defaultValue === "all" ? [] : defaultValue)]);
  const choices = [...names].map((name) => ({ value: name, label: name }));
  return <Choices legend="Projects" name="projects" all="All projects" choices={choices} defaultValue={defaultValue} />;
}

export function personChoice({ name, email }: Member): Choice {
  const label = (
    <>
      {name} <span className="text-faint">{email}</span>
    </>
  );
  return { value: email, label };
}

export function describeProjects(projects: Selection): string {
  return projects === "all" ? "All projects" : projects.join(", ");
}

export function namesOfPeople(emails: string[], members: Member[]): string {
  return emails.map((email) => members.find((member) => member.email === email)?.name ?? email).join(", ");
}
