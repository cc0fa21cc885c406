import { describe, expect, it } from "vitest";
import { ids, menu, plan, play, refusalOf, requiring } from "@/test/support/planning";

const STATE = { enum: ["Backlog", "In Progress", "In Review", "Done"], "x-aliases": { wip: "In Progress" } };
const schema = requiring({ state: STATE });
const given = (state: unknown, shape: object = STATE) =>
  plan({ schema: requiring({ state: shape }), values: { state } });
const from = (source: string, value: unknown, rest: object = {}) => ({ field: "state", source, value, ...rest });

describe("resolving a value", () => {
  it("is silent from 95, shown from the threshold, suggested from 50 and asked plainly below", () => {
    const at = (confidence: number, threshold = 80) =>
      plan({ schema, candidates: [from("ticket", "Done", { confidence })] }, { threshold });
    expect(at(95).values[0]).toMatchObject({ value: "Done", silent: true });
    expect(at(80).values).toEqual([
      { id: "state", title: "State", value: "Done", label: "Done", source: "ticket", note: "From ticket, 80% sure" },
    ]);
    expect(at(79).questions[0]).toMatchObject({ suggestion: "Done", confidence: 79 });
    expect(at(50).questions[0]!.suggestion).toBe("Done");
    expect(at(49).questions[0]).not.toHaveProperty("suggestion");
    expect(ids(at(96, 99))).toEqual(["state"]);
  });

  it.each([" in  PROGRESS ", "wip", "in prog"])("takes %j as the option", (spelling) => {
    expect(given(spelling).parameters).toEqual({ state: "In Progress" });
  });

  it.each(["progress", "In Progres5"])("only suggests for %j, whatever the threshold", (state) => {
    expect(plan({ schema, values: { state } }, { threshold: 0 })).toMatchObject({
      blocked: false,
      questions: [{ suggestion: "In Progress" }],
    });
  });

  it("takes nothing inexact for an entity, and no number for a longer one", () => {
    expect(ids(given("billing", { enum: ["billing-db", "search-db"], "x-role": "entity" }))).toEqual(["state"]);
    expect(ids(given("db-1", { enum: ["db-10", "cache"] }))).toEqual(["state"]);
    expect(ids(given(10, { enum: [100, 5] }))).toEqual(["state"]);
  });

  it("blocks on a value that could mean two options, or none", () => {
    const ambiguous = given("in");
    expect(ambiguous.blocked).toBe(true);
    expect(ambiguous.questions[0]!.options!.filter(({ source }) => source).map(({ label }) => label)).toEqual([
      "In Progress",
      "In Review",
    ]);
    for (const value of ["zzz", "", { a: 1 }]) expect(given(value)).toMatchObject({ blocked: true, values: [] });
    expect(given("zzz", { const: "fixed" })).toMatchObject({ blocked: true, values: [] });
  });

  it("honours x-match", () => {
    expect(given("done", { ...STATE, "x-match": { caseSensitive: true } }).values).toEqual([]);
    expect(given("Dune", { ...STATE, "x-match": { threshold: 90 } }).blocked).toBe(true);
  });

  it("reads numbers and booleans that were sent as text, and asks about one out of bounds", () => {
    expect(given(" 12", { type: "integer" }).parameters).toEqual({ state: 12 });
    expect(given("False", { type: "boolean" }).parameters).toEqual({ state: false });
    expect(given(12, { type: "integer", maximum: 9 })).toMatchObject({ blocked: true, questions: [{ max: 9 }] });
  });

  it("suggests the default of a required field, and leaves an optional one out but counts its effects", () => {
    expect(plan({ schema: requiring({ state: { ...STATE, default: "Done" } }) })).toMatchObject({
      values: [],
      questions: [{ suggestion: "Done" }],
    });
    const purge = { type: "boolean", default: true, "x-effects": ["destructive"] };
    expect(plan({ schema: { properties: { purge } } })).toMatchObject({
      questions: [],
      values: [],
      effects: ["destructive"],
    });
    expect(plan({ schema: { properties: { purge } }, values: { purge: false } }).effects).toEqual([]);
  });
});

describe("merging", () => {
  it("merges equal candidates, at the confidence of the surest", () => {
    const candidates = [from("ticket", "done", { confidence: 40 }), from("branch", "Done", { confidence: 90 })];
    expect(plan({ schema, candidates }).values[0]).toMatchObject({ value: "Done", source: "branch" });
  });

  it("lets a strictly higher priority win, and shows what it beat", () => {
    const { values } = plan({
      schema,
      values: { state: "Backlog" },
      candidates: [from("ticket", "Done", { priority: 1 })],
    });
    expect(values).toEqual([
      expect.objectContaining({ value: "Done", note: 'From ticket, ahead of "Backlog" from the agent' }),
    ]);
    expect(values[0]!.silent).toBeUndefined();
  });

  it("blocks on a tie, with the rivals and their sources as the menu", () => {
    const request = {
      schema,
      candidates: [from("ticket", "Done"), from("branch", "wip"), from("old", "Backlog", { priority: -1 })],
    };
    expect(plan(request)).toMatchObject({
      blocked: true,
      questions: [
        {
          options: [
            { number: 1, label: "Done", source: "ticket" },
            { number: 2, label: "In Progress", source: "branch" },
          ],
        },
      ],
    });
    expect(play(request, ["2"]).values[0]).toMatchObject({ value: "In Progress", source: "person" });
  });

  it("reads values from the action's input, and lets no priority contradict it unasked", () => {
    const action = { tool: "move", input: { state: "Done", other: 1 } };
    expect(plan({ schema, action }).parameters).toEqual({ state: "Done" });
    expect(menu(plan({ schema, action, candidates: [from("ticket", "Backlog", { priority: 9 })] }))).toEqual([
      "Backlog",
      "Done",
    ]);
    expect(plan({ action, values: { state: "Backlog" } }).blocked).toBe(true);
  });

  it("does not let a candidate claim to come from a person", () => {
    expect(plan({ schema, candidates: [from("Person", "Done")] }).values[0]!.source).toBe("agent");
  });

  it("refuses a value that the schema has no place for, and suggests the field", () => {
    const closed = { ...schema, additionalProperties: false };
    expect(refusalOf(() => plan({ schema: closed, values: { stat: "Done" } })).message).toContain(
      'Did you mean "state"?',
    );
    expect(refusalOf(() => plan({ schema, candidates: [{ field: "stat", value: 1 }] })).hints.suggestions).toEqual([
      "state",
    ]);
  });
});
