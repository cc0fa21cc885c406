import { once } from "node:events";
import { mkdirSync, writeFileSync } from "node:fs";
import { createServer, request } from "node:http";
import type { AddressInfo } from "node:net";
import { hostname } from "node:os";
import { dirname, join } from "node:path";
import { describe, expect, it, onTestFinished } from "vitest";
import type { CodingAgent } from "@/lib/contract/coding-agents";
import { LIMITS } from "@/lib/contract/limits";
import { Repository } from "@/test/support/repository";
import { useServer } from "@/test/support/server";
import { jsonLines, LINES } from "@/test/support/transcripts";
import { FIXTURES, ROUTINE } from "./hook-fixtures";
import { newAgent, startCli, temporaryFolder } from "./support";

const server = useServer();
const ASKED = "Fix the checkout test";
const REPO = "example.com/acme/shop";

/** Stands between the hook and the server, and notes each request. */
async function countingProxy(): Promise<{ url: string; requests: string[] }> {
  const requests: string[] = [];
  const proxy = createServer((incoming, outgoing) => {
    const { method, url, headers } = incoming;
    requests.push(`${method} ${url}`);
    incoming.pipe(
      request(`${server.url}${url}`, { method, headers }, (reply) =>
        reply.pipe(outgoing.writeHead(reply.statusCode!, reply.headers)),
      ),
    );
  });
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => proxy.close().closeAllConnections());
  return { url: `http://127.0.0.1:${(proxy.address() as AddressInfo).port}`, requests };
}

function shop(): Repository {
  const repository = new Repository({ "web/a.js": "" });
  onTestFinished(() => repository.remove());
  repository.git("remote", "set-url", "origin", "https://ann:quince4711@example.com/acme/shop.git");
  repository.git("switch", "-qc", "fix/checkout");
  return repository;
}

function save(file: string, entries: object[]): string {
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, jsonLines(entries));
  return file;
}

/** A client that was started in `start`, and tells its hooks so in its own way. */
async function session(client: CodingAgent, start: string, prompt = ASKED) {
  const [agent, proxy, home] = [await newAgent(server), await countingProxy(), temporaryFolder()];
  const lines = [LINES[client].prompt(prompt), LINES[client].result("x".repeat(200_000))];
  const transcript_path = save(join(home, ".copilot/session-state/session-1/events.jsonl"), lines);
  const env = { ...agent.env, SAYSO_URL: proxy.url, HOME: home };
  const variable = { "claude-code": "CLAUDE", gemini: "GEMINI", copilot: "COPILOT" }[client as string];
  const hook = (payload: object, ...flags: string[]) =>
    startCli(["hook", client, ...flags], {
      env: variable ? { ...env, [`${variable}_PROJECT_DIR`]: start } : env,
      cwd: client === "codex" ? start : home,
      input: JSON.stringify({ ...(client !== "copilot" && { transcript_path }), workspace_roots: [start], ...payload }),
    });
  return { agent, home, hook, requests: proxy.requests };
}

describe.each(Object.keys(FIXTURES) as CodingAgent[])("the hook for %s", (client) => {
  const { before, failed } = FIXTURES[client];

  it("sends the run's context with a routine call in one request, and its outcome in one more", async () => {
    const repository = shop();
    const [cwd, worktree] = [repository.path("web"), join(repository.around, "other")];
    repository.git("worktree", "add", "-q", worktree);
    const { agent, hook, requests } = await session(client, cwd);
    await hook({ ...before(ROUTINE), cwd });
    await hook({ ...failed(ROUTINE), cwd });
    expect(requests).toEqual(["POST /api/v1/decisions", "POST /api/v1/outcomes"]);
    const { run, outcome } = await agent.latest();
    expect(outcome.status).toBe("failed");
    const { root } = repository;
    expect(run).toEqual({
      task: ASKED,
      root,
      worktrees: [worktree],
      repo: REPO,
      branch: "fix/checkout",
      host: hostname(),
    });
  });

  it("keeps the root where the client was started, wherever the model has gone", async () => {
    const [mine, other] = [shop(), shop()];
    other.git("switch", "-q", "main");
    const { agent, hook } = await session(client, mine.root);
    await hook({ ...before(ROUTINE), cwd: other.root }, "--no-task");
    expect((await agent.latest()).run).toEqual({
      root: mine.root,
      repo: REPO,
      branch: "fix/checkout",
      host: hostname(),
    });
  });
});

