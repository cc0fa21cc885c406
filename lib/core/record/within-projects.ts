import type { AuditEvent } from "@/lib/contract/audit";
import type { Rule } from "@/lib/contract/policy";
import type { Directory } from "@/lib/core/directory";
import { appliesIn } from "@/lib/core/policy/in-force";

/**
 * Whether someone who is limited to some projects may read an event that belongs to no decision. What concerns the
 * whole organisation, such as people and destinations, can name any project, and is not theirs. A skill for every
 * project is.
 */
export function isWithinProjects({ type, data }: AuditEvent, projects: string[] | null): boolean {
  if (projects === null) return true;
  if (typeof data?.project === "string") return projects.includes(data.project);
  return type.startsWith("skill.") && data?.project === null;
}

/** The organisation's rules, but for those that are only about other projects, and so name them. */
export function rulesWithin(rules: Rule[], projects: string[] | null, directory: Directory): Rule[] {
  return rules.filter((rule) => projects?.some((key) => appliesIn(rule, directory.namesOfProject(key))) ?? true);
}
