// A run whose client looks at a real disk, with no server between them.
import { expect } from "vitest";
import { type Facts, factsSchema } from "@/lib/contract/facts";
import type { Problem } from "@/lib/contract/problem";
import type { Action } from "@/lib/contract/request";
import { readAgain } from "@/lib/core/decision/intake";
import type { DecisionState } from "@/lib/core/decision/state";
import { Refusal } from "@/lib/core/refusal";
import { SimulatedRun, SURROUNDINGS } from "@/lib/core/run/test-support";
import { SaysoError } from "@/lib/sdk/errors";
import { sendWithFacts } from "@/lib/sdk/with-facts";
import { factSourceFor } from "./fact-source";

export class RunOnDisk {
  readonly run = new SimulatedRun();
  /** Those of the last call. */
  requests: Facts[] = [];

  constructor(private readonly root: string) {}

  action(call: string | Action, cwd = this.root): Action {
    return typeof call === "string" ? { tool: "Bash", input: { command: call }, cwd } : { cwd, ...call };
  }

  /** It also checks that what was recorded is enough to read the call again. */
  async ask(call: string | Action, cwd?: string): Promise<DecisionState> {
    const action = this.action(call, cwd);
    const request = { action, runId: "run", run: { root: this.root }, editable: true };
    const state = await this.send(action, action, (facts) => this.run.ask(action, { request, facts }));
    expect(readAgain(JSON.parse(JSON.stringify(state)), SURROUNDINGS).parts).toEqual(state.reading.parts);
    return state;
  }

  claim(approved: DecisionState, call: string | Action): Promise<DecisionState> {
    const action = this.action(call);
    return this.send(action, undefined, (facts) => this.run.claim(approved, action, facts));
  }

  /** A routine call that succeeds. The test makes its changes, since no command is ever run. */
  async did(call: string | Action, change: () => void = () => {}): Promise<void> {
    const state = await this.ask(call);
    expect(state.status, state.assessment.verdict.message).toBe("approved");
    change();
    this.run.report(state, "succeeded");
  }

  private send(
    action: Action,
    first: Action | undefined,
    take: (facts: Facts) => DecisionState,
  ): Promise<DecisionState> {
    this.requests = [];
    return sendWithFacts(factSourceFor({ action, run: { root: this.root } }), first, async (sent) => {
      const facts = factsSchema.parse(JSON.parse(JSON.stringify(sent)));
      this.requests.push(facts);
      try {
        return take(facts);
      } catch (error) {
        throw error instanceof Refusal ? new SaysoError(error.code, error.message, error.hints as Problem) : error;
      }
    });
  }
}
