import type { Decision } from "@/lib/contract/decision";
import type { JsonObject } from "@/lib/contract/json";
import type { DecisionRequest } from "@/lib/contract/request";
import type { AskOptions, ClaimedApproval, Client } from "./client";
import { isRefusal, messageOf, SaysoError } from "./errors";
import { runAndReport } from "./perform";

export interface ClaimedStep extends ClaimedApproval {
  /** What was settled, under this step's own names. */
  parameters: JsonObject;
}

export interface PlanStep extends DecisionRequest {
  dependsOn?: string[];
  perform: (claimed: ClaimedStep) => unknown;
}

export type StepResult<Output = unknown> = { decision: Decision } & (
  { status: "succeeded"; output: Output } | { status: "failed"; error: unknown } | { status: "skipped"; reason: string }
);

export type PlanSteps = Record<string, PlanStep>;
export type PlanResults<Steps extends PlanSteps> = {
  [Key in keyof Steps]: StepResult<Awaited<ReturnType<Steps[Key]["perform"]>>>;
};

export interface PlanOptions extends Omit<AskOptions, "facts" | "onQuestion"> {
  /** What every step starts from, such as its `runId`. `values` is merged by field. */
  shared?: DecisionRequest;
}

interface SentStep extends PlanStep {
  key: string;
  created: Decision;
}

/** The server will not let it run. Anything else is an outage, or a fault in the caller. */
function isNo(error: unknown): boolean {
  return isRefusal(error) || (error instanceof SaysoError && error.problem?.status === 409);
}

async function runStep(client: Client, step: SentStep, signal: AbortSignal | undefined): Promise<StepResult> {
  const decision = await client.wait(step.created, { signal });
  signal?.throwIfAborted();
  let claimed: ClaimedApproval;
  try {
    claimed = await client.redeem(decision, step.action, { signal });
  } catch (error) {
    if (!isNo(error)) throw error;
    return { status: "skipped", reason: messageOf(error), decision };
  }
  return runAndReport(client, { ...claimed, parameters: decision.result?.parameters ?? {} }, step.perform).then(
    (output) => ({ status: "succeeded", output, decision: claimed.decision }),
    (error: unknown) => ({ status: "failed", error, decision: claimed.decision }),
  );
}

/** Nobody should be asked about a step that will not run. */
async function skipStep(client: Client, { created }: SentStep, cause: string): Promise<StepResult> {
  await client.cancel(created.id);
  const reason = `It depends on step "${cause}", which did not succeed.`;
  return { status: "skipped", reason, decision: await client.get(created.id) };
}

export async function runPlan<Steps extends PlanSteps>(
  client: Client,
  steps: Steps,
  { shared, idempotencyKey, signal, onPending }: PlanOptions = {},
): Promise<PlanResults<Steps>> {
  const whole = Object.entries(steps).map(([key, { perform, ...step }]) => {
    const values = shared?.values && { values: { ...shared.values, ...step.values } };
    // The caller could change its own objects while the person is reading.
    return { perform, item: structuredClone({ ...shared, ...step, ...values, key }) };
  });
  const decisions = await client.createBatch(
    whole.map(({ item }) => item),
    { idempotencyKey, signal },
  );
  const left = whole.map(({ perform, item }, at): SentStep => ({
    ...item,
    perform,
    created: decisions[at] as Decision,
  }));
  const results = new Map<string, StepResult>();
  const blockerOf = ({ dependsOn }: SentStep): string | undefined =>
    dependsOn?.find((key) => results.has(key) && results.get(key)?.status !== "succeeded");
  const isReady = ({ dependsOn = [] }: SentStep): boolean => dependsOn.every((key) => results.has(key));
  try {
    const asked = decisions.find(({ stage }) => stage);
    if (asked) onPending?.(asked);
    while (left.length > 0) {
      const step = left.find(blockerOf) ?? left.find(isReady);
      if (!step) throw new SaysoError("invalid_value", "A `dependsOn` does not spell a step's key exactly.");
      const blocker = blockerOf(step);
      results.set(step.key, await (blocker ? skipStep(client, step, blocker) : runStep(client, step, signal)));
      left.splice(left.indexOf(step), 1);
    }
  } catch (error) {
    await Promise.all(left.map(({ created }) => client.cancel(created.id)));
    throw error;
  }
  return Object.fromEntries(results) as PlanResults<Steps>;
}
