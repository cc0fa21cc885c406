import { useQuery } from "@tanstack/react-query";
import { useId, useState, type ReactNode, type SubmitEvent } from "react";
import { currentNameOf, projectsQuery } from "@/components/api/projects";
import { membersQuery } from "@/components/settings/queries";
import { useIsAlone } from "@/components/settings/use-is-alone";
import { Button } from "@/components/ui/button";
import { Dialog, DialogActions } from "@/components/ui/dialog";
import { Field } from "@/components/ui/field";
import { Input, Select } from "@/components/ui/input";
import { ErrorNotice } from "@/components/ui/notice";
import type { CreatedKey } from "@/lib/contract/agents";
import { CODING_AGENTS } from "@/lib/contract/coding-agents";
import { LifetimeField, lifetimeIn } from "./key-expiry";
import { useCreateKey } from "./queries";

interface NewAgentDialogProps {
  onCreated: (key: CreatedKey) => void;
  onClose: () => void;
}

export function NewAgentDialog({ onCreated, onClose }: NewAgentDialogProps): ReactNode {
  const [name, setName] = useState("");
  const [typedProject, setProject] = useState<string>();
  const [owner, setOwner] = useState("");
  const answerers = useQuery(membersQuery).data?.filter(({ active, role }) => active && role !== "auditor") ?? [];
  const projects = useQuery(projectsQuery);
  const project = typedProject ?? currentNameOf("default", projects.data);
  const createKey = useCreateKey();
  const isInTeam = useIsAlone() === false;
  const projectsId = useId();
  const nameError = createKey.error?.fieldError("agent");
  const projectError = createKey.error?.fieldError("project");

  function submit(event: SubmitEvent<HTMLFormElement>): void {
    event.preventDefault();
    const expiresInSeconds = lifetimeIn(new FormData(event.currentTarget));
    createKey.mutate(
      { agent: name, project, owner: owner || undefined, isNew: true, expiresInSeconds },
      { onSuccess: onCreated },
    );
  }
  return (
    <Dialog onClose={onClose} title="New agent" description="Its key can ask, and can never answer.">
      <form onSubmit={submit} className="space-y-4">
        <Field label="Name" hint="Shown on each of its requests." error={nameError}>
          <Input
            required
            autoComplete="off"
            autoCapitalize="none"
            placeholder="release-bot"
            value={name}
            onChange={(event) => setName(event.target.value)}
          />
        </Field>
        <div role="group" aria-label="Common names" className="flex flex-wrap gap-1.5">
          {Object.entries(CODING_AGENTS).map(([id, label]) => (
            <Button key={id} size="sm" onClick={() => setName(id)}>
              {label}
            </Button>
          ))}
        </div>
        <Field
          label="Project"
          hint="Its policy applies to this agent. A new name starts a new project."
          error={projectError}
        >
          <Input
            required
            autoComplete="off"
            autoCapitalize="none"
            list={projectsId}
            value={project}
            onChange={(event) => setProject(event.target.value)}
          />
        </Field>
        <datalist id={projectsId}>
          {projects.data?.map((known) => (
            <option key={known.name} value={known.name} />
          ))}
        </datalist>
        {answerers.length > 1 && (
          <Field label="Owner" hint="An owned agent's cards go to its owner, and its keys end when they leave.">
            <Select value={owner} onChange={(event) => setOwner(event.target.value)}>
              <option value="">Nobody: it is shared</option>
              {answerers.map(({ name, email }) => (
                <option key={email} value={email}>
                  {name} ({email})
                </option>
              ))}
            </Select>
          </Field>
        )}
        {isInTeam && <LifetimeField />}
        {!nameError && !projectError && <ErrorNotice error={createKey.error} />}
        <DialogActions>
          <Button onClick={onClose}>Cancel</Button>
          <Button type="submit" variant="primary" loading={createKey.isPending}>
            Create key
          </Button>
        </DialogActions>
      </form>
    </Dialog>
  );
}
