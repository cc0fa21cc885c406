// Checks a call against its tool's schema, before anyone is asked. It loads the validator, so it is imported late.
import type { Json, JsonObject } from "@/lib/contract/json";
import type { Question } from "@/lib/contract/question";
import { isRoutine } from "@/lib/core/actions/effects";
import { valueAt } from "@/lib/core/policy/conditions";
import { withAnswers } from "@/lib/core/questions/complete-input";
import { agendaOf } from "@/lib/core/questions";
import { withinBudget } from "@/lib/core/questions/schema/budget";
import { compileSchema } from "@/lib/core/questions/schema/compile";
import { isForkId } from "@/lib/core/questions/schema/forks";
import { quote } from "@/lib/core/questions/values";
import { Refusal } from "@/lib/core/refusal";
import { ifMarksPassword } from "@/lib/sdk/secrets";
import { loosenedFor, withoutKeywords } from "./loosen";

/** How many sets of answers are tried, to learn whether menus alone could make a call valid. */
const MAX_TRIALS = 50;

export type Preflight =
  /** `schema` goes with the call, if it has something to add. */
  | { kind: "fits"; schema?: JsonObject }
  | { kind: "needs-choice"; schema: JsonObject }
  /** For the model to mend. */
  | { kind: "faulty"; faults: string[] }
  | { kind: "unreadable" };

/** Of Sayso's extensions, a server may use only the one that adds risk. The others would vouch for an option, or ask. */
function isAdvice(keyword: string): boolean {
  return keyword.startsWith("x-") && keyword !== "x-effects";
}

function agendaFor(
  input: JsonObject,
  schema: JsonObject,
  ways: JsonObject = {},
): ReturnType<typeof agendaOf> | undefined {
  try {
    return agendaOf({
      request: { action: { tool: "", input }, schema, completeInput: true },
      context: { skill: null, history: [], carried: [], retry: null },
      threshold: 100,
      askedAt: new Date().toISOString(),
      answers: Object.keys(ways).length > 0 ? [ways] : [],
      effects: [],
    });
  } catch (error) {
    if (error instanceof Refusal) return undefined;
    throw error;
  }
}

function faultIn(input: JsonObject, schema: JsonObject): string | undefined {
  const fault = withinBudget(() => compileSchema(schema).faultIn(input));
  return fault && `${fault.path.length > 0 ? quote(fault.path.join(".")) : "The whole"} ${fault.message}.`;
}

/** A yes or no that came as text is a wrong type, and a lone option is no choice. */
function isChoice({ id, type, options = [] }: Question, input: JsonObject): boolean {
  return options.length > 1 && (type !== "boolean" || (valueAt(input, id) ?? null) === null);
}

function describe({ id, reason }: Question, input: JsonObject): string {
  const cause = valueAt(input, id) === undefined ? " is required." : reason ? `: ${reason}` : " has the wrong type.";
  return `${quote(id)}${cause}`;
}

function answerAt({ options = [], multiple, min = 1 }: Question, at: number): Json {
  const values = options.map(({ value }) => value);
  return multiple ? values.slice(0, Math.max(1, min)) : (values[at % values.length] ?? null);
}

/** What would still be wrong after a person had chosen. Empty if some choice leaves nothing. */
function faultsBeyondMenus(
  input: JsonObject,
  schema: JsonObject,
  trials = { left: MAX_TRIALS },
  ways: JsonObject = {},
): string[] {
  const fault = faultIn(input, schema);
  if (fault === undefined) return [];
  const questions = agendaFor(input, schema, ways)?.questions ?? [];
  const isNamed = ({ id }: Question): boolean => fault.startsWith(quote(id)) || fault.startsWith(`"${id}.`);
  const others = questions.filter((question) => !isChoice(question, input) && !isNamed(question));
  const faults = new Set([fault, ...others.map((question) => describe(question, input))]);
  if (!questions.every((question) => isChoice(question, input))) return [...faults];

  const most = Math.max(0, ...questions.map(({ options = [] }) => options.length));
  for (let at = 0; at < most && trials.left-- > 0; at++) {
    const answers = Object.fromEntries(questions.map((question) => [question.id, answerAt(question, at)]));
    // Which branch of a union was chosen is not written into the call, so it is handed on beside it.
    const taken = { ...ways, ...Object.fromEntries(Object.entries(answers).filter(([id]) => isForkId(id))) };
    const remaining = faultsBeyondMenus(withAnswers(input, schema, answers), schema, trials, taken);
    if (remaining.length === 0) return [];
    if (at === 0) remaining.forEach((one) => faults.add(one));
  }
  return [...faults];
}

/** A valid call goes without its schema, unless that names a password or a risk in it. */
function ifItAdds(input: JsonObject, schema: JsonObject): Preflight {
  const marksPassword = ifMarksPassword(schema) !== undefined;
  if (!marksPassword && !JSON.stringify(schema).includes('"x-effects"')) return { kind: "fits" };
  const agenda = agendaFor(input, schema);
  if (!agenda || agenda.questions.length > 0) return { kind: "unreadable" };
  return marksPassword || !agenda.effects.every(isRoutine) ? { kind: "fits", schema } : { kind: "fits" };
}

function check(input: JsonObject, schema: JsonObject): Preflight {
  if (faultIn(input, schema) === undefined) return ifItAdds(input, schema);
  const faults = faultsBeyondMenus(input, schema);
  return faults.length > 0 ? { kind: "faulty", faults } : { kind: "needs-choice", schema };
}

export function preflight(input: JsonObject, listed: JsonObject): Preflight {
  try {
    const schema = withoutKeywords(listed, isAdvice);
    const checked = check(input, schema);
    return checked.kind === "faulty" ? check(input, loosenedFor(input, schema)) : checked;
  } catch (error) {
    if (error instanceof Refusal || error instanceof RangeError) return { kind: "unreadable" };
    throw error;
  }
}
