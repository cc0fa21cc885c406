import type { JsonObject } from "@/lib/contract/json";
import { LIMITS } from "@/lib/contract/limits";
import { MASK } from "@/lib/contract/mask";
import type { Question, SettledValue } from "@/lib/contract/question";
import { Refusal, refuseField } from "@/lib/core/refusal";
import { admissionsOf, declines, risksAmong } from "./admissions";
import { labelOf } from "./ask";
import { canCarry, carriedName, isHarmless, mayCarry } from "./carry";
import { FieldSet } from "./field-set";
import { listedFields, yesOf } from "./listed";
import { type Field, simpleField, wholeShape } from "./model";
import { gatherProposals } from "./proposals";
import { type FieldState, putAt, Resolver, valueToHold } from "./resolver";
import { CHANGE, isReuseId, reuseReplies } from "./reuse";
import { withinBudget } from "./schema/budget";
import { type CompiledSchema, compileSchema } from "./schema/compile";
import type { Fault } from "./schema/faults";
import { LATE, type Open, type Settled, type Situation } from "./settle";
import { standingOf } from "./shared";
import { addTransition } from "./transition-fields";
import type { Agenda, AgendaInput } from "./types";
import { put, quote } from "./values";
import { Words } from "./words/words";

type Resolved = { field: Field; state: FieldState }[];

const NO_SCHEMA = simpleField([], wholeShape(""), { isGroup: true });

function emptyAgenda(): Agenda {
  return {
    questions: [],
    moreStages: false,
    blocked: false,
    gateQuestion: null,
    values: [],
    parameters: {},
    awaited: [],
    effects: [],
    admitted: [],
    proposed: [],
    carriable: [],
  };
}

function toSettledValue({ id }: Field, state: Settled): SettledValue {
  const { shape, value, source, note, silent, confirmedIn } = state;
  const shown =
    shape.isSecret && !shape.menu.find(value) ? { value: MASK, label: MASK } : { value, label: labelOf(value, shape) };
  const title = shape.header && id.includes(".") ? `${shape.header} › ${shape.title}` : shape.title;
  return {
    id,
    title,
    ...shown,
    source,
    ...(note && { note }),
    ...(silent && { silent }),
    ...(confirmedIn && { confirmedIn }),
  };
}

function isDeadEnd({ options, allowOther, multiple }: Question): boolean {
  return options?.length === 0 && !allowOther && !multiple;
}

/** A dead end is shown alone. Otherwise the ordinary questions come first, and the late ones as a stage after them. */
function nextStage(open: Open[]): Open[] {
  const deadEnd = open.find(({ question }) => isDeadEnd(question));
  if (deadEnd) return [deadEnd];
  const ordinary = open.filter(({ rank }) => rank < LATE);
  return (ordinary.length > 0 ? ordinary : open).toSorted((left, right) => left.rank - right.rank);
}

const MAX_NAMED_FIELDS = 10;

/** A fault of the whole has no field of its own, so its refusal says which there are. */
function fieldsWords(fields: FieldSet): string {
  const ids = fields.all().flatMap(({ id, parent }) => (parent === fields.root ? quote(id) : []));
  if (ids.length === 0) return "The schema names no field to ask for, so send the keys in values.";
  return `Its fields are ${ids.slice(0, MAX_NAMED_FIELDS).join(", ")}${ids.length > MAX_NAMED_FIELDS ? " and more" : ""}.`;
}

function refusalOfWhole(fault: Fault, fields: FieldSet, isAnswered: boolean): Refusal {
  const cause = `${fault.message}.${fault.path.length > 0 ? "" : ` ${fieldsWords(fields)}`}`;
  const subject = fault.path.length > 0 ? quote(fault.path.join(".")) : "the whole";
  if (isAnswered) return new Refusal("invalid_reply", `With these answers, ${subject} ${cause}`);
  const path = ["values", ...fault.path].join(".");
  return refuseField(fault.isMissing ? "missing_value" : "invalid_request", path, `It ${cause}`);
}

