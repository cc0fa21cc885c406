import { describeDays, describeSeconds, formatDateTime } from "@/components/ui/format";
import type { AuditEvent } from "@/lib/contract/audit";
import { asTyped, type EventData, type SettingsEventType, type TypedData } from "@/lib/contract/events/catalogue";
import type { Scope } from "@/lib/contract/scopes";
import type { Selection } from "@/lib/contract/team";

type Details = (string | false)[];

const SCOPE_WORDS: Record<Scope, string> = {
  run: "For one run",
  mine: "For one person’s agents in one repository",
  project: "For the whole project",
};

function listed(value: string | string[]): string {
  return Array.isArray(value) ? value.join(", ") : value;
}

function limit(projects: Selection): string | false {
  return projects !== "all" && `Only ${listed(projects)}`;
}

function after(words: string, seconds: number | null): string | false {
  return seconds !== null && `${words} after ${describeSeconds(seconds)}`;
}

function changesToPerson(data: EventData<"user.updated">): Details {
  if (!("previous" in data)) return [];
  const change = (key: "name" | "email" | "role" | "projects", label: string): string | false => {
    const before = data.previous[key];
    return before !== undefined && `${label}: ${listed(before)} → ${listed(data[key])}`;
  };
  return [
    change("name", "Name"),
    change("email", "Email"),
    change("role", "Role"),
    change("projects", "Projects"),
    data.previous.active === false && "Reactivated",
  ];
}

function sendsTo({ host, channel }: EventData<"destination.removed">): string {
  return `Sends to ${host} (${channel})`;
}

function destination(data: EventData<"destination.created">): Details {
  return [sendsTo(data), limit(data.projects), !data.enabled && "Turned off"];
}

function details({ type, data }: TypedData<SettingsEventType>): Details {
  switch (type) {
    case "user.added":
    case "link.created":
      return [limit(data.projects ?? "all")];
    case "user.updated":
      return changesToPerson(data);
    case "destination.created":
      return destination(data);
    case "destination.updated":
      return [...destination(data), data.secretsChanged && "New address or secret"];
    case "destination.removed":
      return [sendsTo(data)];
    case "grant.revoked":
      return data.fromDecision ? ["An approved action may have changed what it covered, so Sayso asks again"] : [];
    case "grant.created":
    case "never.created":
      return [SCOPE_WORDS[data.scope ?? "project"]];
    case "sign_in.failed":
      return [
        `${data.failures} in all since ${formatDateTime(data.since)}`,
        data.throttled > 0 && `${data.throttled} turned away for too many tries`,
        ...data.accounts.map(({ email, failures }) => `${email}: ${failures}`),
      ];
    case "escalation.updated":
      return [
        after("Reminds", data.remindAfterSeconds) || "No reminder",
        after(`Escalates to ${listed(data.backups)}`, data.escalateAfterSeconds) || "No escalation",
      ];
    case "retention.updated":
      return [
        `Routine work is kept ${describeDays(data.routineDays)}`,
        `What people were asked is kept ${describeDays(data.answeredDays)}`,
      ];
    case "run.paused":
    case "run.resumed":
    case "run.stopped":
      return [`Its latest call was ${data.lastCall}`];
    case "key.revoked":
      return [data.agentOwner !== undefined && `The agent is ${data.agentOwner.name}’s`];
    case "group.updated":
      return [
        data.added.length > 0 && `Added ${listed(data.added)}`,
        data.removed.length > 0 && `Removed ${listed(data.removed)}`,
      ];
    case "key.created":
      return data.expiresAt ? [`Expires ${formatDateTime(data.expiresAt)}`] : [];
    case "secret.changed":
      return [data.wasLost && "The earlier secret was lost"];
    case "sign_on.linked":
    case "sign_on.unlinked":
      return [`Known there as ${data.subject}`];
    case "device.added":
      return ["It is notified until that sign-in or key ends"];
    case "device.removed":
      return [data.isGone && "Its push service no longer knew it"];
    case "passkey.added":
      return ["It cannot approve until it is confirmed"];
    case "passkey.confirmed":
    case "passkey.renamed":
    case "passkey.removed":
    case "user.signed_in":
    case "user.signed_out":
    case "link.revoked":
    case "agent.updated":
    case "agent.renamed":
    case "agent.paused":
    case "agent.retired":
    case "agent.resumed":
    case "project.renamed":
    case "project.paused":
    case "project.retired":
    case "project.resumed":
    case "project.created":
    case "policy.updated":
    case "organisation_policy.updated":
    case "group.removed":
    case "skill.registered":
    case "skill.retired":
    case "skill.reinstated":
    case "never.revoked":
    case "channel.chosen":
    case "slack.paired":
    case "backup.restored":
    case "restore.reviewed":
    case "record.rebuilt":
    case "secret.mismatched":
      return [];
  }
}

/** An event's summary says whom or what it concerns. This says what changed. */
export function changeDetails(event: AuditEvent): string {
  try {
    return details(asTyped<SettingsEventType>(event)).filter(Boolean).join(" · ");
  } catch {
    // Its data was altered or erased, as its summary says, and the list must still be drawn.
    return "";
  }
}
