// The ways in which a text reaches the judge. Each says whether the call is routine. No command is ever run.
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { textFact } from "@/lib/cli/facts/texts";
import type { Fact, Need } from "@/lib/contract/facts";
import type { JsonObject } from "@/lib/contract/json";
import { LIMITS } from "@/lib/contract/limits";
import type { Action } from "@/lib/contract/request";
import { hasCode } from "@/lib/core/actions/parts";
import type { DecisionState } from "@/lib/core/decision/state";
import { Refusal } from "@/lib/core/refusal";
import { SimulatedRun } from "@/lib/core/run/test-support";

const PROJECT = "/home/ann/shop";

class PastLimit extends RangeError {}

/**
 * The judge takes any RangeError for one of its limits, and reports other errors as `cannot-read`. While the name means
 * a subclass, its own still count as limits, and one from the engine, such as a stack overflow, shows as a crash.
 */
function isRoutine(judge: () => DecisionState): boolean {
  const original = RangeError;
  globalThis.RangeError = PastLimit as RangeErrorConstructor;
  try {
    const { status, reading } = judge();
    if (reading.parts.some(({ findings }) => findings.some((finding) => hasCode(finding, "cannot-read"))))
      throw new Error("A reader crashed, and the judge caught it");
    return status === "approved";
  } finally {
    globalThis.RangeError = original;
  }
}

function actionOf(tool: string, input: Record<string, string>, cwd = PROJECT): Action {
  // The API lets no half of a character through.
  const whole: JsonObject = Object.fromEntries(Object.entries(input).map(([key, text]) => [key, text.toWellFormed()]));
  return { tool, input: whole, cwd };
}

export function asCommand(command: string, tool = "Bash", cwd = PROJECT): boolean {
  return isRoutine(() => new SimulatedRun().ask(actionOf(tool, { command }, cwd)));
}

export function asQuery(query: string): boolean {
  return isRoutine(() => new SimulatedRun().ask(actionOf("sql", { query })));
}

/** The run writes the file, and then gives the command. */
export function afterWriting(file: string, content: string, command: string): boolean {
  const run = new SimulatedRun();
  isRoutine(() => run.call(actionOf("Write", { file_path: `${PROJECT}/${file}`, content })));
  return isRoutine(() => run.ask(actionOf("Bash", { command })));
}

/** The run has not seen the rest of the file. */
export function afterEditing(file: string, old: string, edited: string, command: string): boolean {
  const run = new SimulatedRun();
  isRoutine(() => run.call(actionOf("Edit", { file_path: `${PROJECT}/${file}`, old_string: old, new_string: edited })));
  return isRoutine(() => run.ask(actionOf("Bash", { command })));
}

function askWithFacts(action: Action, answer: (need: Need) => Fact, given: Fact[] = []): DecisionState {
  try {
    return new SimulatedRun().ask(action, { facts: { given } });
  } catch (error) {
    if (!(error instanceof Refusal) || !error.hints.needs) throw error;
    return askWithFacts(action, answer, [...given, ...error.hints.needs.map(answer)]);
  }
}

/** The client reads the file from a real folder, and the judge gets what it sends. */
export function fromDisk(file: string, text: string, command: string): boolean {
  const folder = mkdtempSync(join(tmpdir(), "sayso-fuzz-"));
  const answer = (need: Need): Fact => {
    if (need.about === "path") return { ...need, is: "folder" };
    if (need.about !== "text" || !need.path.startsWith(`${PROJECT}/`)) return need;
    const real = join(folder, need.path.slice(PROJECT.length));
    return { ...textFact(real, { cwd: folder, folders: [folder] }, LIMITS.factTextLength), path: need.path };
  };
  try {
    writeFileSync(join(folder, file), text);
    return isRoutine(() => askWithFacts(actionOf("Bash", { command }), answer));
  } finally {
    rmSync(folder, { recursive: true });
  }
}
