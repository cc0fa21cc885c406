// The built hook in a real repository, where the disk changes without Sayso being asked. No command that it is told of is run.
import { expect, it, onTestFinished } from "vitest";
import { GIT_ENVIRONMENT, Repository } from "@/test/support/repository";
import { useServer } from "@/test/support/server";
import { hook, snakeCase } from "./hook-fixtures";
import { newAgent } from "./support";

const server = useServer();

const TIDY = '#!/bin/sh\nfrobctl tidy\nfrobctl report "$(date +%F)"\n';
const FILES = {
  "tidy.sh": TIDY,
  "report.js": 'require("./lines.js");\nrequire("acme").report();\n',
  "lines.js": "exports.count = 1;\n",
};

let projects = 0;

async function start() {
  const repository = new Repository(FILES);
  onTestFinished(() => repository.remove());
  const agent = await newAgent(server, { project: `scoped-${++projects}` });
  const env = { ...agent.env, ...GIT_ENVIRONMENT, HOME: repository.around, CLAUDE_PROJECT_DIR: repository.root };
  const call = (command: string) =>
    hook("claude-code", snakeCase("PreToolUse", "Bash", { command }, { cwd: repository.root }), env);
  return {
    repository,
    /** The card of a call, which then gets this reply. */
    async cardOf(command: string, reply = "no", remember?: string) {
      const heard = call(command);
      const card = await agent.pending();
      await agent.reply(reply, { remember });
      expect((await heard).decision === "deny").toBe(reply === "no");
      return card;
    },
    async expectCovered(command: string) {
      await call(command);
      const { id, verdict } = await agent.latest();
      expect(verdict).toMatchObject({ kind: "EXEC_AUTO", rule: expect.stringMatching(/^grant_/) });
      expect(await server.admin.ok("GET", `/decisions/${id}/replay`)).toMatchObject({ recomputed: { same: true } });
    },
  };
}

it("covers a script by its text on the disk, with that of the file it loads", async () => {
  const { repository, cardOf, expectCovered } = await start();
  for (const command of ["./tidy.sh", "node report.js"]) {
    expect((await cardOf(command, "yes", "project")).stage.scopes[0].covers).toContain("with this exact text");
    await expectCovered(command);
  }
  repository.write({ "tidy.sh": `${TIDY}frobctl audit\n`, "lines.js": "exports.count = 2;\n" });
  for (const command of ["./tidy.sh", "node report.js"]) await cardOf(command);
}, 120_000);

it("covers the pushes of one branch to one address, wherever the remote's name has come to point", async () => {
  const { repository, cardOf, expectCovered } = await start();
  expect((await cardOf("git push")).stage.scopes).toEqual([]);
  repository.git("switch", "-q", "-c", "topic");
  repository.git("push", "-q", "-u", "origin", "topic");
  const { stage } = await cardOf("git push -u origin topic", "yes", "run");
  expect(stage.scopes).toEqual([{ scope: "run", covers: expect.stringContaining(`topic to ${repository.remote}`) }]);
  await expectCovered("git add -A && git commit -m More && git push");
  repository.git("remote", "set-url", "--push", "origin", "https://example.com/acme/other.git");
  await cardOf("git push origin topic");
}, 120_000);
