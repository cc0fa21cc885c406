import { useMutation, useQueryClient } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { api } from "@/components/api/client";
import { Checkbox } from "@/components/ui/checkbox";
import { FormDialog } from "@/components/ui/form-dialog";
import { Notice } from "@/components/ui/notice";
import { toast } from "@/components/ui/toast";
import { reinstateSkill, retireSkill } from "@/lib/contract/endpoints/skills";
import type { Skill } from "@/lib/contract/skill";
import { isShadowed, servingSkill, shadowable } from "@/lib/core/skill-precedence";
import { skillsQuery } from "./queries";
import { placeOf, projectsOf } from "./skill-words";

interface DialogProps {
  skill: Skill;
  /** The other skills of its name. */
  others: Skill[];
  onClose: () => void;
}

function addressOf({ name, project }: Skill): { params: { name: string }; query: { project?: string } } {
  return { params: { name }, query: { project: project ?? undefined } };
}

function useFinish(message: string, onClose: () => void): () => Promise<void> {
  const client = useQueryClient();
  return async () => {
    onClose();
    toast(message);
    await client.invalidateQueries(skillsQuery);
  };
}

export function RetireDialog({ skill, others, onClose }: DialogProps): ReactNode {
  const { name, project } = skill;
  const retire = useMutation({
    mutationFn: (form: FormData) => api(retireSkill, { ...addressOf(skill), body: { keepShadowed: form.has("keep") } }),
    onSuccess: useFinish(`Retired ${name}.`, onClose),
  });
  const shadowed = project === null ? shadowable(others) : [];
  const untouched = project === null ? others.filter(({ byAdmin, retired }) => byAdmin && !retired) : [];
  const then = servingSkill(others, project)
    ? `New requests in ${placeOf(project)} get the skill for every project.`
    : `New requests in ${placeOf(project)} are refused, and no agent can register the name anew.`;
  return (
    <FormDialog
      isDangerous
      title={`Retire ${name}?`}
      description={`${then} Waiting decisions and the history keep their versions. You can bring it back.`}
      submitLabel="Retire"
      change={retire}
      onClose={onClose}
    >
      {untouched.length > 0 && <Notice>An admin&apos;s own skill goes on serving {projectsOf(untouched)}.</Notice>}
      {shadowed.length > 0 && (
        <>
          <Notice tone="warning">
            It shadows the skill that an agent registered in {projectsOf(shadowed)}. That is retired too, unless you let
            it serve again. It may declare less risk.
          </Notice>
          <Checkbox name="keep">Let the agents&apos; own skills serve again</Checkbox>
        </>
      )}
    </FormDialog>
  );
}

export function ReinstateDialog({ skill, others, onClose }: DialogProps): ReactNode {
  const { name, project, version } = skill;
  const reinstate = useMutation({
    mutationFn: (_form: FormData) => api(reinstateSkill, addressOf(skill)),
    onSuccess: useFinish(`Brought ${name} back.`, onClose),
  });
  const shadowed = project === null ? shadowable(others) : [];
  return (
    <FormDialog
      title={`Bring ${name} back?`}
      description={
        isShadowed({ ...skill, retired: undefined }, others)
          ? "It will be shadowed, since the skill for every project comes first."
          : `New requests in ${placeOf(project)} get version ${version} again.`
      }
      submitLabel="Bring back"
      change={reinstate}
      onClose={onClose}
    >
      {shadowed.length > 0 && (
        <Notice tone="warning">Shadows the skill that an agent registered in {projectsOf(shadowed)}.</Notice>
      )}
    </FormDialog>
  );
}
