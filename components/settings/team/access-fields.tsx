import { useState, type ReactNode } from "react";
import { ProjectChoices, readChoices } from "@/components/settings/choices";
import { ROLE_WORDS } from "@/components/settings/roles";
import { Field } from "@/components/ui/field";
import { Select } from "@/components/ui/input";
import type { Role } from "@/lib/contract/access";
import type { Member } from "@/lib/contract/team";

type Access = Pick<Member, "role" | "projects">;

export function AccessFields({ role: firstRole, projects }: Access): ReactNode {
  const [role, setRole] = useState(firstRole);
  return (
    <>
      <Field label="Role" hint={ROLE_WORDS[role].meaning}>
        <Select name="role" value={role} onChange={(event) => setRole(event.target.value as Role)}>
          {Object.entries(ROLE_WORDS).map(([value, { label }]) => (
            <option key={value} value={value}>
              {label}
            </option>
          ))}
        </Select>
      </Field>
      {role !== "admin" && <ProjectChoices defaultValue={projects} />}
    </>
  );
}

export function readAccess(form: FormData): Access {
  const role = form.get("role") as Role;
  return { role, projects: role === "admin" ? "all" : readChoices(form, "projects") };
}
