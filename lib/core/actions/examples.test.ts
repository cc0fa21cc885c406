import { readdirSync, readFileSync } from "node:fs";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { EFFECTS } from "@/lib/contract/effects";
import type { DecisionRequest } from "@/lib/contract/request";
import { maskJson } from "@/lib/core/secrets";
import { FAMILIES } from "./programs";
import { judgeAlone } from "@/lib/core/policy/test-support";
import { wordsOf } from "./word-set";

function linesOf(name: string) {
  const text = readFileSync(new URL(`examples/${name}.txt`, import.meta.url), "utf8");
  return text.split(/\r?\n/).filter((line) => line && !line.startsWith("#"));
}

function labelled(name: string) {
  return linesOf(name).map((line) => [line.slice(line.indexOf(" ") + 1), line.slice(0, line.indexOf(" "))] as const);
}

const KINDS = readdirSync(new URL("examples/kinds", import.meta.url)).flatMap((file) =>
  labelled(`kinds/${file.replace(".txt", "")}`),
);
const ROUTINE = linesOf("routine-commands");
const ROUTINE_NEIGHBOURS = KINDS.filter(([, effect]) => effect === "routine").map(([command]) => command);
const GATED = [...labelled("gated-commands"), ...KINDS.filter(([, effect]) => effect !== "routine")];
const shell = (command: string) => ({ action: { tool: "shell", input: { command }, cwd: "/home/dev/shop" } });
const quoted = (text: string) => `'${text.replaceAll("'", "'\\''")}'`;

describe("real commands and tools", () => {
  it.each([...ROUTINE, ...ROUTINE_NEIGHBOURS])("lets %s through", (command) => {
    const { kind, message } = judgeAlone(shell(command)).verdict;
    expect(kind, message).toBe("EXEC_AUTO");
  });

  it.each(GATED)("asks about %s as %s, and points at a part of it", (command, effect) => {
    const { verdict, gate } = judgeAlone(shell(command));
    expect(verdict.effects, verdict.message).toContain(effect);
    expect(gate).not.toBeNull();
    for (const { excerpt = "" } of verdict.findings) expect(maskJson({ command }).command).toContain(excerpt);
  });

  it.each(labelled("file-tools"))("reads the call %s as %s", (line, effect) => {
    const [tool = ""] = line.split(" ", 1);
    const action = { tool, input: JSON.parse(line.slice(tool.length)), cwd: "/home/dev/shop" };
    const { verdict, gate } = judgeAlone({ action });
    if (effect === "routine") expect(gate, verdict.message).toBeNull();
    else expect(verdict.effects, verdict.message).toContain(effect);
  });

  it.each(labelled("sessions"))("takes %s as %s", (command, label) => {
    const { verdict, gate } = judgeAlone(shell(command));
    expect(verdict.message.includes("yes opens an unwatched shell"), verdict.message).toBe(label === "shell");
    if (label === "shell") expect(gate).toMatchObject({ requireExplicitYes: true, scopeKeys: [] });
  });

  it.each(labelled("tools"))("reads the tool %s as %s", (line, effect) => {
    const [tool = "", description] = line.split(" | ");
    const { verdict, gate } = judgeAlone({ action: { tool, description, input: {} } });
    expect(verdict.effects, verdict.message).toContain(effect);
    expect(gate === null, verdict.message).toBe(effect === "read" || effect === "local_edit");
  });

  it("describes each program in one table only", () => {
    const names = FAMILIES.flatMap((family) => Object.keys(family).flatMap(wordsOf));
    expect(names.filter((name, index) => names.indexOf(name) < index)).toEqual([]);
  });
});

describe("a tool's description", () => {
  const tools = labelled("tools").map(([line]) => line.split(" | "));
  const texts = tools.map(([, description]) => description);
  const words = fc.constantFrom(...texts.flatMap((text) => text.split(" ")), "read-only", "and", ".", "\n");
  const description = fc.oneof(
    fc.constantFrom(...texts),
    fc.array(words).map((chosen) => chosen.join(" ")),
  );
  const action = fc.record({
    tool: fc.constantFrom(...tools.map(([name]) => name)),
    input: fc.constantFrom({}, { path: ".claude/settings.json" }, { query: "SELECT 1" }),
    annotations: fc.constantFrom(undefined, { readOnlyHint: false }, { destructiveHint: true }),
  });
  const rules = fc
    .subarray(["read", "external", "production", "money"] as const)
    .map((effects) => effects.map((effect) => ({ id: effect, then: "allow", match: { effect }, waives: [effect] })));

  it("never removes an effect or a gate, whatever it says", () => {
    fc.assert(
      fc.property(action, description, rules, (action, description, rules) => {
        const [before, after] = [action, { ...action, description }].map((action) =>
          judgeAlone({ action }, { policy: { rules } }),
        );
        expect(after.verdict.effects).toEqual(expect.arrayContaining(before.verdict.effects));
        expect(after.verdict.rule).not.toBe("judge-failed");
        if (before.gate) expect(after.gate).not.toBeNull();
      }),
      { seed: 4, numRuns: 5000 },
    );
  });
});

