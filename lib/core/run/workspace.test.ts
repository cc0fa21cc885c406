import { describe, expect, it } from "vitest";
import type { RunContext } from "@/lib/contract/run-context";
import { readAgain } from "@/lib/core/decision/intake";
import type { DecisionState } from "@/lib/core/decision/state";
import { SimulatedRun, SURROUNDINGS } from "./test-support";

const SHOP = "/home/ann/shop";
const FIX = "/home/ann/shop-fix";
const BANK = "/home/ann/bank";

function ask(run: SimulatedRun, command: string, cwd: string, context: RunContext, fromModel?: true): DecisionState {
  const action = { tool: "shell", input: { command }, cwd };
  const state = run.ask(action, { request: { action, runId: "run", run: context }, fromModel });
  expect(readAgain(state, SURROUNDINGS).parts).toEqual(state.reading.parts);
  return state;
}

describe("a run's root", () => {
  it("is the workspace from a package inside it, and stays so", () => {
    const run = new SimulatedRun();
    expect(ask(run, "touch ../b/a.ts", `${SHOP}/packages/a`, { root: `${SHOP}/` }).status).toBe("approved");
    expect(ask(run, "touch ../b/a.ts", `${SHOP}/packages/a`, {}).status).toBe("approved");
  });

  it.each(["/", "/home/ann", "~", "/etc", "/home/ann/.ssh", "/home/ann/shop/..", ".."])("is never %s", (root) => {
    const { status, reading } = ask(new SimulatedRun(), "touch ../a /etc/a ~/.ssh/a", SHOP, {
      root,
      worktrees: [root],
    });
    expect([status, reading.known]).toEqual(["pending", undefined]);
    expect(ask(new SimulatedRun(), "touch ../a", SHOP, { root: SHOP, worktrees: [root] }).status).toBe("pending");
  });

  it("does not follow the model into another repository, or the one around it", () => {
    const run = new SimulatedRun();
    ask(run, "ls", `${SHOP}/vendor/lib`, { root: `${SHOP}/vendor/lib` });
    expect(ask(run, "touch a", BANK, { root: BANK, worktrees: [FIX] }).status).toBe("pending");
    expect(ask(run, `touch ${FIX}/a`, BANK, { root: BANK, worktrees: [FIX] }).status).toBe("pending");
    expect(ask(run, "touch a", SHOP, { root: SHOP }).status).toBe("pending");
  });

  it("is not believed from a model", () => {
    const context = { root: SHOP, worktrees: [FIX] };
    expect(ask(new SimulatedRun(), `touch ${SHOP}/a`, SHOP, context, true).status).toBe("pending");
    expect(ask(new SimulatedRun(), `touch ${FIX}/a`, SHOP, context, true).status).toBe("pending");
  });
});

describe("another checkout", () => {
  const context = { root: SHOP, worktrees: [FIX, "/home/ann/shop-old"] };

  it("counts as workspace, and is recorded only where it is used", () => {
    const run = new SimulatedRun();
    expect(ask(run, "touch a", SHOP, context).reading.known).toBeUndefined();
    const { status, reading } = ask(run, "cd ../shop-fix && npm test", SHOP, context);
    expect([status, reading.known]).toEqual(["approved", { folders: [FIX] }]);
  });

  it.each(["rm -rf ../shop-fix", "cp a ../shop-fix/.env", "echo a > ../shop-fix/.git", "touch ../shop-fixed/a"])(
    "is guarded like the first: %s",
    (command) => expect(ask(new SimulatedRun(), command, SHOP, context).status).toBe("pending"),
  );

  it("counts once the run has moved into it, but vouches for no third folder", () => {
    const run = new SimulatedRun();
    ask(run, "ls", SHOP, { root: SHOP });
    expect(ask(run, `touch a ${SHOP}/a`, FIX, { root: FIX, worktrees: [SHOP] }).status).toBe("approved");
    expect(ask(run, `touch ${BANK}/a`, "/tmp/x", { root: "/tmp/x", worktrees: [SHOP, BANK] }).status).toBe("pending");
  });

  it("may hold the workspace", () => {
    const inner = `${SHOP}/trees/fix`;
    const nested = { root: inner, worktrees: [SHOP] };
    expect(ask(new SimulatedRun(), `cd ${SHOP} && npm test`, inner, nested).status).toBe("approved");
    expect(ask(new SimulatedRun(), `rm -rf ${SHOP}/trees`, inner, nested).assessment.verdict.kind).toBe("STOP");
  });
});
