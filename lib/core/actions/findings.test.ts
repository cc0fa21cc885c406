import { readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import type { DecisionRequest } from "@/lib/contract/request";
import { readChosenWords } from "@/lib/core/policy/chosen-words";
import { judgeAlone } from "@/lib/core/policy/test-support";
import { RANDOM } from "@/lib/core/secrets/test-support";
import { CATALOGUE } from "./catalogue";
import { READ_LIMITS } from "./limits";
import { hasCode } from "./parts";
import { readAction } from "./read-action";

const shell = (command: string) => ({ tool: "shell", input: { command }, cwd: "/home/dev/shop" });
const recorded = (command: string) =>
  readAction(shell(command), { trustedServers: [], protectedPaths: [] }).parts.flatMap(({ findings }) => findings);

function requestOf(example: string): DecisionRequest {
  if (example.startsWith("{")) return JSON.parse(example);
  if (!example.startsWith("PS> ")) return { action: shell(example.replace("RANDOM", RANDOM)) };
  return { action: { tool: "PowerShell", input: { command: example.slice(4) }, cwd: "C:\\Users\\dev\\shop" } };
}

const EXAMPLES = readFileSync(new URL("examples/codes.txt", import.meta.url), "utf8")
  .split(/\r?\n/)
  .filter((line) => line && !line.startsWith("#"))
  .map((line) => [line.slice(0, line.indexOf(" ")), line.slice(line.indexOf(" ") + 1)]);

describe("the catalogue", () => {
  it.each(EXAMPLES)("finds %s in %s", (code, example) => {
    const { findings } = judgeAlone(requestOf(example)).verdict;
    const finding = findings.find((one) => one.code === code);
    expect(finding?.sentence, JSON.stringify(findings)).toMatch(/^[A-Z](?!.*(?:undefined|\{\w+\})).*\.$/);
  });

  it("finds what no line can be an example of", () => {
    expect(recorded("x".repeat(READ_LIMITS.characters + 1))).toMatchObject([{ code: "too-large" }]);
    expect(readChosenWords("overwrite")).toMatchObject([{ code: "choice-admits", effect: "destructive" }]);
  });

  it("has an example of every other kind that takes no failure, fact, misplaced mask or earlier call", () => {
    const rest = Object.keys(CATALOGUE).filter((code) => !EXAMPLES.some(([shown]) => shown === code));
    expect(rest.sort().join(" ")).toBe(
      "acts-on-page cannot-read choice-admits judge-failed mask-hides-effect mask-hides-program overwrites-unsaved-file too-large",
    );
  });
});

describe("a recorded finding", () => {
  it("of routine work holds only its code and effect, and its verdict has the sentence", () => {
    expect(recorded("ls")).toEqual([{ code: "reads", effect: "read" }]);
    expect(judgeAlone({ action: shell("ls") }).verdict.findings).toEqual([
      { code: "reads", effect: "read", sentence: "Only reads." },
    ]);
  });

  it.each([
    ["rm ../notes/a.md", { path: "../notes/a.md", resolved: "/home/dev/notes/a.md" }],
    ["git push origin fix", { remote: "origin", branches: "fix" }],
    ["curl -X PUT https://example.com/a?b", { method: "PUT", host: "example.com", address: "example.com/a" }],
    ["frobctl sync --all", { program: "frobctl sync" }],
    ["fly scale count 5", { program: "fly scale count" }],
  ])("of %s names its cause", (command, details) => {
    expect(recorded(command).find((finding) => finding.details)?.details).toEqual(details);
  });

  it("on another machine says so, and not that it is outside the project", () => {
    expect(recorded("ssh db1 rm /etc/motd").find(({ effect }) => effect === "destructive")).toMatchObject({
      sentence: "Deletes /etc/motd (on db1).",
      details: { machine: "db1" },
    });
  });

  it("leaves out a detail that is too long to keep whole", () => {
    const findings = recorded(`rm -r /data/${"x".repeat(400)}`);
    expect(findings.find(({ effect }) => effect === "destructive")?.details).toEqual({ isTree: true });
  });

  it.each([
    "git push https://ann:SECRET@example.com/shop.git",
    "rm /data/SECRET",
    "./SECRET.sh",
    "ssh SECRET rm /etc/motd",
    "curl -X POST https://example.com/hooks/SECRET",
  ])("has its details masked: %s", (command) => {
    const findings = recorded(command.replace("SECRET", `ghp_${RANDOM}`));
    expect(JSON.stringify(findings.map(({ details }) => details))).toContain("[masked]");
    expect(JSON.stringify(findings)).not.toContain(RANDOM.slice(0, 8));
  });

  it("from before codes is still known to touch Sayso's data", () => {
    const released = { effect: "irreversible", sentence: "Touches Sayso's own data in /srv/data." } as const;
    expect(hasCode(released, "touches-sayso-data")).toBe(true);
    expect(hasCode({ ...released, code: "erases-data" }, "touches-sayso-data")).toBe(false);
  });
});
