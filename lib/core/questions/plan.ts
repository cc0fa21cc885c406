import type { Effect } from "@/lib/contract/effects";
import type { JsonObject } from "@/lib/contract/json";
import { LIMITS } from "@/lib/contract/limits";
import type { SettledValue } from "@/lib/contract/question";
import { MASK } from "@/lib/core/judge/secrets";
import { Refusal, refuseField } from "@/lib/core/refusal";
import { labelOf } from "./ask";
import { canCarry, effectsOfValue, isHarmless } from "./carry";
import { FieldSet } from "./field-set";
import { listedFields } from "./listed";
import { type Field, simpleField, wholeShape } from "./model";
import { gatherProposals } from "./proposals";
import { type FieldState, putAt, Resolver, valueToHold } from "./resolver";
import { withinBudget } from "./schema/budget";
import { type CompiledSchema, compileSchema } from "./schema/compile";
import { LATE, type Open, type Settled } from "./settle";
import { addTransition } from "./transition-fields";
import type { Plan, PlanInput } from "./types";
import { put, quote } from "./values";

type Resolved = { field: Field; state: FieldState }[];

const NO_SCHEMA = simpleField([], wholeShape(""), { isGroup: true });

function emptyPlan(): Plan {
  return {
    questions: [],
    moreStages: false,
    blocked: false,
    gateQuestion: null,
    values: [],
    parameters: {},
    effects: [],
    carriable: [],
  };
}

function effectsOf(resolved: Resolved, root: Field): Effect[] {
  const effects = resolved.flatMap(({ field, state }) => {
    if (state.kind === "settled") return effectsOfValue(state.value, state.shape);
    return state.kind === "absent" && state.fallback !== undefined ? effectsOfValue(state.fallback, field.shape) : [];
  });
  return [...new Set([...root.shape.effects, ...effects])];
}

function toSettledValue({ id }: Field, { shape, value, source, note, silent }: Settled): SettledValue {
  const shown = shape.isSecret ? { value: MASK, label: MASK } : { value, label: labelOf(value, shape) };
  const title = shape.header && id.includes(".") ? `${shape.header} › ${shape.title}` : shape.title;
  return { id, title, ...shown, source, ...(note && { note }), ...(silent && { silent }) };
}

/** A dead end is shown alone. Otherwise the ordinary questions come first, and the late ones as a stage after them. */
function nextStage(open: Open[]): Open[] {
  const deadEnd = open.find(
    ({ question }) => question.options?.length === 0 && !question.allowOther && !question.multiple,
  );
  if (deadEnd) return [deadEnd];
  const ordinary = open.filter(({ rank }) => rank < LATE);
  return (ordinary.length > 0 ? ordinary : open).toSorted((left, right) => left.rank - right.rank);
}

function refuseInvalidWhole(parameters: JsonObject, schema: CompiledSchema, isAnswered: boolean): void {
  const fault = schema.faultIn(parameters);
  if (!fault) return;
  const subject = fault.path.length > 0 ? quote(fault.path.join(".")) : "the whole";
  if (isAnswered) throw new Refusal("invalid_reply", `With these answers, ${subject} ${fault.message}.`);
  const path = ["values", ...fault.path].join(".");
  throw refuseField(fault.isMissing ? "missing_value" : "invalid_request", path, `It ${fault.message}.`);
}

function assemble(resolved: Resolved, root: Field, schema: CompiledSchema | undefined, isAnswered: boolean): Plan {
  const open = resolved.flatMap(({ state }) => (state.kind === "open" ? [state] : []));
  if (open.length > LIMITS.questions && !isAnswered) {
    throw refuseField(
      "invalid_request",
      "values",
      `${open.length} questions are open, and the limit is ${LIMITS.questions}. Send more values.`,
    );
  }
  const stage = nextStage(open).slice(0, LIMITS.questions);
  const plan = emptyPlan();
  const ofSchema: JsonObject = {};
  for (const { field, state } of resolved) {
    if (state.kind !== "settled") continue;
    // Listed questions and a transition are not the schema's, and one that takes no other key must not get them.
    if (field.parent) putAt(ofSchema, field.path, valueToHold(field, state));
    if (field.parent ?? !root.isClosed) putAt(plan.parameters, field.path, valueToHold(field, state));
    if (field.isGroup && state.value !== null) continue;
    plan.values.push(toSettledValue(field, state));
    if (schema && state.source !== "derived" && canCarry(field, state.shape, state.value))
      plan.carriable.push(field.id);
  }
  if (schema && open.length === 0) refuseInvalidWhole(ofSchema, schema, isAnswered);
  return {
    ...plan,
    questions: stage.map(({ question }) => question),
    moreStages:
      open.length > stage.length || resolved.some(({ state }) => state.kind === "waiting" && state.mayBeAsked),
    blocked: open.some(({ blocks }) => blocks),
    effects: effectsOf(resolved, root),
  };
}

function planWith(input: PlanInput, schema: CompiledSchema | undefined): Plan {
  const { request, context, answers } = input;
  const skill = context.skill?.definition;
  const root = schema?.fields.root ?? NO_SCHEMA;
  const fields = new FieldSet(root, schema?.fields);
  const listed = listedFields(request.questions ?? [], (id) => fields.get(id) !== undefined);
  fields.add(listed);
  const gate = listed.find(({ shape, when }) => listed.length === 1 && shape.type === "boolean" && when.length === 0);
  const proposals = gatherProposals(request, skill, fields);
  const restriction = request.transition && addTransition(request.transition, skill?.states, fields, proposals);
  const answered = new Map(answers.flatMap((stage) => Object.entries(stage)));

  const resolve = (carriesSilently: boolean): Resolved => {
    const resolver = new Resolver(fields, proposals, restriction, { ...input, answered, carriesSilently });
    return fields.all().flatMap((field) => (field === gate ? [] : [{ field, state: resolver.stateOf(field) }]));
  };
  const mayCarrySilently = context.carried.length > 0 && isHarmless(input.effects);
  let resolved = resolve(mayCarrySilently);
  // The chosen options can add the very effects that make carrying a question.
  if (mayCarrySilently && !isHarmless(effectsOf(resolved, root))) resolved = resolve(false);

  const plan = assemble(resolved, root, schema, answers.length > 0);
  if (!gate) return plan;
  if (!root.isClosed) put(plan.parameters, gate.id, true);
  return { ...plan, gateQuestion: { id: gate.id, title: gate.shape.title } };
}

/** What is settled and what to ask next. The same input always gives the same plan. */
export function planQuestions(input: PlanInput): Plan {
  const { questions, schema, values, candidates, template, transition } = input.request;
  const written = input.context.skill?.definition.schema ?? schema;
  if (!(written ?? questions ?? values ?? candidates ?? template ?? transition)) return emptyPlan();
  const compiled = written && compileSchema(written);
  return withinBudget(() => planWith(input, compiled));
}
