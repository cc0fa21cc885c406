import { describe, expect, it } from "vitest";
import { ids, menu, plan, play, refusalOf, requiring, skillOf } from "@/test/support/planning";
import { ONTOLOGY } from "@/test/support/skills";
import { renderMenu } from "./render-menu";

const REGION = { enum: ["eu", "us"] };
const carriedRegion = { carried: [{ field: "region", value: "us", skill: "other", decisionId: "dec_1" }] };

describe("stages", () => {
  it("asks independent menus together, with numbered options and unnumbered titles", () => {
    const schema = requiring({
      action: { enum: ["create", "query", "relate", "validate"] },
      target_type: { enum: ["Person", "Project", "Task", "Event", "Document"] },
      write_policy: { enum: ["append", "merge", "dry_run"] },
    });
    const { questions, moreStages, blocked } = plan({ schema });
    expect(renderMenu(questions.slice(1))).toBe(
      "Target type?\n  1. Person\n  2. Project\n  3. Task\n  4. Event\n  5. Document\n\nWrite policy?\n  1. append\n  2. merge\n  3. dry_run",
    );
    expect([moreStages, blocked]).toEqual([false, false]);
    expect(play({ schema }, ["123"]).parameters).toEqual({
      action: "create",
      target_type: "Project",
      write_policy: "dry_run",
    });
  });

  it("makes a lone listed yes or no the gate", () => {
    const question = { id: "go", title: "Do you want to continue?", type: "boolean" };
    expect(plan({ questions: [question], values: { go: true } })).toMatchObject({
      questions: [],
      gateQuestion: { id: "go" },
    });
    expect(play({ questions: [question, { ...question, id: "too" }] }, ["21"]).parameters).toEqual({
      go: false,
      too: true,
    });
  });

  it("branches on the action, and asks the risky question last", () => {
    const schema = { properties: { region: REGION, ...ONTOLOGY.schema.properties }, required: ["region", "action"] };
    const after = (...replies: string[]) => play({ schema }, replies, { ...carriedRegion, effects: ["external"] });
    expect(after()).toMatchObject({ moreStages: true, questions: [{ id: "action" }] });
    expect(ids(after("1"))).toEqual(["target_type", "write_policy"]);
    expect(ids(after("1", "12"))).toEqual(["overwrite_existing_data"]);
    expect(after("1", "12", "1")).toMatchObject({
      questions: [],
      effects: ["destructive"],
      parameters: { region: "us" },
    });
    expect(after("2").parameters).toEqual({ region: "us", action: "query" });
  });

  it("orders a stage by role, and a menu by safety and then a clear favourite", () => {
    const as = (role?: string) => ({ ...REGION, "x-role": role });
    const roles = {
      p: as("preference"),
      m: as("modifier"),
      plain: REGION,
      r: as("relation"),
      e: as("entity"),
      a: as("action"),
    };
    expect(ids(plan({ schema: requiring(roles) }))).toEqual(["a", "e", "r", "plain", "m", "p"]);

    const schema = requiring({ mode: { enum: ["rebase", "merge", "dry"], "x-safe": "dry" } });
    const after = (merge: number, force: number) =>
      menu(
        plan(
          { schema },
          {
            history: [
              { field: "mode", value: "merge", count: merge },
              { field: "mode", value: "rebase", count: force },
            ],
          },
        ),
      );
    expect(after(6, 3)).toEqual(["dry", "merge", "rebase"]);
    expect(after(5, 3)).toEqual(["dry", "rebase", "merge"]);
  });

  it("filters options by earlier answers, derives the last one, and dead-ends on none", () => {
    const zone = (label: string, region: string) => ({ label, when: { region: [region] } });
    const questions = [
      { id: "region", title: "Region?", options: [{ label: "Europe", value: "eu" }, "us", "asia"] },
      { id: "zone", title: "Zone?", options: [zone("eu-1", "Europe"), zone("eu-2", "eu"), zone("us-1", "us")] },
    ];
    expect(menu(play({ questions }, ["1"]))).toEqual(["eu-1", "eu-2"]);
    expect(play({ questions }, ["2"]).values[1]).toMatchObject({ value: "us-1", source: "derived" });
    expect(play({ questions }, ["3"]).questions).toMatchObject([{ id: "zone", options: [] }]);
  });

  it("turns more than nine options into a pick, and blocks on it and on missing text", () => {
    const of = (size: number) =>
      plan({ schema: requiring({ n: { enum: Array.from({ length: size }, (_, at) => `n${at}`) } }) });
    expect(of(9)).toMatchObject({ blocked: false, questions: [{ type: "choice" }] });
    expect(of(10)).toMatchObject({ blocked: true, questions: [{ type: "pick" }] });
    expect(plan({ schema: requiring({ note: { type: "string" } }) }).blocked).toBe(true);
  });

  it("always puts a listed question to a person, with any value only as a suggestion", () => {
    const question = { id: "mode", title: "Mode?", options: ["Create new", "Plan existing"] };
    expect(plan({ questions: [question], values: { mode: "Create new" } }).questions[0]).toMatchObject({
      suggestion: "Create new",
    });
    expect(ids(plan({ questions: [{ ...question, options: ["Only"] }] }))).toEqual(["mode"]);
    const sure = (confidence: number) =>
      renderMenu(plan({ questions: [{ ...question, suggestion: "Plan existing", confidence }] }).questions);
    expect(sure(65)).toContain("2. Plan existing (suggested, 65% sure)");
    expect(sure(99)).toContain("99% sure");
    expect(sure(49)).not.toContain("suggested");
  });

  it.each([
    [[{ options: ["a", "a"] }], "repeats another option"],
    [[{}], "Give options"],
    [[{ type: "text", options: ["a"] }], "Only a choice"],
    [[{ type: "number", min: 2, max: 1 }], "No answer can be"],
    [[{ type: "text" }, { id: "q0", type: "text" }], "has the id"],
    [[{ type: "text", when: { nobody: ["x"] } }], "no question or field"],
    [[{ options: ["a", "b"] }, { type: "text", when: { q0: ["c"] } }], "can never be"],
    [
      [
        { type: "text", when: { q1: ["x"] } },
        { type: "text", when: { q0: ["x"] } },
      ],
      "q0 → q1 → q0",
    ],
  ])("refuses the questions %j", (listed, cause) => {
    const questions = listed.map((question, at) => ({ id: `q${at}`, title: "Q?", ...question }));
    expect(refusalOf(() => plan({ questions }))).toMatchObject({
      code: "invalid_request",
      message: expect.stringContaining(cause),
    });
  });
});

