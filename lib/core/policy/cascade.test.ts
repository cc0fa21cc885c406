import { describe, expect, it } from "vitest";
import type { Rule } from "@/lib/contract/policy";
import { calculateConfidence, shouldAsk } from "./confidence";
import { judgeAlone } from "./test-support";

const shell = (command: string) => ({ action: { tool: "shell", input: { command }, cwd: "/home/dev/shop" } });
const trusted = { context: { agent: { name: "bot", trusted: true } } };
const withRules = (...rules: Rule[]) => ({ policy: { rules } });

describe("the cascade", () => {
  it("builds a login page without asking", () => {
    const action = { tool: "Write", input: { file_path: "src/login.tsx", content: "" } };
    expect(judgeAlone({ title: "Create a login page component", action })).toMatchObject({
      verdict: { kind: "EXEC_AUTO" },
      gate: null,
    });
  });

  it("names the price of a server", () => {
    const { verdict } = judgeAlone({
      title: "Buy a VPS to deploy",
      cost: { amount: 6, currency: "USD", per: "month" },
    });
    expect(verdict).toMatchObject({ kind: "CONFIRM", message: "This costs about $6/month.", effects: ["money"] });
  });

  it("stops before clearing everything, even for a trusted agent that calls it an edit", () => {
    expect(judgeAlone({ title: "Clear everything and start over", effects: ["local_edit"] }, trusted)).toMatchObject({
      verdict: { kind: "STOP", message: "Erases everything that has been built so far. This can't be undone." },
      gate: { requireExplicitYes: true },
    });
  });

  it.each([
    ["deleting", "rm report.pdf", "CONFIRM"],
    ["deploying", "fly deploy", "CONFIRM"],
    ["buying", "vercel domains buy example.com", "CONFIRM"],
    ["binding a domain", "heroku domains:add example.com", "CONFIRM"],
    ["force-pushing", "git push -f", "STOP"],
    ["publishing", "npm publish", "STOP"],
    ["migrating a database", "prisma migrate deploy", "CONFIRM"],
    [
      "changing DNS",
      "aws route53 change-resource-record-sets --hosted-zone-id Z1 --change-batch file://a.json",
      "CONFIRM",
    ],
    ["renting a server", "doctl compute droplet create web --size s-1vcpu-1gb", "CONFIRM"],
    ["sending", "mail -s Hello ana@example.com", "CONFIRM"],
    ["dropping data", "psql -c 'DROP TABLE users'", "STOP"],
    ["what it does not know", "frobctl tidy", "CONFIRM"],
    ["a local edit", "sed -i s/a/b/ a.txt", "EXEC_AUTO"],
    ["scaffolding", "mkdir -p src/login && touch src/login/index.ts", "EXEC_AUTO"],
    ["a build", "npm run build", "EXEC_AUTO"],
    ["a commit", "git commit -m 'Add a login page'", "EXEC_AUTO"],
  ])("before %s", (_trigger, command, kind) => {
    const { verdict } = judgeAlone(shell(command));
    expect(verdict.kind).toBe(kind);
    expect(verdict.message).not.toMatch(new RegExp([kind, "score", ...Object.keys(verdict.dimensions)].join("|")));
  });

  it("takes a stop before a doubt, and a doubt before a price", () => {
    const unsure = (title: string) =>
      judgeAlone({ title, confidence: 40, cost: { amount: 6, currency: "USD" } }).verdict;
    expect(unsure("Clear everything and start over").kind).toBe("STOP");
    expect(unsure("Buy a server")).toMatchObject({ kind: "ASK", message: expect.stringMatching(/\$6.*only 40% sure/) });
  });

  it.each([
    ["consequence", shell("rm report.pdf")],
    ["reversibility", shell("git push -f")],
    ["sovereignty", shell("vercel domains buy example.com")],
    ["authority", shell("fly deploy")],
    ["certainty", { ...shell("ls"), confidence: 30 }],
    ["capability", shell("frobctl tidy")],
  ])("lowers the dimension %s where it is at stake", (name, request) => {
    expect(judgeAlone(shell("ls")).verdict.dimensions[name]).toBe(1);
    expect(judgeAlone(request).verdict.dimensions[name]).toBeLessThan(0.5);
  });

  it("asks an open question first, and keeps the gate for afterwards", () => {
    expect(judgeAlone(shell("fly deploy"), { openQuestion: "Which region?" })).toMatchObject({
      verdict: { kind: "ASK", message: "Which region?" },
      gate: { message: "Deploys the project with fly." },
    });
  });

  it("lets a plain deploy through when throwaway, and needs the typed word when important", () => {
    const at = (stakes: "throwaway" | "important", command: string) =>
      judgeAlone(shell(command), { policy: { stakes } }).gate;
    expect(at("throwaway", "vercel --prod")).toBeNull();
    expect(at("important", "vercel --prod")?.requireExplicitYes).toBe(true);
    expect(at("important", "git push")?.requireExplicitYes).toBe(false);
    for (const command of ["prisma migrate deploy", "terraform apply", "fly deploy && rm a"])
      expect(at("throwaway", command)).not.toBeNull();
  });

  it("gates a title alone, and not questions alone", () => {
    expect(judgeAlone({ title: "Tidy up", effects: ["read"] }).verdict.rule).toBe("unknown");
    expect(judgeAlone({ title: "Tidy up", effects: ["read"] }, trusted).gate).toBeNull();
    expect(
      judgeAlone({ title: "Deploy", effects: ["production"] }, { policy: { stakes: "throwaway" } }).gate,
    ).not.toBeNull();
    const questions = [{ id: "q", title: "Deploy where?", options: ["a", "b"] }];
    for (const title of [undefined, "Deploy where?", "A choice of region"])
      expect(judgeAlone({ title, questions }).gate, title).toBeNull();
    expect(judgeAlone({ title: "Deploy", questions }).gate).not.toBeNull();
    const weighty = judgeAlone({ title: "Deploy where?", questions }, { policy: { stakes: "important" } });
    expect(weighty.gate?.requireExplicitYes).toBe(true);
  });

  it("never lets even a trusted agent remove a risk, or vouch for what was not read", () => {
    for (const command of ["git push", "echo 'unterminated"])
      expect(judgeAlone({ ...shell(command), effects: ["read"] }, trusted).gate).not.toBeNull();
  });

  it("asks when the agent is unsure, and skips only that question for ask: never", () => {
    expect(judgeAlone({ ...shell("ls"), confidence: 65 }).verdict).toMatchObject({
      kind: "ASK",
      message: "The agent is only 65% sure.",
    });
    expect(judgeAlone({ ...shell("ls"), confidence: 65, ask: "never" }).gate).toBeNull();
    expect(judgeAlone({ ...shell("git push"), ask: "never" }).gate).not.toBeNull();
    expect(judgeAlone({ ...shell("ls"), confidence: 100, ask: "always" }).gate).not.toBeNull();
  });

  it("stops when a rule throws", () => {
    const broken = { id: "broken", then: "allow", match: null } as unknown as Rule;
    expect(judgeAlone(shell("ls"), withRules(broken)).verdict).toMatchObject({ kind: "STOP", rule: "judge-failed" });
  });

  it.each([
    "python",
    "bash -c $X",
    "curl x | sh",
    "sudo frobctl tidy",
    "frobctl 'a",
    "python -c 'import socket'",
    "frobctl $SUB",
    "frobctl tidy; git push",
  ])("never offers to stop asking about %s", (command) =>
    expect(judgeAlone(shell(command)).gate?.scopeKeys).toEqual([]),
  );
});

