import { readdirSync, readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import type { Action } from "@/lib/contract/request";
import { readAgain } from "@/lib/core/decision/intake";
import { SimulatedRun, SURROUNDINGS } from "./test-support";

const FOLDER = new URL("../actions/examples/runs/", import.meta.url);
const VERDICTS: Record<string, string> = { routine: "EXEC_AUTO", asks: "CONFIRM", stops: "STOP" };

/** A command with `⏎` for a line's end, or `@tool {input}`. */
function actionOf(call: string): Action {
  const [, tool, input] = /^@(\S+) ?(.*)/.exec(call) ?? [];
  const cwd = "/home/dev/shop";
  if (tool === undefined) return { tool: "Bash", input: { command: call.replaceAll("⏎", "\n") }, cwd };
  return { tool, input: JSON.parse(input || "{}"), cwd };
}

// A line is a verdict, and then the calls of a run with ` ;; ` between them. The verdict is that of the last.
describe.each(readdirSync(FOLDER))("the runs in %s", (file) => {
  const lines = readFileSync(new URL(file, FOLDER), "utf8").split(/\r?\n/);

  it.each(lines.filter((line) => line && !line.startsWith("#")))("%s", (line) => {
    const [label = ""] = line.split(" ", 1);
    const run = new SimulatedRun();
    const calls = line.slice(label.length + 1).split(" ;; ");
    const last = calls.map((call) => run.call(actionOf(call))).at(-1)!;
    expect(last.assessment.verdict.kind, last.assessment.verdict.message).toBe(VERDICTS[label]);
    expect(readAgain(JSON.parse(JSON.stringify(last)), SURROUNDINGS)).toEqual(last.reading);
  });
});