describe("carrying", () => {
  const carries = (field: string, shape: object, value: any, skill = "other") =>
    plan(
      {},
      { ...skillOf({ schema: requiring({ [field]: shape }) }), carried: [{ field, value, skill, decisionId: "d" }] },
    ).values.length > 0;

  it("never carries booleans, actions, risky options, invalid values, or a bare id to another skill", () => {
    expect(carries("region", REGION, "us")).toBe(true);
    expect(carries("id", { type: "string" }, "7", "skill")).toBe(true);
    expect(carries("id", { type: "string" }, "7")).toBe(false);
    expect(carries("force", { type: "boolean" }, true)).toBe(false);
    expect(carries("action", REGION, "us")).toBe(false);
    expect(carries("region", { ...REGION, "x-effects": { us: ["money"] } }, "us")).toBe(false);
    expect(carries("region", { ...REGION, "x-carry": false }, "us")).toBe(false);
    expect(carries("region", REGION, "u")).toBe(false);
  });

  it("no longer counts as harmless once a chosen option has made the request risky", () => {
    const schema = requiring({
      region: REGION,
      mode: { enum: ["list", "wipe"], "x-effects": { wipe: ["destructive"] } },
    });
    expect(play({ schema }, ["1"], carriedRegion).reused?.isHarmless).toBe(true);
    expect(play({ schema }, ["2"], carriedRegion).reused?.isHarmless).toBe(false);
  });

  it("asks again what depended on a value that is reconfirmed differently", () => {
    const disk = {
      oneOf: [
        { const: "any" },
        { const: "us-wipe", "x-when": { region: ["us"] }, "x-effects": ["destructive"] },
        { const: "other" },
      ],
    };
    const replies = [{ disk: "us-wipe", "carry:region": "reconfirm" }, { region: "eu" }];
    expect(ids(play({ schema: requiring({ region: REGION, disk }) }, replies, carriedRegion))).toEqual(["disk"]);
  });
});

describe("transitions", () => {
  const states = { Backlog: { next: ["In Progress"] }, "In Progress": { next: ["Done", "Backlog"], confidence: 60 } };
  const move = (from: string, to: string, schema: object = {}, replies: string[] = []) =>
    play({ transition: { from, to } }, replies, skillOf({ schema, states }));

  it("lets an allowed move through, and asks about one that the skill is unsure of", () => {
    expect(move("backlog", "in progress").parameters).toEqual({ transition: { from: "Backlog", to: "In Progress" } });
    expect(move("In Progress", "Done")).toMatchObject({
      blocked: false,
      questions: [{ suggestion: "Done", confidence: 60 }],
    });
  });

  it("blocks a forbidden move and offers the allowed states, even if there is only one", () => {
    const blocked = move("Backlog", "Done");
    expect(blocked).toMatchObject({ blocked: true, questions: [{ reason: 'It cannot go from "Backlog" to "Done".' }] });
    expect(menu(blocked)).toEqual(["In Progress"]);
    expect(menu(move("Done", "Backlog"))).toEqual([]);
    expect(refusalOf(() => move("Limbo", "Done")).hints.availableOptions).toEqual(["Backlog", "In Progress", "Done"]);
  });

  it.each([{ enum: ["Backlog", "In Progress", "Done"] }, { type: "string" }])(
    "writes the new state into the schema's own %j",
    (status) => {
      const schema = requiring({ status }, { additionalProperties: false });
      expect(move("Backlog", "Done", schema, ["1"]).parameters).toEqual({ status: "In Progress" });
    },
  );

  it("refuses a forbidden move when the parameters could not tell the agent of another", () => {
    expect(refusalOf(() => move("Backlog", "Done", { additionalProperties: false })).hints.availableOptions).toEqual([
      "In Progress",
    ]);
  });
});
