// Works out, before a plan is created, what each step is told about the parameters that it shares with others.
import type { SkillDefinition } from "@/lib/contract/skill";
import { agendaFor, type Subject } from "@/lib/core/decision/assess";
import { listSome } from "@/lib/core/lists";
import type { FieldStanding, Agenda, SharedField } from "@/lib/core/questions/types";
import { fold, keyOf } from "@/lib/core/questions/values";

/** A filled value can settle another shared field in its turn. What is still moving after this many is asked. */
const MOST_ROUNDS = 6;

export interface Sharer {
  id: string;
  /** As a person reads it. */
  name: string;
  subject: Subject;
  skillDefinition?: SkillDefinition;
}

type Member = FieldStanding & { step: Sharer };

interface Parameter {
  members: Member[];
  /** Those that had a value of their own. */
  given: Member[];
  isAsked: boolean;
}

/** The user's words can reopen a value, or bring up a field, that the agenda has otherwise done with. */
function standingsIn({ standings = [], values, questions }: Agenda): FieldStanding[] {
  const [settled, asked] = [values, questions].map((list) => new Set(list.map(({ id }) => id)));
  return standings.map((standing) => {
    const isReopened = standing.kind === "settled" ? !settled?.has(standing.id) : asked?.has(standing.id);
    return isReopened ? { ...standing, kind: "open" } : standing;
  });
}

/** Only the names that a field is marked with, and that more than one field has. */
function membersByName(steps: Sharer[], told: Map<Sharer, SharedField[]>): [string, Member[]][] {
  const byName = new Map<string, Member[]>();
  for (const step of steps) {
    const questionContext = { ...step.subject.questionContext, shared: told.get(step) ?? [] };
    for (const standing of standingsIn(agendaFor({ ...step.subject, questionContext }, step))) {
      if (standing.kind === "absent" && step.subject.request.action) continue;
      const name = standing.sameAs ?? standing.id;
      const member = { ...standing, step };
      if (!byName.get(name)?.push(member)) byName.set(name, [member]);
    }
  }
  return [...byName].filter(([, members]) => members.length > 1 && members.some(({ sameAs }) => sameAs));
}

function isGiver({ given }: Parameter, { id, step }: Member): boolean {
  return given.some((giver) => giver.step === step && giver.id === id);
}

/** Whether all will end up with one value if nobody steps in. A menu may spell a lent value in its own case. */
function agree({ members, given }: Parameter): boolean {
  const settled = members.filter(({ kind }) => kind === "settled");
  const kinds = new Set(members.map(({ kind }) => kind));
  if (settled.length === 0) return !(kinds.has("absent") && kinds.size > 1);
  const isOpen = kinds.has("open") || kinds.has("unsure") || (kinds.has("waiting") && given.length === 0);
  return !isOpen && new Set(settled.map(({ value = null }) => fold(keyOf(value)))).size === 1;
}

/** Takes in how the members stand now. Returns whether they must be told something new. */
function update(parameter: Parameter, isLastRound: boolean): boolean {
  if (parameter.isAsked) return false;
  const { members, given } = parameter;
  const isLent = ({ source = "" }: Member): boolean => given.some(({ step }) => source.startsWith(step.name));
  // A carried value is lent to nobody: whether it may be reused is judged for each step.
  const givers = members.filter(
    (member) =>
      member.kind === "settled" && member.source !== "carried" && !isGiver(parameter, member) && !isLent(member),
  );
  given.push(...givers);
  const conflicts = new Set(given.map(({ value = null }) => keyOf(value))).size > 1;
  parameter.isAsked = conflicts || (givers.length > 0 ? isLastRound : !agree(parameter));
  return parameter.isAsked || givers.length > 0;
}

/** Each value once, with the steps that were given it. */
function sidesOf({ given }: Parameter): NonNullable<SharedField["given"]> {
  const sides = new Map<string, Member[]>();
  for (const giver of given) {
    const key = keyOf(giver.value ?? null);
    if (!sides.get(key)?.push(giver)) sides.set(key, [giver]);
  }
  return [...sides.values()].map((givers) => {
    const steps = [...new Set(givers.map(({ step }) => step))];
    return {
      value: givers[0]?.value ?? null,
      source: listSome(steps.map(({ name }) => name)),
      from: steps.map(({ id }) => id),
    };
  });
}

function tell(parameters: Map<string, Parameter>): Map<Sharer, SharedField[]> {
  const told = new Map<Sharer, SharedField[]>();
  for (const [name, parameter] of parameters) {
    const { members, isAsked } = parameter;
    const given = sidesOf(parameter);
    for (const member of members) {
      const isLent = given.length > 0 && (isAsked || !isGiver(parameter, member));
      const shared = { field: member.id, name, ...(isLent && { given }), ...(isAsked && { isAsked }) };
      told.set(member.step, [...(told.get(member.step) ?? []), shared]);
    }
  }
  return told;
}

/** For each step, its shared fields. A value is either the same in all the steps that take it, or open in all of them. */
export function shareParameters(steps: Sharer[]): SharedField[][] {
  const parameters = new Map<string, Parameter>();
  for (let round = 1, isMoving = true; isMoving && round <= MOST_ROUNDS; round++) {
    isMoving = false;
    for (const [name, members] of membersByName(steps, tell(parameters))) {
      const parameter = { given: [], isAsked: false, ...parameters.get(name), members };
      parameters.set(name, parameter);
      if (update(parameter, round === MOST_ROUNDS)) isMoving = true;
    }
  }
  const told = tell(parameters);
  return steps.map((step) => told.get(step) ?? []);
}
