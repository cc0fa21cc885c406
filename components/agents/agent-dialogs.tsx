import { Archive, Ellipsis, Pause } from "lucide-react";
import { useState, type ReactNode } from "react";
import { api } from "@/components/api/client";
import { useMe } from "@/components/api/me";
import { useIsAlone } from "@/components/settings/use-is-alone";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { Checkbox } from "@/components/ui/checkbox";
import { Field } from "@/components/ui/field";
import { FormDialog } from "@/components/ui/form-dialog";
import { Input } from "@/components/ui/input";
import { readText } from "@/components/ui/read-text";
import { RelativeTime } from "@/components/ui/relative-time";
import { toast } from "@/components/ui/toast";
import type { Agent, Kept, LifeState, Project, ProjectUpdate } from "@/lib/contract/agents";
import { updateAgent, updateProject } from "@/lib/contract/endpoints/agents";
import { useAgentChange } from "./queries";

/** An agent or a project. */
interface Subject extends Kept {
  noun: "agent" | "project";
  name: string;
  update: (body: ProjectUpdate) => Promise<{ name: string }>;
}

const RENAMING = {
  agent:
    "Its keys keep working, and its cards and history show the new name. Rules that name it still apply, except an allow rule whose pattern fits only the old name. The old name stays its own.",
  project:
    "Its keys keep working. Its policy, settings, people and history follow, and so do the organisation’s rules, except an allow rule whose pattern fits only the old name. The old name still leads here, and no other project can take it.",
};

function describeChange({ noun, state }: Subject, to: LifeState): [verb: string, done: string, effect: string] {
  const its = noun === "agent" ? "Its" : "Its agents’";
  if (to === "paused")
    return [
      "Pause",
      "Paused",
      `${its} calls wait, routine work included, and are told why. Nothing can be approved or used until you resume it. A command that is already running is not interrupted.`,
    ];
  if (to === "retired")
    return [
      "Retire",
      "Retired",
      `${its} keys are revoked for good, and waiting cards are withdrawn. It takes no new key and leaves the pickers. Its history stays.`,
    ];
  return state === "retired"
    ? ["Bring back", "Brought back", "It can be given keys again. The old ones stay revoked."]
    : ["Resume", "Resumed", "The routine calls that were held go on at once. The rest wait for a person as usual."];
}

function StateDialog({ subject, to, onClose }: { subject: Subject; to: LifeState; onClose: () => void }): ReactNode {
  // The words stay as they were read, whatever another person does meanwhile.
  const [[verb, done, effect]] = useState(() => describeChange(subject, to));
  const { hasObserved } = useMe();
  const change = useAgentChange(async (_: FormData) => {
    await subject.update({ state: to });
    toast(`${done} ${subject.name}`);
    onClose();
  });
  return (
    <FormDialog
      title={`${verb} ${subject.noun === "project" ? "the project " : ""}${subject.name}?`}
      description={hasObserved && to !== "active" ? `${effect} A machine that only observes is not stopped.` : effect}
      submitLabel={verb}
      isDangerous={to === "retired"}
      change={change}
      onClose={onClose}
    />
  );
}

function RenameDialog({
  subject,
  onChoose,
  onClose,
}: {
  subject: Subject;
  onChoose: (to: LifeState) => void;
  onClose: () => void;
}): ReactNode {
  const { noun, state, formerNames } = subject;
  const [name, setName] = useState(subject.name);
  const rename = useAgentChange(async (form: FormData) => {
    const renamed = await subject.update({ name: readText(form, "name"), gainRules: form.has("gainRules") });
    toast(`Renamed to ${renamed.name}`);
    onClose();
  });
  return (
    <FormDialog
      title={noun === "project" ? `Project: ${subject.name}` : subject.name}
      description={formerNames && `Formerly ${formerNames.join(", ")}.`}
      submitLabel="Rename"
      change={rename}
      onClose={onClose}
    >
      <Field label="Name" hint={RENAMING[noun]}>
        <Input
          name="name"
          required
          autoComplete="off"
          autoCapitalize="none"
          value={name}
          onChange={(event) => {
            setName(event.target.value);
            // A confirmation is for one name alone.
            rename.reset();
          }}
        />
      </Field>
      {rename.error?.fieldError("gainRules") && <Checkbox name="gainRules">Let those rules apply to it</Checkbox>}
      <div className="flex flex-wrap gap-2 border-y py-3">
        {state === "active" && (
          <Button size="sm" onClick={() => onChoose("paused")}>
            <Pause /> Pause
          </Button>
        )}
        <Button size="sm" className="text-danger" onClick={() => onChoose("retired")}>
          <Archive /> Retire
        </Button>
      </div>
    </FormDialog>
  );
}

/** Out of sight until a mouse is over the agent's card, or the keyboard is in it. */
const ON_APPROACH = "pointer-fine:-order-1 pointer-fine:[article:not(:hover,:focus-within)_&]:opacity-0";

function Manage({ subject }: { subject: Subject }): ReactNode {
  const { noun, name, state } = subject;
  const [step, setStep] = useState<LifeState | "rename">();
  const isAlone = useIsAlone() ?? true;
  const close = (): void => setStep(undefined);
  const verb = state === "paused" ? "Resume" : "Bring back";
  return (
    <>
      {state !== "active" && (
        <Button size="sm" aria-label={`${verb} the ${noun} ${name}`} onClick={() => setStep("active")}>
          {verb}
        </Button>
      )}
      {state !== "retired" && (
        <Button
          size="sm"
          variant="ghost"
          className={isAlone && noun === "agent" ? ON_APPROACH : undefined}
          aria-label={`Rename, pause or retire the ${noun} ${name}`}
          title="Rename, pause or retire"
          onClick={() => setStep("rename")}
        >
          <Ellipsis />
        </Button>
      )}
      {step === "rename" && <RenameDialog subject={subject} onChoose={setStep} onClose={close} />}
      {step && step !== "rename" && <StateDialog subject={subject} to={step} onClose={close} />}
    </>
  );
}

export function ManageAgent({ agent }: { agent: Pick<Agent, "id" | "name"> & Kept }): ReactNode {
  const update: Subject["update"] = (body) => api(updateAgent, { params: { id: agent.id }, body });
  return <Manage subject={{ ...agent, noun: "agent", update }} />;
}

export function ManageProject({ project }: { project: Project }): ReactNode {
  const update: Subject["update"] = (body) => api(updateProject, { params: { name: project.name }, body });
  return <Manage subject={{ ...project, noun: "project", update }} />;
}

export function HeldBy({ state, heldBy }: Kept): ReactNode {
  return (
    heldBy && (
      <span className="text-xs font-normal text-faint">
        <Badge tone={state === "paused" ? "warning" : "neutral"}>{state === "paused" ? "Paused" : "Retired"}</Badge> by{" "}
        {heldBy.name} <RelativeTime at={heldBy.at} />
      </span>
    )
  );
}