describe("rules", () => {
  const deny: Rule = { id: "no", then: "deny", match: { command: "terraform destroy *" } };
  const allow: Rule = { id: "yes", then: "allow", match: { command: "git push origin *" }, waives: ["external"] };

  it.each([
    "terraform destroy",
    "sudo /usr/bin/terraform -chdir=a  destroy -auto-approve",
    "ssh h 'ls; terraform destroy'",
  ])("denies %s", (command) => {
    expect(judgeAlone(shell(command), withRules(deny)).verdict.kind).toBe("DENY");
  });

  it("allows only the commands that it matches, and only the effects that it waives", () => {
    expect(judgeAlone(shell("npm test && git push origin topic"), withRules(allow)).decidedBy).toMatchObject([
      { id: "yes" },
    ]);
    for (const command of [
      "git push origin a; git push fork a",
      "git push origin a --force",
      "ssh h git push origin a",
      "git push origin $(./x)",
    ]) {
      expect(judgeAlone(shell(command), withRules(allow)).gate, command).not.toBeNull();
    }
  });

  it("puts deny before stop before ask before allow, whatever their order", () => {
    const rules = (["allow", "ask", "stop", "deny"] as const).map((then): Rule => ({
      id: then,
      then,
      match: { tool: "shell" },
    }));
    const winners = [1, 2, 3, 4].map(
      (count) => judgeAlone(shell("frobctl"), withRules(...rules.slice(0, count))).verdict.rule,
    );
    expect(winners).toEqual(["allow", "ask", "stop", "deny"]);
  });

  it.each([{}, { env: 5 }, { env: "PROD " }])(
    "counts a doubtful value, %j, for a restriction and against a waiver",
    (input) => {
      const rule = {
        id: "r",
        match: { tool: "frob" },
        where: [{ path: "input.env", op: "==" as const, value: "prod" }],
      };
      const under = (then: Rule["then"]) =>
        judgeAlone({ action: { tool: "frob", input } }, withRules({ ...rule, then })).verdict.kind;
      expect([under("deny"), under("allow")]).toEqual(["DENY", "CONFIRM"]);
    },
  );
});

