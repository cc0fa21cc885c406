import { describe, expect, it } from "vitest";
import { menu, plan, requiring } from "@/test/support/planning";

const ordered = (shape: object, extra = {}) => menu(plan({ schema: requiring({ mode: shape }) }, extra));

describe("the order of a menu", () => {
  it.each([
    ["overwrite append merge dry_run", "dry_run append merge overwrite"],
    ["purge delete replace create list", "list create replace delete purge"],
    ["production staging dev", "staging dev production"],
    ["PUBLISH Draft", "Draft PUBLISH"],
    ["public internal private", "private internal public"],
    ["forceOverwrite keep_existing no_overwrite", "keep_existing no_overwrite forceOverwrite"],
    ["apply preview", "preview apply"],
    ["delete_preview dry_run_delete", "dry_run_delete delete_preview"],
  ])("turns %s into %s, and calls nothing safe", (written, shown) => {
    const { questions } = plan({ schema: requiring({ mode: { enum: written.split(" ") } }) });
    expect(questions[0]!.options!.map(({ label }) => label).join(" ")).toBe(shown);
    expect(questions[0]!.options!.filter(({ safe, effects }) => safe ?? effects)).toEqual([]);
  });

  it.each([
    "append merge dry_run",
    "create query relate validate",
    "create query delete",
    "high medium low",
    "XL L M S",
    "product dropdown undeleted sender",
  ])("leaves %s as it is", (written) => {
    expect(ordered({ enum: written.split(" ") }).join(" ")).toBe(written);
  });

  it("lets x-safe and x-effects win over the words", () => {
    expect(ordered({ enum: ["append", "overwrite"], "x-safe": "overwrite" })).toEqual(["overwrite", "append"]);
    const effects = { sync: ["irreversible"], reset: ["local_edit"] };
    expect(ordered({ enum: ["sync", "reset"], "x-effects": effects })).toEqual(["reset", "sync"]);
  });

  it("never lifts a risky favourite above a safer option", () => {
    const favouring = (value: string) => ({ history: [{ field: "mode", value, count: 9 }] });
    const shape = { enum: ["overwrite", "append", "merge"] };
    expect(ordered(shape, favouring("overwrite"))).toEqual(["append", "merge", "overwrite"]);
    expect(ordered(shape, favouring("merge"))).toEqual(["merge", "append", "overwrite"]);
  });

  it("orders listed options too, unless the agent has numbered them itself", () => {
    const listed = (...options: string[]) => menu(plan({ questions: [{ id: "next", title: "Next?", options }] }));
    expect(listed("Delete the branch", "Don't delete it")).toEqual(["Don't delete it", "Delete the branch"]);
    expect(listed("A) Delete it", "B) Keep it")).toEqual(["A) Delete it", "B) Keep it"]);
  });
});
