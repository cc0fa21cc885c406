// What housekeeping has done to agents and projects. It is the fold of a few events, and is stored nowhere.
import type { Kept } from "@/lib/contract/agents";
import type { AuditEvent } from "@/lib/contract/audit";
import { asTyped } from "@/lib/contract/events/catalogue";
import type { HousekeepingEventType } from "@/lib/contract/events/housekeeping";
import { isOwnedAgent } from "./actor";

export interface Hold {
  state: "paused" | "retired";
  byId: string;
  by: string;
  at: string;
}

/** Every name by which a rule knows an agent or a project. */
export interface Names {
  name: string;
  formerNames?: string[];
}

export interface Entry {
  /** The key of the project that it is, or is in. */
  project: string;
  name: string;
  formerNames: string[];
  hold?: Hold;
  /** When it was last retired, even if it has been brought back. */
  retiredAt?: string;
}

function isOrWasCalled(entry: Entry, name: string): boolean {
  return entry.name === name || entry.formerNames.includes(name);
}

function namesIn(entry: Entry | undefined, firstName: string): Names {
  return entry?.formerNames.length ? { name: entry.name, formerNames: entry.formerNames } : { name: firstName };
}

export function describeKept({ hold, formerNames = [] }: Partial<Entry> = {}): Kept {
  return {
    state: hold?.state ?? "active",
    heldBy: hold && { name: hold.by, at: hold.at },
    formerNames: formerNames.length > 0 ? formerNames : undefined,
  };
}

/** A project's first name stays its key, in every table and event. What was never touched has no entry. */
export class Directory {
  /** By id. */
  readonly agents = new Map<string, Entry>();
  /** By key. */
  readonly projects = new Map<string, Entry>();
  private readonly keysByLaterName = new Map<string, string>();

  constructor(events: AuditEvent[] = []) {
    for (const event of events) if (event.data !== null) this.add(event);
  }

  private add(event: AuditEvent): void {
    const { type, data } = asTyped<HousekeepingEventType>(event);
    const [entries, key] = "agentId" in data ? [this.agents, data.agentId] : [this.projects, data.project];
    const entry = entries.get(key) ?? { project: data.project, name: data.name, formerNames: [] };
    entries.set(key, entry);
    if (type === "agent.renamed" || type === "project.renamed") {
      entry.name = data.name;
      entry.formerNames = [...entry.formerNames, data.previous].filter((name) => name !== data.name);
      if (type === "project.renamed") this.keysByLaterName.set(data.name, key);
      return;
    }
    const state = type.endsWith(".retired") ? "retired" : "paused";
    const hold = { state, byId: event.actor, by: String(event.data?.actorName), at: event.at } as const;
    entry.hold = type.endsWith(".resumed") ? undefined : hold;
    if (state === "retired") entry.retiredAt = event.at;
  }

  get hasRenamedProjects(): boolean {
    return this.keysByLaterName.size > 0;
  }

  /** Any name that a project has had leads to it. */
  projectKey(name: string): string {
    return this.keysByLaterName.get(name) ?? name;
  }

  projectName(key: string): string {
    return this.projects.get(key)?.name ?? key;
  }

  /** The renamed agents that have or had a name. */
  agentIdsCalled(name: string): string[] {
    return [...this.agents].flatMap(([id, entry]) =>
      entry.formerNames.length > 0 && isOrWasCalled(entry, name) ? id : [],
    );
  }

  /** Of the renamed agent with no owner that has or had a name in a project. Empty if there is none. */
  sharedAgentId(project: string, name: string): string {
    return this.agentIdsCalled(name).find((id) => !isOwnedAgent(id) && this.agents.get(id)?.project === project) ?? "";
  }

  namesOfProject(key: string): Names {
    return namesIn(this.projects.get(key), key);
  }

  namesOf({ id, name }: { id: string; name: string }): Names {
    return namesIn(this.agents.get(id), name);
  }

  /** A decision under today's names. It is for showing, since its project is then no key. */
  asNamedNow<State extends { agent: { id: string; name: string }; project: string }>(state: State): State {
    const [{ name }, project] = [this.namesOf(state.agent), this.projectName(state.project)];
    return name === state.agent.name && project === state.project
      ? state
      : { ...state, agent: { ...state.agent, name }, project };
  }
}
