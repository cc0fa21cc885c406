import type { Role } from "@/lib/contract/access";
import type { EventType } from "@/lib/contract/events/catalogue";
import type { Member, Selection } from "@/lib/contract/team";
import { canSeeProject, type Person } from "@/lib/core/actor";
import { Refusal, refuseField } from "@/lib/core/refusal";
import { requireProjects } from "@/lib/features/agents/projects";
import type { Transaction } from "@/lib/record/database";
import type { User } from "@/lib/record/generated/sqlite/client";
import type { Store } from "@/lib/record/store";
import { findUser, findUsers, type Who } from "./queries";

export const TEAM_EVENTS: EventType[] = ["user.added", "user.updated"];

export function readProjects(column: string | null): Selection {
  return column === null ? "all" : JSON.parse(column);
}

export function writeProjects(projects: Selection): string | null {
  return projects === "all" ? null : JSON.stringify(projects);
}

function toMember({ id, name, email, role, projects, deactivatedAt, createdAt }: User): Member {
  return {
    id,
    name,
    email,
    role: role as Role,
    projects: role === "admin" ? "all" : readProjects(projects),
    active: deactivatedAt === null,
    createdAt: createdAt.toISOString(),
  };
}

export function listMembers({ cache, reader }: Store): Promise<Member[]> {
  return cache.get("members", TEAM_EVENTS, async () =>
    (await findUsers(reader)).map(toMember).sort((a, b) => a.name.localeCompare(b.name, "en")),
  );
}

/** Those who share a project with the viewer, with no word of any other project. */
export async function listColleagues(store: Store, viewer: Person): Promise<Member[]> {
  return (await listMembers(store)).flatMap((member) => {
    if (member.projects === "all") return member;
    const projects = member.projects.filter((project) => canSeeProject(viewer, project));
    return projects.length > 0 ? { ...member, projects } : [];
  });
}

export async function loadMember(client: Transaction, where: Who): Promise<Member> {
  const user = await findUser(client, where);
  if (user === null) throw new Refusal("not_found", `There is no account ${"id" in where ? where.id : where.email}.`);
  return toMember(user);
}

export async function requireValidAccess(client: Transaction, role: Role, projects: Selection): Promise<void> {
  if (role === "admin" && projects !== "all") {
    throw refuseField("invalid_request", "projects", "An admin sees every project, and cannot be limited.");
  }
  await requireProjects(client, projects);
}
