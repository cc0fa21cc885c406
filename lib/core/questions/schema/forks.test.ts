import { Validator } from "@cfworker/json-schema";
import { describe, expect, it } from "vitest";
import { findTools } from "@/lib/contract/tool-definition";
import { checkAnswers } from "@/lib/core/questions";
import { withAnswers } from "@/lib/core/questions/complete-input";
import { ids, menu, plan, play, refusalOf, requiring } from "@/test/support/planning";

const TEXT = { type: "string" };
const EITHER = { properties: { id: TEXT, url: TEXT }, anyOf: [{ required: ["id"] }, { required: ["url"] }] };

describe("an object that can be filled in several ways", () => {
  it("asks which, and keeps that answer out of the parameters and the call", () => {
    const schema = EITHER;
    expect(plan({ schema })).toMatchObject({ moreStages: true, questions: [{ id: "which:1", type: "choice" }] });
    expect(menu(plan({ schema }))).toEqual(["Id", "Url"]);
    expect(ids(play({ schema }, ["2"]))).toEqual(["url"]);
    const { parameters, values } = play({ schema }, ["2", { url: "a" }]);
    expect([parameters, values.length]).toEqual([{ url: "a" }, 1]);
    expect(withAnswers({}, schema, { "which:1": "Url", url: "a" })).toEqual({ url: "a" });
  });

  it("offers only the branches that the agent has begun, and asks nothing about one", () => {
    const named = (title: string, fields: object) => requiring(fields, { title, additionalProperties: false });
    const schema = {
      oneOf: [
        named("File", { path: TEXT }),
        named("Issue", { repo: TEXT, issue: TEXT }),
        named("Tag", { repo: TEXT, tag: TEXT }),
      ],
    };
    expect(menu(plan({ schema, values: { repo: "a" } }))).toEqual(["Issue", "Tag"]);
    expect(ids(plan({ schema, values: { tag: "a" } }))).toEqual(["repo"]);
    expect(plan({ schema, values: { path: "a" } }).questions).toEqual([]);
  });

  it("asks inside a group only once the group is wanted", () => {
    const schema = {
      properties: { link: { type: "boolean" }, target: { ...EITHER, type: "object", "x-when": { link: [true] } } },
      required: ["link"],
    };
    expect(ids(plan({ schema }))).toEqual(["link"]);
    expect(play({ schema }, ["2"]).questions).toEqual([]);
    expect(play({ schema }, ["1", "1", { "target.id": "7" }]).parameters).toEqual({ link: true, target: { id: "7" } });
  });

  it("asks which field makes up minProperties, or names the fields", () => {
    const schema = { properties: EITHER.properties, minProperties: 1 };
    expect(play({ schema }, ["2", { url: "a" }]).parameters).toEqual({ url: "a" });
    expect(plan({ schema, values: { other: 1 } }).questions).toEqual([]);
    expect(refusalOf(() => plan({ schema: { ...schema, minProperties: 2 } })).message).toContain('"id", "url"');
    expect(refusalOf(() => plan({ schema: { minProperties: 1 } })).message).toContain("send the keys in values");
  });
});

it("gives a strict tool its nulls without asking", () => {
  const place = requiring({ city: TEXT, zip: { type: ["string", "null"] } });
  const parameters = requiring({ place, near: { anyOf: [place, { type: "null" }] }, unit: { enum: ["C", null] } });
  const { schema } = findTools({ type: "function", name: "weather", strict: true, parameters })!.tools[0]!.definition;
  expect(ids(plan({ schema }))).toEqual(["place.city"]);
  const settled = play({ schema, values: { unit: "C" } }, [{ "place.city": "Oslo" }]).parameters;
  expect(settled).toEqual({ place: { city: "Oslo", zip: null }, near: null, unit: "C" });
  expect(new Validator(parameters, "2020-12").validate(settled).valid).toBe(true);
});

it("holds a time to its format beside a loose pattern", () => {
  const schema = requiring({ at: { ...TEXT, format: "date-time", pattern: "^2026" } });
  const { questions } = plan({ schema });
  expect(refusalOf(() => checkAnswers({ at: "2026-03-31 09:30" }, questions)).message).toContain("time zone");
  expect(ids(plan({ schema, values: { at: "2026-02-31T99:00 or so" } }))).toEqual(["at"]);
});
