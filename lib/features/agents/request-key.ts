import type { CreatedKey, KeyRequest } from "@/lib/contract/agents";
import type { Person } from "@/lib/core/actor";
import { Refusal, refuseField } from "@/lib/core/refusal";
import type { App } from "@/lib/http/app";
import { issueAgentKey, issuePersonalKey } from "./create-key";
import { requireOwnProject } from "./projects";

export async function createKeyFor(app: App, person: Person, { agent, ...rest }: KeyRequest): Promise<CreatedKey> {
  const { store } = app;
  const issue = (): Promise<CreatedKey> =>
    store.write(async (commit) => {
      await app.announce("key.wanted", commit, person);
      return agent === undefined
        ? issuePersonalKey(commit, person, person.email, rest)
        : issueAgentKey(commit, person, { agent, ...rest });
    });
  if (agent === undefined) {
    if (rest.project ?? rest.owner ?? rest.trusted)
      throw refuseField("invalid_request", "agent", "Required with project, owner or trusted.");
    return issue();
  }
  if (person.role === "admin") return issue();
  if (person.role === "auditor") throw new Refusal("forbidden", "An auditor cannot make a key for an agent.");
  if (rest.owner !== person.email)
    throw new Refusal(
      "forbidden",
      "Only an admin can make a key for an agent that is not their own. Give your email as owner.",
    );
  if (rest.trusted) throw new Refusal("forbidden", "Only an admin can trust an agent.");
  const { project = "default" } = rest;
  await requireOwnProject(store.reader, person, project);
  await app.announce("agent.wanted", person, project, agent);
  return issue();
}