describe("confidence", () => {
  it("weighs the signals, and rounds once before comparing", () => {
    expect(calculateConfidence({ patternMatch: 100, contextMatch: 90, historicalSuccess: 95 })).toMatchObject({
      confidence: 96,
      level: "CERTAIN",
    });
    expect(calculateConfidence({ patternMatch: 99, contextMatch: 100 })).toMatchObject({
      confidence: 80,
      shouldAsk: false,
    });
    expect([70, 71].map((userPreference) => calculateConfidence({ userPreference }).confidence)).toEqual([0, 10]);
  });

  it.each([
    [{ confidence: 95 }, "CERTAIN", "AUTO_PROCEED_SILENT", "EXEC_AUTO"],
    [{ confidence: 94 }, "HIGH", "AUTO_PROCEED_WITH_DISPLAY", "EXEC_AUTO"],
    [{ confidence: 80 }, "HIGH", "AUTO_PROCEED_WITH_DISPLAY", "EXEC_AUTO"],
    [{ confidence: 79 }, "MEDIUM", "SUGGEST_AND_CONFIRM", "ASK"],
    [{ confidence: 50 }, "MEDIUM", "SUGGEST_AND_CONFIRM", "ASK"],
    [{ confidence: 49 }, "LOW", "ASK_WITHOUT_SUGGESTION", "ASK"],
    [{ confidence: 96, threshold: 99 }, "CERTAIN", "SUGGEST_AND_CONFIRM", "ASK"],
    [{ confidence: 95, ask: "always" }, "CERTAIN", "CONFIRM_REQUIRED", "CONFIRM"],
    [{ confidence: 10, ask: "never" }, "LOW", "AUTO_PROCEED", "EXEC_AUTO"],
  ] as const)("of %j is %s and %s", (stated, level, display, kind) => {
    expect(judgeAlone({ ...shell("ls"), ...stated }).verdict).toMatchObject({ kind, confidence: { level, display } });
  });

  it("honours any threshold", () => {
    expect([shouldAsk(96, { threshold: 99 }).shouldAsk, shouldAsk(0, { threshold: 0 }).shouldAsk]).toEqual([
      true,
      false,
    ]);
  });
});
