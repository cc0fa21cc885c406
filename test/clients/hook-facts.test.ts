// The built hook and `sayso run`, in a real repository. The hook only rules: none of the commands that it is told of is run.
import { once } from "node:events";
import { chmodSync, existsSync } from "node:fs";
import { createServer, request } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { GIT_ENVIRONMENT, Repository } from "@/test/support/repository";
import { useServer } from "@/test/support/server";
import { hook, snakeCase } from "./hook-fixtures";
import { newAgent, startCli } from "./support";

const server = useServer();

const SENDS = "#!/bin/sh\ncurl -X POST https://example.com/orders\n";
const FILES = {
  "package.json": JSON.stringify({ workspaces: ["packages/*"], scripts: { test: "vitest" } }),
  "packages/web/package.json": JSON.stringify({ name: "web", scripts: { tally: "node ../../tools/sum.js" } }),
  "packages/api/package.json": JSON.stringify({ name: "api", scripts: { tally: "git push origin main" } }),
  Makefile: "tally:\n\twc -l src/a.ts\n",
  "src/a.ts": "a\n",
  "src/b.ts": "b\n",
  "tools/sum.js": 'const { add } = require("./add");\nconsole.log(add(1, 2));\n',
  "tools/add.js": "exports.add = (a, b) => a + b;\n",
  "tools/send.sh": SENDS,
};

/** Counts the requests that pass through it. */
async function countingProxy(): Promise<{ url: string; paths: string[] }> {
  const paths: string[] = [];
  const proxy = createServer((incoming, reply) => {
    paths.push(incoming.url ?? "");
    const onward = request(
      server.url + incoming.url,
      { method: incoming.method, headers: incoming.headers },
      (answer) => answer.pipe(reply.writeHead(answer.statusCode ?? 500, answer.headers)),
    );
    incoming.pipe(onward.on("error", () => reply.destroy()));
  }).listen(0, "127.0.0.1");
  await once(proxy, "listening");
  onTestFinished(() => void proxy.close().closeAllConnections());
  return { url: `http://127.0.0.1:${(proxy.address() as AddressInfo).port}`, paths };
}

async function start() {
  const repository = new Repository(FILES, { away: "/srv/sayso-test-elsewhere" });
  onTestFinished(() => repository.remove());
  const [agent, proxy] = [await newAgent(server), await countingProxy()];
  const env = {
    ...agent.env,
    ...GIT_ENVIRONMENT,
    SAYSO_URL: proxy.url,
    HOME: repository.around,
    CLAUDE_PROJECT_DIR: repository.root,
  };
  const call = (input: string | object, { tool = "Bash", cwd = repository.root } = {}) =>
    hook(
      "claude-code",
      snakeCase("PreToolUse", tool, typeof input === "string" ? { command: input } : input, { cwd }),
      env,
    );
  return {
    repository,
    agent,
    env,
    call,
    /** How many requests a call takes, which has to be routine. */
    async requestsOf(...asked: Parameters<typeof call>) {
      proxy.paths.length = 0;
      await call(...asked);
      expect((await agent.latest()).verdict.kind).toBe("EXEC_AUTO");
      return proxy.paths.length;
    },
    /** The card of a call, which is then denied. */
    async cardOf(...asked: Parameters<typeof call>) {
      const heard = call(...asked);
      const card = await agent.pending();
      await agent.reply("no");
      expect((await heard).decision).toBe("deny");
      expect(await server.admin.ok("GET", `/decisions/${card.id}/replay`)).toMatchObject({
        recomputed: { same: true },
      });
      return card;
    },
  };
}

it("takes one request for an ordinary call, and more only where the verdict turns on the disk", async () => {
  const { repository, requestsOf } = await start();
  const file_path = repository.path("src/a.ts");
  expect(await requestsOf("git status && npm test")).toBe(1);
  expect(await requestsOf({ file_path }, { tool: "Read" })).toBe(1);
  expect(await requestsOf({ file_path, old_string: "a", new_string: "b" }, { tool: "Edit" })).toBe(1);
  expect(await requestsOf({ file_path: repository.path("src/c.ts"), content: "c" }, { tool: "Write" })).toBe(1);
  expect(await requestsOf("rm src/b.ts")).toBe(2);
});