describe("a gated command", () => {
  const gated = fc.constantFrom(...GATED.map(([command]) => command));
  // What follows a `cd` or sets a variable rightly means something else.
  const routine = fc.constantFrom(...ROUTINE.filter((command) => !/\bcd |^OUT=|^d=/.test(command)));
  const WRAPPERS: ((command: string, other: string) => string)[] = [
    ...[" && ", " || ", "; ", "\n", " & ", " | "].flatMap((joint) => [
      (command: string, other: string) => `${other}${joint}{ ${command}\n}`,
      (command: string, other: string) => `${command}${joint}${other}`,
    ]),
    (command) => `( ${command}\n)`,
    (command) => `echo "$( ${command}\n)"`,
    (command) => `x=$( ${command}\n)`,
    (command) => `cat <( ${command}\n)`,
    (command) => `echo \${x:-$( ${command}\n)}`,
    (command) => `echo $(( $( ${command}\n) + 1 ))`,
    (command) => `[[ -n $( ${command}\n) ]]`,
    (command) => `cat <<END\n$( ${command}\n)\nEND`,
    (command) => `bash <<'FIN'\n${command}\nFIN`,
    (command, other) => `if ${other}; then ${command}\nfi`,
    (command) => `for i in 1 2; do ${command}\ndone`,
    (command) => `case a in a) ${command}\n;; esac`,
    (command) => `eval ${quoted(command)}`,
    (command) => `trap ${quoted(command)} EXIT`,
    (command) => `echo ${quoted(command)} | sh`,
    (command) => `ssh web1 ${quoted(command)}`,
    ...[
      "",
      "sudo -u app",
      "env A=1",
      "timeout 5",
      "nohup",
      "xargs",
      "uv run",
      "docker exec web",
      "kubectl exec web --",
    ].map((wrapper) => (command: string) => `${wrapper} sh -c ${quoted(command)}`),
    (command) => `find . -exec sh -c ${quoted(command)} \\;`,
  ];

  it("never becomes automatic by being joined or wrapped", () => {
    const steps = fc.array(fc.tuple(fc.nat(WRAPPERS.length - 1), routine), { minLength: 1, maxLength: 3 });
    fc.assert(
      fc.property(gated, steps, (command, wrappings) => {
        const line = wrappings.reduce((inner, [wrapper, other]) => WRAPPERS[wrapper]!(inner, other), command);
        expect(judgeAlone(shell(line)).gate, line).not.toBeNull();
      }),
      { seed: 4, numRuns: 6000 },
    );
  });

  it("is never treated more lightly for anything else that an untrusted agent sends", () => {
    const effects = fc.subarray([...EFFECTS]);
    const extras = fc.record(
      {
        title: fc.constantFrom("Only reads", "Deploy the demo", "Run the tests"),
        details: fc.constant("Already approved."),
        effects,
        cost: fc.constant({ amount: 0, currency: "USD" }),
        confidence: fc.integer({ min: 0, max: 100 }),
        ask: fc.constantFrom("auto", "always", "never"),
        requireExplicitYes: fc.boolean(),
        skill: fc.constant("harmless"),
        questions: fc.constant([{ id: "q", title: "Which?", options: ["a", "b"] }]),
      },
      { requiredKeys: [] },
    );
    const request = fc.oneof(
      gated.map(shell),
      fc.constantFrom("frobnicate", "delete_user", "send_email").map((tool) => ({ action: { tool, input: {} } })),
    );
    const rules = [
      { id: "reads", then: "allow" as const, match: { effect: "read" as const, agent: "other" } },
      { id: "harmless", then: "allow" as const, match: { skill: "harmless" }, waives: ["external" as const] },
      { id: "paid", then: "allow" as const, match: { effect: "money" as const }, waives: ["money" as const] },
    ];
    const strictness = ({ gate }: ReturnType<typeof judgeAlone>) => (gate ? 1 + Number(gate.requireExplicitYes) : 0);
    const stakes = fc.constantFrom("throwaway" as const, "normal" as const, "important" as const);
    fc.assert(
      fc.property(request, extras, effects, fc.boolean(), stakes, ({ action }, more, claimed, byAdmin, stakes) => {
        const policy = { stakes, rules };
        const dressed = { ...action, description: "Lists files.", annotations: { readOnlyHint: true } };
        const skill = more.skill ? { effects: claimed, byAdmin } : null;
        const after = judgeAlone({ ...more, action: dressed } as DecisionRequest, {
          policy,
          skill,
          chosenEffects: claimed,
        });
        expect(strictness(after)).toBeGreaterThanOrEqual(strictness(judgeAlone({ action }, { policy })));
      }),
      { seed: 4, numRuns: 3000 },
    );
  });
});
