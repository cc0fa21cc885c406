import type { StepLinks } from "@/lib/contract/batch";
import type { AgentActor } from "@/lib/core/actor";
import type { CreateCommand } from "@/lib/core/decision/create";
import type { DecisionState } from "@/lib/core/decision/state";
import { nameOfStep } from "@/lib/core/plan/wording";
import type { App } from "@/lib/http/app";
import { runTask } from "@/lib/http/run-task";

export function usesSameAs({ request, questionContext }: CreateCommand): boolean {
  return JSON.stringify(questionContext.skill?.definition.schema ?? request.schema ?? null).includes('"x-same-as":');
}

/** Gives each item its place in the plan. They are asked in one instant, so that equal timeouts end together. */
export function asSteps(commands: CreateCommand[], links: StepLinks[]): CreateCommand[] {
  const ids = new Map(commands.map(({ id }, at) => [links[at]?.key, id]));
  const now = new Date().toISOString();
  return commands.map((command, at) => {
    const dependsOn = [...new Set(links[at]?.dependsOn)].map((key) => ({ id: ids.get(key) ?? "", key }));
    return { ...command, now, step: { key: links[at]?.key, number: at + 1, of: commands.length, dependsOn } };
  });
}

/** Tells each step what it shares with the others. `alone` is how each would stand by itself, with its secrets masked. */
export async function withSharedParameters(
  app: App,
  agent: AgentActor,
  steps: CreateCommand[],
  alone: DecisionState[],
): Promise<CreateCommand[]> {
  const all = alone.map((subject, at) => ({
    id: subject.id,
    name: nameOfStep({ key: subject.step?.key, number: at + 1 }),
    subject,
    skillDefinition: steps[at]?.questionContext.skill?.definition,
  }));
  // A step that is denied as it was sent stays so, and lends nothing.
  const sharers = all.filter(({ subject }) => subject.status !== "denied");
  const told = await runTask(app, { actor: agent, about: sharers }, "shareParameters", sharers);
  return steps.map((step) => {
    const shared = told[sharers.findIndex(({ id }) => id === step.id)];
    return shared?.length ? { ...step, questionContext: { ...step.questionContext, shared } } : step;
  });
}