describe("a subagent's call has its name, its parent's run and the person's prompt", () => {
  const expected = { runId: "session-1", run: { task: ASKED, subagent: "explorer" } };

  it("in Claude Code, where a session that was started as an agent is none", async () => {
    const { agent, hook } = await session("claude-code", temporaryFolder());
    const call = { ...FIXTURES["claude-code"].before(ROUTINE), agent_type: "explorer" };
    await hook(call);
    expect((await agent.latest()).run).toEqual({ task: ASKED, host: hostname() });
    await hook({ ...call, agent_id: "a1" });
    expect(await agent.latest()).toMatchObject(expected);
  });

  it("in Copilot CLI, which gives it a session of its own", async () => {
    const { agent, hook } = await session("copilot", temporaryFolder());
    const ids = { sessionId: "a1", agentId: "a1", agentType: "explorer", parentAgentId: "session-1" };
    await hook({ ...FIXTURES.copilot.before(ROUTINE), ...ids });
    await hook({ ...FIXTURES.copilot.failed(ROUTINE), ...ids });
    expect(await agent.latest()).toMatchObject({ ...expected, outcome: { status: "failed" } });
  });

  it("in Codex, which files its transcript apart, days after its parent's", async () => {
    const { agent, hook, home } = await session("codex", temporaryFolder());
    const began = new Date(2026, 1, 3, 12).getTime().toString(16).padStart(12, "0");
    const session_id = `${began.slice(0, 8)}-${began.slice(8)}-7000-8000-000000000000`;
    save(join(home, `2026/02/03/rollout-12-00-${session_id}.jsonl`), [LINES.codex.prompt(ASKED)]);
    const transcript_path = save(join(home, "2026/02/05/rollout-09-00-a1.jsonl"), [LINES.codex.prompt("Look around")]);
    await hook({
      ...FIXTURES.codex.before(ROUTINE),
      session_id,
      transcript_path,
      agent_id: "a1",
      agent_type: "explorer",
    });
    expect(await agent.latest()).toMatchObject({ ...expected, runId: session_id });
  });
});

describe("no prompt and no id gets a call refused", () => {
  const { before, failed } = FIXTURES["claude-code"];

  it("a long prompt is cut before a secret that the limit would divide", async () => {
    const words = `\0\ud83d ${"word ".repeat(LIMITS.taskLength / 5 - 4)}`;
    const { agent, hook } = await session("claude-code", temporaryFolder(), `${words}ghp_${"a1B2c3".repeat(6)} then`);
    await hook(before(ROUTINE));
    expect(await agent.latest()).toMatchObject({ status: "approved", run: { task: expect.stringMatching(/word…$/) } });
  });

  it("a call whose id is two lines is found by its action", async () => {
    const { agent, hook } = await session("claude-code", "/no/such/folder");
    for (const event of [before, failed]) await hook({ ...event(ROUTINE), tool_use_id: "a\nb", transcript_path: "/" });
    expect(await agent.latest()).toMatchObject({ callId: null, outcome: { status: "failed" } });
  });
});

it("masks in a failure's detail the secret of the call that has its id", async () => {
  const { agent, hook } = await session("claude-code", temporaryFolder());
  const { before, failed } = FIXTURES["claude-code"];
  const input = { command: "./deploy --password quince-4711" };
  await Promise.all([hook(before(input)), agent.reply("yes")]);
  await hook({ ...failed(input), error: "quince-4711 was refused" });
  expect(await agent.latest()).toMatchObject({ callId: "call-1", outcome: { detail: "[masked] was refused" } });
});

it("sayso run and sayso ask say where they are, and take a task", async () => {
  const [agent, repository] = [await newAgent(server), shop()];
  const options = { env: agent.env, cwd: repository.path("web") };
  const run = { task: "Release 2.4", repo: REPO, branch: "fix/checkout", host: hostname() };
  await startCli(["run", "--task", "Release 2.4", "--", "pwd"], options);
  expect((await agent.latest()).run).toEqual({ ...run, root: repository.root });
  await Promise.all([startCli(["ask", "Go on?", "--always", "--task", "Release 2.4"], options), agent.reply("yes")]);
  expect((await agent.latest()).run).toEqual(run);
});
