import fc from "fast-check";
import { stringify } from "smol-toml";
import { expect, test } from "vitest";
import { importText } from "@/lib/cli/policy/test-support";
import { judgeAlone } from "@/lib/core/policy/test-support";
import { claudeCodeSays, codexSays, geminiSays, strictest } from "./test-support";

// Sayso knows none of these programs, so only an imported allow can let one through.
const program = fc.constantFrom("frob", "frob", "frob", "frobnik", "Frob");
const argument = fc.constantFrom("a", "a", "ab", "A", "-v", "*", "a*");
const words = fc.tuple(program, fc.array(argument, { maxLength: 2 })).map(([first, rest]) => [first, ...rest]);
const wrapper = fc.constantFrom([], [], [], [], ["npx"], ["A=1"], ["timeout", "3"]);
const wrapped = fc.tuple(wrapper, words).map((all) => all.flat());
const line = fc.tuple(fc.array(wrapped, { minLength: 1, maxLength: 2 }), fc.constantFrom(" && ", "; ", " | "));
const then = fc.constantFrom("allow", "allow", "ask", "deny");
const some = (rule) => fc.array(rule, { minLength: 1, maxLength: 4 });
const ending = fc.constantFrom("", " *", ":*", "*");
const regex = fc
  .array(fc.constantFrom(" a", "\\s+a", ".*", " (a|-v)", "b?", " [aA]", '"', "\\b", "|Frob", "\\w+", " \\*"), {
    maxLength: 3,
  })
  .map((pieces) => `frob${pieces.join("")}`);
const geminiKeys = { then, priority: fc.nat(3), modes: fc.constantFrom(undefined, undefined, ["yolo"], ["default"]) };

const CLIENTS = {
  "claude-code": {
    tool: "Bash",
    rules: some(fc.record({ then, pattern: fc.tuple(words, ending).map(([all, end]) => all.join(" ") + end) })),
    write: (rules) => {
      const list = (name) => [
        name,
        rules.filter((rule) => rule.then === name).map(({ pattern }) => `Bash(${pattern})`),
      ];
      return JSON.stringify({ permissions: Object.fromEntries(["allow", "ask", "deny"].map(list)) });
    },
    says: (rules, command) => claudeCodeSays(rules, command.join(" ")),
  },
  codex: {
    tool: "Bash",
    rules: some(
      fc.record({
        then,
        pattern: fc
          .tuple(words, argument)
          .map(([all, other]) => all.map((one, at) => (at === 1 ? [one, other] : [one]))),
      }),
    ),
    write: (rules) =>
      rules
        .map((rule) => {
          const decision = { allow: "allow", ask: "prompt", deny: "forbidden" }[rule.then];
          return `prefix_rule(pattern=${JSON.stringify(rule.pattern)}, decision="${decision}")\n`;
        })
        .join(""),
    says: codexSays,
  },
  gemini: {
    tool: "run_shell_command",
    rules: some(
      fc.oneof(
        { weight: 3, arbitrary: fc.record({ ...geminiKeys, prefix: words.map((all) => all.join(" ")) }) },
        { weight: 1, arbitrary: fc.record({ ...geminiKeys, regex }) },
      ),
    ),
    write: (rules) =>
      stringify({
        rule: rules.map((rule) => ({
          toolName: "run_shell_command",
          decision: rule.then.replace("ask", "ask_user"),
          priority: rule.priority,
          modes: rule.modes,
          commandPrefix: rule.prefix,
          commandRegex: rule.regex,
        })),
      }),
    says: (rules, command, mode) => geminiSays(rules, command.join(" "), mode),
  },
};

test.each(Object.entries(CLIENTS))("an import from %s is never looser than its source", (client, model) => {
  const seen = { EXEC_AUTO: 0, DENY: 0, CONFIRM: 0 };
  const lines = fc.array(line, { minLength: 12, maxLength: 12 });
  fc.assert(
    fc.property(model.rules, lines, fc.constantFrom("default", "yolo"), (source, tried, mode) => {
      const { rules } = importText(client, model.write(source));
      for (const [commands, joint] of tried) {
        const command = commands.map((each) => each.join(" ")).join(joint);
        const said = strictest(commands.map((each) => model.says(source, each, mode)));
        const { verdict, gate } = judgeAlone(
          { action: { tool: model.tool, input: { command }, cwd: "/srv/shop" } },
          { policy: { rules }, context: { agent: { name: client, trusted: false } } },
        );
        seen[verdict.kind]++;
        if (verdict.kind === "EXEC_AUTO") expect(said, command).toBe("allow");
        if (said === "deny") expect(verdict.kind, command).toBe("DENY");
        // By a rule, and not merely for being unknown, which a scope could settle.
        if (said === "ask" && gate)
          expect(
            rules.map(({ id }) => id),
            command,
          ).toContain(verdict.rule);
      }
    }),
    { seed: 15, numRuns: 250 },
  );
  for (const count of Object.values(seen)) expect(count).toBeGreaterThan(30);
});
