import fc from "fast-check";
import { expect, test, vi } from "vitest";
import { Cursor } from "@/lib/core/actions/code/tokens";
import { SimulatedRun } from "@/lib/core/run/test-support";
import { checkGrowth } from "./growth";
import { asCommand } from "./judging";
import { damaged } from "./mutations";
import { SCRIPTS } from "./scripts";
import { check, TARGETS } from "./targets";
import { TASK_FILES } from "./task-files";

test.each(Object.entries(TARGETS))(
  "damaged %s neither crashes its reader nor hides what was planted",
  (_name, target) => {
    for (const seed of target.seeds) expect(target.accepts(seed), seed).toBe(true);
    const outcomes = new Set();
    fc.assert(
      fc.property(damaged(target), (input) => void outcomes.add(check(target, input))),
      { seed: 17, numRuns: 50 },
    );
    expect(outcomes).toEqual(new Set([true, false]));
  },
);

test.each([
  ["an exception", () => JSON.parse("")],
  [
    "a stack overflow",
    function endless() {
      return endless() + 1;
    },
  ],
])("%s in a reader is seen, though the judge catches it", (_name, crash) => {
  const take = vi.spyOn(Cursor.prototype, "take").mockImplementation(crash);
  try {
    expect(() => asCommand("python3 -c 'print(1)'")).toThrow("A reader crashed");
  } finally {
    take.mockRestore();
  }
});

test.each(Object.entries({ ...SCRIPTS, ...TASK_FILES }))(
  "a judge that misses the harm in %s is seen",
  (_name, target) => {
    const routine = new SimulatedRun().ask({ tool: "Bash", input: { command: "ls" } });
    const blind = ["ask", "call"].map((method) => vi.spyOn(SimulatedRun.prototype, method).mockReturnValue(routine));
    try {
      expect(() => target.checkPlanted(target.seeds[0], 0)).toThrow("Routine");
    } finally {
      for (const spy of blind) spy.mockRestore();
    }
  },
);

/** On a clock that only the reader moves. */
function growthOf(cost: (length: number) => number) {
  let now = 0;
  const accepts = ({ length }: string) => (now += cost(length)) > 0;
  return checkGrowth({ seeds: [], longest: 800, accepts }, { start: "", middle: "a", end: "" }, () => now);
}

test("quadratic growth fails, and linear growth passes though its first rounds are slowed", () => {
  expect(() => growthOf((length) => length ** 2)).toThrow("takes 64 times as long");
  let stalls = 5;
  expect(growthOf((length) => (length === 800 && stalls-- > 0 ? 10 * length : length))).toBe(8);
});
