import { useQuery } from "@tanstack/react-query";
import { AlarmClock, AlarmClockOff } from "lucide-react";
import { useState, type ReactNode } from "react";
import { api } from "@/components/api/client";
import { Choices, namesOfPeople, personChoice } from "@/components/settings/choices";
import { escalationsQuery, membersQuery, useSettingsChange } from "@/components/settings/queries";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { FormDialog } from "@/components/ui/form-dialog";
import { describeSeconds } from "@/components/ui/format";
import { Section } from "@/components/ui/page";
import { NoRows, Row, Rows } from "@/components/ui/rows";
import { Loaded } from "@/components/ui/states";
import { setEscalation } from "@/lib/contract/endpoints/notifications";
import type { Escalation } from "@/lib/contract/notifications";
import { canAnswerIn, type Member } from "@/lib/contract/team";
import { DurationField } from "./duration-field";

const PRESETS = [1, 2, 5, 10, 15, 30, 60, 120, 240, 480, 720].map((minutes) => minutes * 60);

interface EscalationProps {
  escalation: Escalation;
  /** Those who can answer in its project. */
  able: Member[];
}

function EscalationDialog({ escalation, able, onClose }: EscalationProps & { onClose: () => void }): ReactNode {
  const { project, remindAfterSeconds, escalateAfterSeconds, backups } = escalation;
  const save = useSettingsChange(
    (form: FormData) =>
      api(setEscalation, {
        params: { name: project },
        body: {
          remindAfterSeconds: Number(form.get("remind")) || undefined,
          escalateAfterSeconds: Number(form.get("escalate")) || undefined,
          backups: form.getAll("backups").map(String),
        },
      }),
    onClose,
  );
  return (
    <FormDialog
      title={`When nobody answers in ${project}`}
      description="Both times count from when the agent asked."
      submitLabel="Save"
      change={save}
      onClose={onClose}
    >
      <div className="grid grid-cols-2 gap-3">
        <DurationField
          label="Remind after"
          name="remind"
          none="Never"
          presets={PRESETS}
          seconds={remindAfterSeconds ?? 0}
        />
        <DurationField
          label="Escalate after"
          name="escalate"
          none="Never"
          presets={PRESETS}
          seconds={escalateAfterSeconds ?? 0}
        />
      </div>
      <Choices
        legend="Backups"
        name="backups"
        choices={able.map(personChoice)}
        defaultValue={backups}
        hint="Once it is escalated, a backup can approve even where a rule names other people."
      />
    </FormDialog>
  );
}

function EscalationRow({ escalation, able }: EscalationProps): ReactNode {
  const { project, remindAfterSeconds: remind, escalateAfterSeconds: escalate } = escalation;
  const [isEditing, setEditing] = useState(false);
  const backups = escalation.backups.filter((email) => able.some((member) => member.email === email));
  const steps = [
    remind !== null && `Reminds after ${describeSeconds(remind)}.`,
    escalate !== null &&
      backups.length > 0 &&
      `Escalates to ${namesOfPeople(backups, able)} after ${describeSeconds(escalate)}.`,
  ].filter(Boolean);
  return (
    <Row
      icon={steps.length > 0 ? <AlarmClock /> : <AlarmClockOff />}
      title={project}
      badges={escalate !== null && backups.length === 0 && <Badge tone="warning">No backup can answer</Badge>}
      detail={steps.join(" ") || "No reminder or escalation."}
    >
      <Button size="sm" aria-label={`Edit reminders for ${project}`} onClick={() => setEditing(true)}>
        Edit
      </Button>
      {isEditing && <EscalationDialog escalation={escalation} able={able} onClose={() => setEditing(false)} />}
    </Row>
  );
}

export function Escalations(): ReactNode {
  const escalations = useQuery(escalationsQuery);
  const members = useQuery(membersQuery);
  const rows = (items: Escalation[], team: Member[]): ReactNode =>
    items.length > 0 ? (
      <Rows>
        {items.map((item) => (
          <EscalationRow
            key={item.project}
            escalation={item}
            able={team.filter((member) => canAnswerIn(member, item.project))}
          />
        ))}
      </Rows>
    ) : (
      <NoRows>Each project is listed here once it has an agent.</NoRows>
    );
  return (
    <Section title="When nobody answers" description="Remind, then bring in a backup. Waiting never approves anything.">
      <Loaded query={escalations}>{(items) => <Loaded query={members}>{(team) => rows(items, team)}</Loaded>}</Loaded>
    </Section>
  );
}
