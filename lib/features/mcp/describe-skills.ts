import type { JsonObject } from "@/lib/contract/json";
import type { AgentActor } from "@/lib/core/actor";
import { nearestNames } from "@/lib/core/questions/match";
import { refuseField } from "@/lib/core/refusal";
import { shorten } from "@/lib/core/shorten";
import { listSkills } from "@/lib/features/skills/find-skill";
import type { App } from "@/lib/http/app";

const SUMMARY_LENGTH = 200;

/** What a model needs to use the skills of its project: all of them in brief, or one with its schema. */
export async function describeSkills(app: App, agent: AgentActor, wanted?: string): Promise<JsonObject> {
  const skills: { name: string; description?: string }[] = [];
  let cursor: string | null = "";
  while (cursor !== null) {
    const page = await listSkills(app, agent, { cursor });
    for (const { name, description = "", schema } of page.items) {
      if (name === wanted?.trim().toLowerCase()) return { name, description, schema };
      skills.push(description ? { name, description: shorten(description, SUMMARY_LENGTH) } : { name });
    }
    cursor = page.nextCursor;
  }
  if (wanted === undefined) return { skills };
  const names = skills.map(({ name }) => name);
  const hints = { availableOptions: names, suggestions: nearestNames(wanted, names) };
  throw refuseField("invalid_request", "name", `No skill is named ${shorten(wanted, SUMMARY_LENGTH)}.`, hints);
}
