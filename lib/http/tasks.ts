import type { ProblemCode, ProblemHints } from "@/lib/contract/problem";
import type { RunContext } from "@/lib/contract/run-context";
import type { SkillDefinition } from "@/lib/contract/skill";
import { assess } from "@/lib/core/decision/assess";
import { create } from "@/lib/core/decision/create";
import { decide } from "@/lib/core/decision/decide";
import { refuseTokens } from "@/lib/core/decision/secret-values";
import { shareParameters } from "@/lib/core/plan/share";
import { checkSkill } from "@/lib/core/questions";
import { listFields } from "@/lib/core/questions/list-fields";
import { checkExamples } from "@/lib/core/policy/examples";
import { Refusal } from "@/lib/core/refusal";
import { maskJson } from "@/lib/core/secrets";

function checkNewSkill(definition: SkillDefinition): void {
  refuseTokens(definition);
  checkSkill(definition);
}

/** The core's costly functions. They are pure and take plain data, so any thread gives the same result. */
export const TASKS = {
  create,
  decide,
  assess,
  shareParameters,
  checkExamples,
  checkSkill,
  checkNewSkill,
  listFields,
  maskContext: maskJson<RunContext>,
};

export type TaskName = keyof typeof TASKS;

export interface TaskOrder {
  name: TaskName;
  input: unknown[];
}

/** An error loses its class and its fields between threads. */
type PlainRefusal = [code: ProblemCode, detail: string, hints: ProblemHints];

export type TaskReport = { output: unknown; returned?: PlainRefusal } | { thrown: PlainRefusal };

function toPlain({ code, message, hints }: Refusal): PlainRefusal {
  return [code, message, hints];
}

export function perform({ name, input }: TaskOrder): unknown {
  return Reflect.apply(TASKS[name], undefined, input);
}

/** Performs a task for another thread. */
export function reportOn(order: TaskOrder): TaskReport {
  try {
    const output = perform(order);
    // `decide` returns its refusal, beside the events that record it.
    const refusal = (output as { refusal?: Refusal } | undefined)?.refusal;
    return { output, returned: refusal && toPlain(refusal) };
  } catch (error) {
    if (error instanceof Refusal) return { thrown: toPlain(error) };
    throw error;
  }
}

/** Returns or throws what the task did. */
export function outputOf(report: TaskReport): unknown {
  if ("thrown" in report) throw new Refusal(...report.thrown);
  return report.returned ? { ...(report.output as object), refusal: new Refusal(...report.returned) } : report.output;
}
