// What the page says about a skill, and about what a change to it will do.
import { structuredPatch } from "diff";
import { isJsonObject, type JsonObject } from "@/lib/contract/json";
import type { Skill, SkillDefinition } from "@/lib/contract/skill";
import { isRoutine } from "@/lib/core/actions/effects";
import { servingSkill, shadowable } from "@/lib/core/skill-precedence";
import { formatObject } from "./format-object";

const LIST = new Intl.ListFormat("en");
const MAX_CHANGED_LINES = 1000;

export function keyOfSkill({ project, name }: Pick<Skill, "project" | "name">): string {
  return project === null ? name : `${project}/${name}`;
}

export function describeAudience({ project }: Pick<Skill, "project">): string {
  return project === null ? "Every project" : `Project ${project}`;
}

export function definitionOf({ description, schema, effects, templates, states }: Skill): SkillDefinition & JsonObject {
  // By way of JSON, so that what is absent stays absent.
  return JSON.parse(JSON.stringify({ description, schema, effects, templates, states }));
}

export function projectsOf(skills: Skill[]): string {
  return `the project${skills.length > 1 ? "s" : ""} ${LIST.format(skills.flatMap(({ project }) => project ?? []))}`;
}

export function placeOf(project: string | null): string {
  return project === null ? "every project" : `the project ${project}`;
}

export function parametersOf({ schema }: { schema: JsonObject }): JsonObject {
  return isJsonObject(schema.properties) ? schema.properties : {};
}

function differs(a: unknown, b: unknown): boolean {
  return JSON.stringify(a) !== JSON.stringify(b);
}

function clause(verb: string, names: string[]): string | false {
  const shown = names.length > 6 ? [...names.slice(0, 5), `${names.length - 5} more`] : names;
  return names.length > 0 && `${verb} ${LIST.format(shown)}.`;
}

function asEffects(names: string[]): string[] {
  return names.map((name) => `the effect ${name}`);
}

function without(names: string[] = [], others: string[] = []): string[] {
  return names.filter((name) => !others.includes(name));
}

/** What changed from one version to the next, in a sentence or three. */
export function describeNewVersion(before: Skill, after: Skill): string {
  const [was, is] = [parametersOf(before), parametersOf(after)];
  const [old, now] = [Object.keys(was), Object.keys(is)];
  const isRestChanged = differs({ ...before.schema, properties: null }, { ...after.schema, properties: null });
  const changed = [
    ...now.filter((name) => old.includes(name) && differs(was[name], is[name])),
    ...(isRestChanged ? ["the schema's rules"] : []),
    ...(["description", "templates", "states"] as const).flatMap((key) =>
      differs(before[key], after[key]) ? `the ${key}` : [],
    ),
  ];
  const clauses = [
    clause("Added", [...without(now, old), ...asEffects(without(after.effects, before.effects))]),
    clause("Removed", [...without(old, now), ...asEffects(without(before.effects, after.effects))]),
    clause("Changed", changed),
    after.byAdmin && !before.byAdmin && "An admin took it over.",
  ];
  return clauses.filter(Boolean).join(" ") || "Nothing was added or removed.";
}

/** The changed lines with a few around them. Undefined if there are too many to read. */
export function patchBetween(before: Skill, after: Skill): string | undefined {
  const [was, is] = [`${formatObject(definitionOf(before))}\n`, `${formatObject(definitionOf(after))}\n`];
  const patch = structuredPatch("", "", was, is, "", "", { context: 2, maxEditLength: MAX_CHANGED_LINES });
  return patch?.hunks.map(({ lines }) => lines.join("\n")).join("\n ⋯\n");
}

/** What registering would replace or shadow, given the skills of that name. */
export function consequencesOfRegistering(project: string | null, effects: string[], namesakes: Skill[]): string[] {
  const current = namesakes.find((skill) => skill.project === project);
  const shared = namesakes.find((skill) => skill.project === null && !skill.retired);
  const shadowed = project === null ? shadowable(namesakes) : [];
  const ahead = project === null ? namesakes.filter((one) => one.project && one.byAdmin && !one.retired) : [];
  const displaced = [servingSkill(namesakes, project) ?? current, ...(shared ? [] : shadowed)];
  const risks = displaced.flatMap((skill) => skill?.effects?.filter((effect) => !isRoutine(effect)) ?? []);
  return [
    current && `Replaces version ${current.version} by ${current.registeredBy}, which stays in its history.`,
    current?.retired && "It was retired, and this brings it back.",
    current && !current.byAdmin && "It becomes an admin's skill: its effects are believed, and no agent can change it.",
    shared && project !== null && "In this project it comes before the skill for every project.",
    shadowed.length > 0 && `Shadows the skill that an agent registered in ${projectsOf(shadowed)}.`,
    ahead.length > 0 && `An admin's own skill still comes first in ${projectsOf(ahead)}.`,
    clause("It no longer declares", asEffects(without([...new Set(risks)], effects))),
  ].filter((line) => typeof line === "string");
}
