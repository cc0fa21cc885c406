import type { AuditEvent } from "@/lib/contract/audit";

/**
 * Whether someone who is limited to some projects may read an event that belongs to no decision. What concerns the
 * whole organisation, such as people and destinations, can name any project, and is not theirs. What their own
 * decisions are judged by is.
 */
export function isWithinProjects({ type, data }: AuditEvent, projects: string[] | null): boolean {
  if (projects === null) return true;
  if (typeof data?.project === "string") return projects.includes(data.project);
  return type.startsWith("skill.") && data?.project === null;
}