it("judges a task by its own package's body, and a script with what it loads", async () => {
  const { repository, requestsOf, cardOf } = await start();
  await requestsOf("npm run tally -w web");
  await requestsOf("make tally");
  const pushing = await cardOf("npm run tally", { cwd: repository.path("packages/api") });
  expect(pushing.verdict.message).toContain("Pushes main to origin (in the task tally)");
  repository.write({ "tools/add.js": 'require("fs").rmSync("/srv/uploads", { recursive: true });\n' });
  const { verdict, scripts } = await cardOf("node tools/sum.js");
  expect(verdict.message).toMatch(/Deletes \/srv\/uploads .*\(in add\.js: require\("fs"\)\.rmSync/);
  expect(scripts).toMatchObject([{ text: FILES["tools/sum.js"] }, { path: repository.path("tools/add.js") }]);
});

it("asks about uncommitted work and links, in a worktree too", async () => {
  const { repository, requestsOf, cardOf } = await start();
  const cwd = join(repository.around, "shop-fix");
  repository.git("worktree", "add", "-q", "-b", "fix", cwd);
  repository.write({ "src/a.ts": "uncommitted\n", "../shop-fix/src/b.ts": "uncommitted\n" });
  await requestsOf("rm src/b.ts");
  await requestsOf("rm src/a.ts", { cwd });
  expect((await cardOf("rm src/b.ts", { cwd })).verdict.message).toContain("Deletes src/b.ts");
  expect((await cardOf("echo a > src/a.ts")).verdict.message).toContain("git has no copy");
  const through = await cardOf({ file_path: repository.path("away/hosts"), content: "a" }, { tool: "Write" });
  expect(through.verdict.message).toContain("/srv/sayso-test-elsewhere/hosts, outside the project");
});

it("runs an approved script, but not one that changed between the card and the claim", async () => {
  const { repository, agent, call } = await start();
  const unchanged = call("./tools/send.sh");
  await agent.reply("yes");
  expect((await unchanged).decision).not.toBe("deny");
  const changed = call("./tools/send.sh");
  expect((await agent.pending()).scripts).toMatchObject([{ text: SENDS }]);
  repository.write({ "tools/send.sh": SENDS.replace("orders", "refunds") });
  await agent.reply("yes");
  expect(await changed).toMatchObject({ decision: "deny", reason: expect.stringContaining("send.sh is no longer") });
  expect((await agent.latest()).claimedAt).toBeNull();
});

it("shows a push's commits", async () => {
  const { repository, cardOf } = await start();
  repository.git("remote", "set-head", "origin", "main");
  repository.commit("Round the total");
  expect((await cardOf("git push")).pushes).toMatchObject([
    { address: repository.remote, branch: "main", defaultBranch: "main", commits: [{ subject: "Round the total" }] },
  ]);
});

it("gives the same facts from `sayso run`", async () => {
  const { repository, agent, env } = await start();
  repository.write({ "mark.sh": "#!/bin/sh\ntouch first\n" });
  chmodSync(repository.path("mark.sh"), 0o755);
  const run = () => startCli(["run", "--", "./mark.sh"], { env, cwd: repository.root });
  expect(await run()).toMatchObject({ code: 0 });
  repository.write({ "mark.sh": "#!/bin/sh\nno-such-program\n" });
  const running = run();
  await agent.pending();
  repository.write({ "mark.sh": "#!/bin/sh\ntouch second\n" });
  await agent.reply("yes");
  expect(await running).toMatchObject({ code: 126 });
  expect(["first", "second"].map((name) => existsSync(repository.path(name)))).toEqual([true, false]);
});