/** What the schema finds wrong with its own values, once nothing is open. */
function faultInWhole(resolved: Resolved, schema: CompiledSchema | undefined): Fault | undefined {
  if (!schema || resolved.some(({ state }) => state.kind === "open")) return undefined;
  const parameters: JsonObject = {};
  for (const { field, state } of resolved) {
    if (field.parent && state.kind === "settled") putAt(parameters, field.path, valueToHold(field, state));
  }
  return schema.faultIn(parameters);
}

function assemble(resolved: Resolved, root: Field, isAnswered: boolean): Agenda {
  const open = resolved.flatMap(({ state }) => (state.kind === "open" ? [state] : []));
  if (open.length > LIMITS.questions && !isAnswered) {
    throw refuseField(
      "invalid_request",
      "values",
      `${open.length} questions are open, and the limit is ${LIMITS.questions}. Send more values.`,
    );
  }
  const stage = nextStage(open).slice(0, LIMITS.questions);
  const agenda = emptyAgenda();
  for (const { field, state } of resolved) {
    if (state.kind !== "settled") continue;
    // Listed questions and a transition are not the schema's, and one that takes no other key must not get them.
    if (field.parent ?? !root.isClosed) putAt(agenda.parameters, field.path, valueToHold(field, state));
    if (field.isGroup && state.value !== null) continue;
    agenda.values.push(toSettledValue(field, state));
    if (state.source !== "derived" && canCarry(field, state.shape, state.value))
      agenda.carriable.push({ id: field.id, name: carriedName(field, state.shape) });
  }
  return {
    ...agenda,
    questions: stage.map(({ question }) => question),
    moreStages:
      open.length > stage.length || resolved.some(({ state }) => state.kind === "waiting" && state.mayBeAsked),
    awaited: resolved.flatMap(({ field, state }) =>
      state.kind === "open" || state.kind === "waiting" ? field.id : [],
    ),
    blocked: open.some(({ blocks }) => blocks),
  };
}

function reuseIn(
  agenda: Agenda,
  resolved: Resolved,
  situation: Situation,
  isHarmless: boolean,
): Pick<Agenda, "reused"> {
  const values = agenda.values.filter(({ id, source }) => source === "carried" && !situation.reuseReplies.has(id));
  if (values.length === 0) return {};
  const hasRoom = agenda.questions.length < LIMITS.questions && !agenda.questions.some(isDeadEnd);
  const mayGrow = resolved.some(({ field, state }) => state.kind === "waiting" && mayCarry(field, situation.context));
  return { reused: { values, isHarmless, canAskNow: agenda.questions.length === 0 || (hasRoom && !mayGrow) } };
}

/**
 * The user's words change what is shown and asked. The judge still gets the agenda that was made without them, so a value
 * that they put in doubt keeps its risk and its rules until a person has chosen another.
 */
function askingAs(shown: Agenda, agenda: Agenda): Agenda {
  if (shown.questions.length === 0) return agenda;
  const { questions, values, moreStages, blocked } = shown;
  const reused = agenda.reused && {
    ...agenda.reused,
    canAskNow: agenda.reused.canAskNow && shown.awaited.length === agenda.awaited.length,
  };
  return { ...agenda, questions, values, moreStages, blocked, reused, isOpenForText: agenda.questions.length === 0 };
}

