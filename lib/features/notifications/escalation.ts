import type { EventType } from "@/lib/contract/events/catalogue";
import type { Escalation, EscalationRequest } from "@/lib/contract/notifications";
import { canAnswerIn } from "@/lib/contract/team";
import type { Author } from "@/lib/core/actor";
import { refuseField } from "@/lib/core/refusal";
import { ensureProject, projectNames, requireProject } from "@/lib/features/agents/projects";
import type { App } from "@/lib/http/app";
import { listMembers } from "@/lib/features/people/members";
import type { Store } from "@/lib/record/store";
import { findEscalations, saveEscalation } from "./queries";

export const ESCALATION_EVENTS: EventType[] = ["escalation.updated", "project.created"];

/** One for each project. */
export function listEscalations({ cache, reader }: Store): Promise<Escalation[]> {
  return cache.get("escalations", ESCALATION_EVENTS, async () => {
    const projects = await projectNames(reader);
    const saved = new Map((await findEscalations(reader)).map((row) => [row.project, row]));
    return projects.map((project) => {
      const { remindAfterSeconds = null, escalateAfterSeconds = null, backups = "[]" } = saved.get(project) ?? {};
      return { project, remindAfterSeconds, escalateAfterSeconds, backups: JSON.parse(backups) };
    });
  });
}

async function requireWorkable(store: Store, escalation: Escalation): Promise<void> {
  const { project, remindAfterSeconds: remind, escalateAfterSeconds: escalate, backups } = escalation;
  await requireProject(store.reader, project);
  if (escalate !== null && backups.length === 0) {
    throw refuseField("invalid_request", "backups", "Choose at least one person to escalate to.");
  }
  if (escalate !== null && remind !== null && escalate <= remind) {
    throw refuseField("invalid_request", "escalateAfterSeconds", "Escalation must come later than the reminder.");
  }
  const able = (await listMembers(store)).filter((member) => canAnswerIn(member, project)).map(({ email }) => email);
  const unable = backups.find((email) => !able.includes(email));
  if (unable) {
    const message = `${unable} is not an active approver or admin who can see ${store.directory.latest.projectName(project)}.`;
    throw refuseField("invalid_request", "backups", message, { availableOptions: able });
  }
}

export async function setEscalation(
  { store }: App,
  by: Author,
  project: string,
  request: EscalationRequest,
): Promise<Escalation> {
  const { remindAfterSeconds = null, escalateAfterSeconds = null } = request;
  const escalation = { project, remindAfterSeconds, escalateAfterSeconds, backups: [...new Set(request.backups)] };
  await requireWorkable(store, escalation);
  const row = { ...escalation, backups: JSON.stringify(escalation.backups) };
  await store.write(async (commit) => {
    await ensureProject(commit, project, by);
    await saveEscalation(commit.tx, row);
    commit.record({ type: "escalation.updated", by, data: escalation });
  });
  return escalation;
}
