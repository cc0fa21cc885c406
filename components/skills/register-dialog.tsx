import { useQuery } from "@tanstack/react-query";
import { useState, type FormEvent, type ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { Dialog, DialogActions } from "@/components/ui/dialog";
import { Field } from "@/components/ui/field";
import { Input } from "@/components/ui/input";
import { ErrorNotice } from "@/components/ui/notice";
import { toast } from "@/components/ui/toast";
import { skillsQuery, useRegisterSkill } from "./queries";

interface RegisterDialogProps {
  name: string;
  definition: { description?: string };
  onClose: () => void;
}

export function RegisterDialog({ name: initialName, definition, onClose }: RegisterDialogProps): ReactNode {
  const [name, setName] = useState(initialName);
  const [description, setDescription] = useState(definition.description ?? "");
  const register = useRegisterSkill();
  const isTaken = useQuery(skillsQuery).data?.some((skill) => skill.name === name.trim().toLowerCase());

  function submit(event: FormEvent): void {
    event.preventDefault();
    register.mutate(
      { name, definition: { ...definition, description: description.trim() || undefined } },
      {
        onSuccess: (skill) => {
          toast(`Registered ${skill.name}, version ${skill.version}.`);
          onClose();
        },
      },
    );
  }
  return (
    <Dialog
      open
      title="Register as a skill"
      description="Agents in every project can then ask for it by name."
      onClose={onClose}
    >
      <form className="space-y-4" onSubmit={submit}>
        <Field label="Name" hint={isTaken && "A skill has this name. New requests will use this version instead."}>
          <Input
            required
            autoCapitalize="off"
            maxLength={100}
            value={name}
            onChange={(event) => setName(event.target.value)}
          />
        </Field>
        <Field label="Description">
          <Input maxLength={2000} value={description} onChange={(event) => setDescription(event.target.value)} />
        </Field>
        <ErrorNotice error={register.error} />
        <DialogActions>
          <Button onClick={onClose}>Cancel</Button>
          <Button type="submit" variant="primary" loading={register.isPending}>
            Register
          </Button>
        </DialogActions>
      </form>
    </Dialog>
  );
}
