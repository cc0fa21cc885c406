import { useQuery } from "@tanstack/react-query";
import { Plus, Trash2, UsersRound } from "lucide-react";
import { useState, type ReactNode } from "react";
import { api } from "@/components/api/client";
import { groupsQuery } from "@/components/policy/queries";
import { StrandedNotice } from "@/components/policy/stranded";
import { useSettingsChange } from "@/components/settings/queries";
import { Button } from "@/components/ui/button";
import { Checkbox } from "@/components/ui/checkbox";
import { Field } from "@/components/ui/field";
import { FormDialog } from "@/components/ui/form-dialog";
import { Input } from "@/components/ui/input";
import { Section } from "@/components/ui/page";
import { readText } from "@/components/ui/read-text";
import { NoRows, Row, Rows } from "@/components/ui/rows";
import { toast } from "@/components/ui/toast";
import { removeGroup, saveGroup } from "@/lib/contract/endpoints/groups";
import type { Group } from "@/lib/contract/groups";
import { GROUP_PREFIX } from "@/lib/contract/policy";
import type { Member } from "@/lib/contract/team";

function nameOf({ name, active, role }: Member): string {
  if (!active) return `${name} (deactivated)`;
  return role === "auditor" ? `${name} (an auditor, who cannot answer)` : name;
}

function RemoveDialog({ name, onClose }: { name: string; onClose: () => void }): ReactNode {
  const remove = useSettingsChange(
    (_: FormData) => api(removeGroup, { params: { name } }),
    () => {
      toast(`Removed ${name}`);
      onClose();
    },
  );
  return (
    <FormDialog
      title={`Remove ${name}?`}
      description="Its people keep their accounts. A rule that names it no longer lets them approve."
      submitLabel="Remove"
      isDangerous
      change={remove}
      onClose={onClose}
    >
      <StrandedNotice change={{ group: { name, members: [] } }} />
    </FormDialog>
  );
}

function GroupDialog({ group, people, onClose }: { group?: Group; people: Member[]; onClose: () => void }): ReactNode {
  const previous = group?.members ?? [];
  const [members, setMembers] = useState(previous);
  const [isRemoving, setRemoving] = useState(false);
  const save = useSettingsChange(
    (form: FormData) =>
      api(saveGroup, { params: { name: group?.name ?? readText(form, "name") }, body: { members, previous } }),
    ({ name }) => {
      toast(`Saved ${name}`);
      onClose();
    },
  );
  if (group && isRemoving) return <RemoveDialog name={group.name} onClose={onClose} />;
  return (
    <FormDialog title={group?.name ?? "New group"} submitLabel="Save" change={save} onClose={onClose}>
      {!group && (
        <Field label="Name" hint="One word, such as sre or release-leads.">
          <Input name="name" required maxLength={100} autoComplete="off" autoCapitalize="none" />
        </Field>
      )}
      <fieldset className="min-w-0 space-y-2">
        <legend className="text-sm font-medium">People</legend>
        {people
          .filter(({ active, role, email }) => (active && role !== "auditor") || previous.includes(email))
          .map((person) => (
            <Checkbox
              key={person.id}
              className="flex"
              checked={members.includes(person.email)}
              onChange={({ target }) =>
                setMembers(
                  target.checked ? [...members, person.email] : members.filter((email) => email !== person.email),
                )
              }
            >
              {nameOf(person)} <span className="min-w-0 truncate text-xs text-faint">{person.email}</span>
            </Checkbox>
          ))}
      </fieldset>
      {group && (
        <>
          <StrandedNotice change={{ group: { name: group.name, members } }} />
          <Button size="sm" className="text-danger" onClick={() => setRemoving(true)}>
            <Trash2 /> Remove group
          </Button>
        </>
      )}
    </FormDialog>
  );
}

/** One person has no use for a group, and is shown none. */
export function Groups({ people }: { people: Member[] }): ReactNode {
  const groups = useQuery(groupsQuery).data;
  const [opened, setOpened] = useState<{ group?: Group }>();
  if (!groups || (groups.length === 0 && people.length < 2)) return null;
  const namesIn = ({ members }: Group): string =>
    people
      .filter(({ email }) => members.includes(email))
      .map(nameOf)
      .join(", ");
  return (
    <Section
      title="Groups"
      description={`A rule can name a group as its approvers, by writing ${GROUP_PREFIX}${groups[0]?.name ?? "sre"}.`}
      actions={
        <Button size="sm" onClick={() => setOpened({})}>
          <Plus /> New group
        </Button>
      }
    >
      {groups.length === 0 ? (
        <NoRows>No groups yet.</NoRows>
      ) : (
        <Rows>
          {groups.map((group) => (
            <Row key={group.name} icon={<UsersRound />} title={group.name} detail={namesIn(group) || "Nobody"}>
              <Button size="sm" aria-label={`Edit the group ${group.name}`} onClick={() => setOpened({ group })}>
                Edit
              </Button>
            </Row>
          ))}
        </Rows>
      )}
      {opened && <GroupDialog group={opened.group} people={people} onClose={() => setOpened(undefined)} />}
    </Section>
  );
}