function agendaWith(input: AgendaInput, schema: CompiledSchema | undefined): Agenda {
  const { request, context, answers } = input;
  const skill = context.skill?.definition;
  const root = schema?.fields.root ?? NO_SCHEMA;
  const fields = new FieldSet(root, schema?.fields);
  const listed = listedFields(request.questions ?? [], (id) => fields.get(id) !== undefined);
  fields.add(listed);
  const yes = listed.length === 1 ? request.questions?.map(yesOf)[0] : undefined;
  const gate = yes && listed[0];
  const proposals = gatherProposals(request, skill, fields);
  const restriction = request.transition && addTransition(request.transition, skill?.states, fields, proposals);
  const answered = new Map(answers.flatMap((stage) => Object.entries(stage)));

  const others = fields.all().filter((field) => field !== gate);

  // An answer to a field that is named like the question about carried values could pass for an answer to that.
  const carries = context.carried.length > 0 && !others.some(({ id }) => isReuseId(id));
  const replies = reuseReplies(carries ? answers : []);

  /** It has a budget of its own, so that a text cannot get a request refused. */
  function resolveWithWords(text: string, situation: Situation): Agenda {
    return withinBudget(() => {
      const resolver = new Resolver(fields, proposals, restriction, situation, new Words(text, others, input.askedAt));
      return assemble(resolver.statesOf(others), root, true);
    });
  }

  function resolve(carriesTo: Situation["carriesTo"], demanded: Field[]): Agenda {
    const situation = { ...input, answered, reuseReplies: replies, carriesTo, demanded };
    const resolver = new Resolver(fields, proposals, restriction, situation);
    const resolved = resolver.statesOf(others);
    const effects = [
      ...new Set([root, ...others].flatMap((field) => (field.isListed ? [] : resolver.effectsOf(field)))),
    ];
    const admitted = others.flatMap((field) => {
      const chosen = resolver.chosenFor(field);
      const declared = field.isListed ? risksAmong(resolver.effectsOf(field)) : [];
      return chosen ? [...declared, ...admissionsOf(field, chosen, input)] : [];
    });
    const proposed = others.flatMap((field) => {
      const chosen = field.isListed && resolver.chosenFor(field);
      return field.isListed && !(chosen && declines(chosen)) ? field.shape.title : [];
    });
    // The chosen options can add the very effects that make the work more than harmless.
    if (carriesTo === "all" && !(isHarmless(effects) && admitted.length === 0)) return resolve("required", demanded);

    const standings =
      context.shared && others.flatMap((field) => standingOf(field, resolver.stateOf(field), proposals.of(field)));
    const fault = faultInWhole(resolved, schema);
    if (!fault) {
      const agenda = assemble(resolved, root, answers.length > 0);
      const whole = {
        ...agenda,
        effects,
        admitted,
        proposed,
        standings,
        hasOtherValues: proposals.hasOthers,
        ...reuseIn(agenda, resolved, situation, carriesTo === "all"),
      };
      return request.text ? askingAs(resolveWithWords(request.text, situation), whole) : whole;
    }
    // Conditions that lead in a circle can hide that a field is required. The validator has the last word.
    const missing = fault.isMissing ? fields.get(fault.path.join(".")) : undefined;
    if (missing && !demanded.includes(missing)) return resolve(carriesTo, [...demanded, missing]);
    // What the run brought in is no reason to refuse a request or an answer.
    if (carriesTo !== "none") return resolve("none", demanded);
    throw refusalOfWhole(fault, fields, answers.length > 0);
  }

  const agenda = resolve(!carries ? "none" : isHarmless(input.effects) ? "all" : "required", []);
  if ([...replies.values()].includes(CHANGE)) agenda.wasChanged = true;
  if (!gate || !yes) return agenda;
  if (!root.isClosed) put(agenda.parameters, gate.id, yes.value);
  return {
    ...agenda,
    admitted: [...agenda.admitted, ...risksAmong(yes.effects)],
    gateQuestion: { id: gate.id, title: gate.shape.title },
  };
}

/** What is settled and what to ask next. The same input always gives the same agenda. */
export function agendaOf(input: AgendaInput): Agenda {
  const { questions, schema, values, candidates, template, transition } = input.request;
  const written = input.context.skill?.definition.schema ?? schema;
  if (!(written ?? questions ?? values ?? candidates ?? template ?? transition)) return emptyAgenda();
  const compiled = written && compileSchema(written);
  return withinBudget(() => agendaWith(input, compiled));
}
