import { expect, it } from "vitest";
import { SimulatedRun } from "./test-support";

const shell = (command: string) => ({ tool: "Bash", input: { command }, cwd: "/home/dev/shop" });
const [MAKE, COMMIT, DELETE] = ["git checkout -b fix", "git commit -am a", "git branch -D fix"].map(shell);

it.each<[string, string, (run: SimulatedRun) => unknown]>([
  ["has succeeded", "approved", (run) => run.call(MAKE)],
  ["has failed, as it does for a branch that is there", "pending", (run) => run.call(MAKE, "failed")],
  ["has no outcome", "pending", (run) => run.ask(MAKE)],
  ["came through the MCP endpoint", "pending", (run) => run.report(run.ask(MAKE, { fromModel: true }), "succeeded")],
  [
    "ran beside a commit",
    "pending",
    (run) => {
      const commit = run.ask(COMMIT);
      run.call(MAKE);
      run.report(commit, "succeeded");
    },
  ],
])("when making a branch %s, deleting it is %s", (_how, status, make) => {
  const run = new SimulatedRun();
  make(run);
  expect(run.ask(DELETE).status).toBe(status);
});
