import { build } from "esbuild";
import { describe, expect, it } from "vitest";
import * as helpers from "./helpers";

const STATES = ["Backlog", "In Progress", "In Review", "Done"];

describe("sayso/helpers", () => {
  it("weighs signals, and says whether to ask", () => {
    const signals = { patternMatch: 100, contextMatch: 90, historicalSuccess: 95 };
    expect(helpers.calculateConfidence(signals)).toMatchObject({ confidence: 96, level: "CERTAIN", shouldAsk: false });
    expect(helpers.shouldAsk(65)).toMatchObject({ shouldAsk: true, displayMode: "SUGGEST_AND_CONFIRM" });
    expect(helpers.shouldAsk(95, { alwaysAsk: true })).toMatchObject({
      shouldAsk: true,
      displayMode: "CONFIRM_REQUIRED",
    });
  });

  it("gives a reason for each signal, stops at 100, and lets alwaysAsk beat neverAsk", () => {
    const signals = { patternMatch: 100, contextMatch: 90, historicalSuccess: 95, userPreference: 71 };
    expect(helpers.calculateConfidence(signals)).toMatchObject({
      confidence: 100,
      reasoning: [
        "Pattern match: 100% (weighted: 50)",
        "Context match: 90% (weighted: 27)",
        "Historical success: 95% (weighted: 19)",
        "User preference bonus: +10",
      ],
    });
    expect(helpers.calculateConfidence({})).toMatchObject({ confidence: 0, level: "LOW", shouldAsk: true });
    expect(helpers.shouldAsk(0, { neverAsk: true }).shouldAsk).toBe(false);
    expect(helpers.shouldAsk(100, { neverAsk: true, alwaysAsk: true }).shouldAsk).toBe(true);
  });

  it.each([
    ["done ", "Done", 100, "Exact match"],
    ["in prog", "In Progress", 85, "Starts with match"],
    ["review", "In Review", 70, "Contains match"],
    ["Bakclog", "Backlog", 71, "Fuzzy match (2 edits)"],
    ["in", null, 0, "Ambiguous"],
    ["", null, 0, "No match found"],
    ["constructor", null, 0, "No match found"],
  ])("matches %j to %j", (input, match, confidence, reason) => {
    expect(helpers.fuzzyMatch(input, STATES)).toMatchObject({ match, confidence, reason });
  });

  it("matches aliases and named options, and suggests the nearest", () => {
    const aliases = { bugfix: "fix", feature: "feat", documentation: "docs" };
    expect(helpers.fuzzyMatch("bugfix", ["feat", "fix", "docs"], { aliases })).toEqual({
      match: "fix",
      confidence: 100,
      exactMatch: true,
      reason: "Alias match",
    });
    expect(helpers.fuzzyMatch("b", [{ name: "a" }, { label: "B" }]).match).toBe("B");
    expect(helpers.fuzzyMatch("Dxxe", STATES).suggestions![0]).toBe("Done");
    expect(helpers.fuzzyMatch("x", []).match).toBeNull();
  });

  it("matches as strictly as it is told to", () => {
    expect(helpers.fuzzyMatch("Bakclog", STATES, { threshold: 72 }).match).toBeNull();
    expect(helpers.fuzzyMatch("DONE", STATES, { caseSensitive: true }).match).toBeNull();
  });

  it("checks a transition", () => {
    const states = { idea: { next: ["planned"] }, planned: { next: ["done"], confidence: 70 } };
    expect(helpers.validateTransition("idea", "planned", states)).toMatchObject({ valid: true, confidence: 90 });
    expect(helpers.validateTransition("Planned", "done", states)).toMatchObject({ valid: true, confidence: 70 });
    expect(helpers.validateTransition("idea", "done", states)).toMatchObject({
      valid: false,
      allowedStates: ["planned"],
      suggestions: ["Try: planned"],
    });
    expect(helpers.validateTransition("toString", "done", states)).toMatchObject({
      valid: false,
      suggestions: ["idea", "planned", "done"],
    });
  });

  it("recognises issue ids and quoted titles", () => {
    const inputs = ["PSN-29", "PSN", "123", "psn-29", "fix login"];
    expect(inputs.map((input) => helpers.detectIssueIdConfidence(input).confidence)).toEqual([95, 30, 30, 30, 0]);
    expect(['"Add login"', "'x'", "“x”", "\"x'", '"', "x"].map(helpers.isQuotedString)).toEqual([
      true,
      true,
      true,
      false,
      false,
      false,
    ]);
  });

  it.each([
    ["Also add tests", "scope_change", 75],
    ["Use Redis, not memory", "approach_change", 75],
    ["We don’t need the cache", "simplification", 75],
    ["It doesn't work", "blocker", 75],
    ["Which address is it?", "clarification", 50],
  ])("reads %j as a %s", (text, type, confidence) => {
    expect(helpers.detectChangeType(text)).toMatchObject({ type, confidence });
  });

  it("renders a question with its suggestion, and reads the reply", () => {
    const options = [
      { label: "Create new", description: "Start from scratch" },
      { label: "Plan existing", value: "plan" },
    ];
    const question = helpers.menuQuestion({
      id: "mode",
      title: "What next?",
      options,
      suggestion: "Plan existing",
      confidence: 65,
    });
    expect(helpers.renderMenu([question])).toBe(
      "What next?\n  1. Create new: Start from scratch\n  2. Plan existing (suggested, 65% sure)",
    );
    expect(helpers.parseReply("2", [question])).toEqual({ mode: "plan" });
    expect(
      helpers.renderMenu([
        helpers.menuQuestion({ id: "type", title: "Commit type:", options: ["feat", "fix", "docs"] }),
      ]),
    ).toBe("Commit type:\n  1. feat\n  2. fix\n  3. docs");
  });

  it("reads several picks, suggests nothing below 50, and numbers at most nine options", () => {
    const menu = { id: "checks", title: "Checks?", options: ["lint", "types", "tests"] };
    const question = helpers.menuQuestion({ ...menu, multiple: true, suggestion: "lint", confidence: 49 });
    expect(helpers.renderMenu([question])).not.toContain("suggested");
    expect(helpers.parseReply("1+3", [question])).toEqual({ checks: ["lint", "tests"] });
    expect(() => helpers.menuQuestion({ ...menu, options: [..."abcdefghij"] })).toThrow(helpers.StructuredError);
  });

  it("reports a decision by its suggestion, with its reasons", () => {
    const decision = { confidence: 65, action: "Route", suggestion: "Plan existing", reasoning: "No title" };
    expect(helpers.renderDecision({ ...decision, shouldAsk: true })).toBe(
      "MEDIUM (65%): Plan existing\n  - No title\nA person's answer is needed.",
    );
  });

  it("shows a proposed action, and confirms it only on a whole yes", () => {
    const gate = { title: "External system write", requireExplicitYes: true };
    expect(
      helpers.renderProposal("Update ticket TRAIN-456", { Status: "In Progress → Done", Labels: ["completed"] }, gate),
    ).toBe(
      "External system write\n\nUpdate ticket TRAIN-456\n\nStatus: In Progress → Done\nLabels:\n  - completed\n\nGo ahead? Type yes to approve.",
    );
    expect([" YES ", "y", "1", "yes, but no"].map((reply) => helpers.isConfirmed(reply, gate))).toEqual([
      true,
      false,
      false,
      false,
    ]);
    expect(["1", "y", "2", "eyes"].map((reply) => helpers.isConfirmed(reply))).toEqual([true, true, false, false]);
  });

  it("routes a command: an issue id or a title goes ahead, and anything else is asked about", () => {
    const route = (input: string) => {
      const confidence = helpers.isIssueId(input) ? 95 : helpers.isQuotedString(input) ? 90 : 30;
      return helpers.renderDecision({ confidence, action: input, ...helpers.shouldAsk(confidence) });
    };
    expect(route("PSN-29")).toBe("CERTAIN: PSN-29\nGoing ahead.");
    expect(route('"Add login"')).toBe('HIGH (90%): "Add login"\nGoing ahead.');
    expect(route("login")).toBe("LOW (30%): login\nA person's answer is needed.");
  });

  it("summarises with a table that a value cannot break", () => {
    const values = [{ id: "query", title: "Query", value: "a|b\nc", label: "a|b\nc", source: "person" }];
    expect(helpers.summarize({ title: "Search", status: "approved", values })).toBe(
      "Approved: Search.\n\n| Parameter | Value | Source |\n| --- | --- | --- |\n| query | a\\|b c | person |",
    );
  });

  it("makes errors that carry options and suggestions", () => {
    const details = { availableOptions: ["Done"], suggestions: ["Check the spelling"] };
    expect(new helpers.StructuredError("Unknown state.", details)).toMatchObject({
      details,
      message: "Unknown state.\n\nAvailable options:\n  - Done\n\nSuggestions:\n  - Check the spelling",
    });
  });

  it("pulls in nothing of the server, and no package but the edit distance", async () => {
    const { metafile } = await build({
      entryPoints: ["lib/sdk/helpers.ts"],
      bundle: true,
      write: false,
      metafile: true,
    });
    const outside = Object.keys(metafile.inputs).filter((file) => !/^lib\/(sdk|core)\/|fastest-levenshtein/.test(file));
    expect(outside).toEqual([]);
  });
});
