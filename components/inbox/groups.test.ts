import fc from "fast-check";
import { describe, expect, it } from "vitest";
import type { DecisionSummary } from "@/lib/contract/summary";
import { type RowGroup, groupInOrder, neighbourOf, regroup, rowsOf } from "./groups";

/** `a3` is of the run `a` and was asked third. `x` stands for no run, and `z` for a run with no prompt. */
function card(id: string, more = {}): DecisionSummary {
  const [run = ""] = id;
  return {
    id,
    agent: "coder",
    project: "shop",
    runId: run === "x" ? null : run,
    run: "xz".includes(run) ? null : { task: `Task ${run}` },
    createdAt: id.slice(1).padStart(5, "0"),
    ...more,
  } as DecisionSummary;
}

const cards = (ids: string) => ids.split(" ").map((id) => card(id));
const free = (selectedId: string | null) => ({ isHeld: false, selectedId });
const first = (ids: string) => regroup([], cards(ids), free(null));

/** A heading is `#`. */
function drawn(groups: RowGroup[]): string[] {
  return groups.flatMap(({ rows, isHeaded }) => {
    const ids = rows.filter(({ presence }) => presence !== "hidden").map(({ decision }) => decision.id);
    return isHeaded && ids.length > 0 ? ["#", ...ids] : ids;
  });
}
const picture = (groups: RowGroup[]) => drawn(groups).join(" ");

describe("the inbox's groups", () => {
  it("gather each run where its oldest card is, and leave alone what has no run or nothing to say", () => {
    expect(picture(first("a1 x2 b3 a4 x5 z6"))).toBe("# a1 a4 x2 # b3 x5 z6");
    expect(picture(first("z1 x2 z3"))).toBe("# z1 z3 x2");
  });

  it("keep apart the runs of two agents or projects that have one id", () => {
    const alike = [card("a1"), card("a2", { agent: "other" }), card("a3", { project: "blog" })];
    expect(picture(regroup([], alike, free(null)))).toBe("# a1 # a2 # a3");
  });

  it("put an arrival with its run, unless that would move the selected row", () => {
    const all = cards("a1 b2 a3");
    expect(picture(regroup(first("a1 b2"), all, free("a1")))).toBe("# a1 a3 # b2");
    const waiting = regroup(first("a1 b2"), all, free("b2"));
    expect(picture(waiting)).toBe("# a1 # b2 # a3");
    expect(picture(regroup(waiting, all, free("a1")))).toBe("# a1 a3 # b2");
  });

  it("keep a run in its place when its oldest card is answered, and go on from that card", () => {
    const groups = regroup(first("x1 a2 b3 a4"), cards("x1 b3 a4"), free("a2"));
    expect(picture(groups)).toBe("x1 # a4 # b3");
    expect([1, -1].map((step) => neighbourOf(rowsOf(groups), "a2", step as 1)?.id)).toEqual(["a4", "x1"]);
  });

  it("stop at the ends, but turn back from a last card that was answered", () => {
    const rows = rowsOf(first("a1 b2 a3"));
    expect(neighbourOf(rows, "b2", 1)).toBeUndefined();
    expect(neighbourOf(rows, "b2", 1, ["b2", "a3"])?.id).toBe("a1");
  });

  it("sort in what a search finds late", () => {
    expect(picture(regroup(first("x2"), cards("x1 x2"), free("x2")))).toBe("x1 x2");
  });

  it("list every card once, and move none that is in use, whatever happens", () => {
    const step = fc.record({
      arrive: fc.array(fc.constantFrom(..."abcxz"), { maxLength: 3 }),
      leave: fc.array(fc.nat(), { maxLength: 2 }),
      select: fc.option(fc.nat()),
      isHeld: fc.boolean(),
    });
    const property = fc.property(fc.array(step, { minLength: 20, maxLength: 40 }), (steps) => {
      let [groups, waiting, count] = [[] as RowGroup[], [] as DecisionSummary[], 0];
      for (const { arrive, leave, select, isHeld } of steps) {
        const selectedId = select === null ? null : (waiting[select % waiting.length]?.id ?? null);
        const left = waiting.filter((_, at) => leave.some((n) => n % waiting.length === at));
        const closesUp = left.length > 0 || rowsOf(groups).some(({ presence }) => presence === "vacated");
        const before = drawn(groups);
        waiting = [...waiting.filter((one) => !left.includes(one)), ...arrive.map((run) => card(run + ++count))];
        groups = regroup(groups, waiting, { isHeld, selectedId });

        const listed = rowsOf(groups).flatMap(({ decision, presence }) => (presence === "listed" ? decision.id : []));
        expect(listed.toSorted()).toEqual(waiting.map(({ id }) => id).sort());
        const inUse = isHeld || selectedId === null ? before : before.slice(0, before.indexOf(selectedId) + 1);
        if (isHeld || !closesUp) expect(drawn(groups).slice(0, inUse.length)).toEqual(inUse);
      }
    });
    fc.assert(property, { seed: 13, numRuns: 100 });
  });
});

describe("Activity's groups", () => {
  it("keep their order, with a heading wherever the run or its prompt changes", () => {
    const later = card("a5", { run: { task: "Now the tests" } });
    expect(picture(groupInOrder([later, ...cards("a4 a3 x2 a1 z0 z00")]))).toBe("# a5 # a4 a3 x2 # a1 z0 z00");
  });
});
