// Drives real coding-agent CLIs through Sayso's hook, against a scripted model on loopback.
// Usage: npm run real-clients -- FOLDER [CLIENT...], where FOLDER is one in which npm has installed the clients.
import assert from "node:assert/strict";
import { resolve } from "node:path";
import { after, afterEach, describe, it, type TestContext } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import type { Decision } from "@/lib/contract/decision";
import { ServerProcess } from "@/test/support/process";
import { createStorage } from "@/test/support/storage";
import { REAL_CLIENTS, type RealClient } from "./clients";
import { openSession, type Session } from "./session";

const [folder, ...chosen] = process.argv.slice(2);
if (!folder) throw new Error("Name the folder in which the clients are installed.");
const bin = resolve(folder, "node_modules/.bin");
const NOTE = "Use the staging bucket";

const storage = await createStorage();
const server = await ServerProcess.start(storage);
const admin = await server.person("admin");
after(() => server.stop().then(storage.remove));

async function open(test: TestContext, client: RealClient, commands: string[], flags?: string[]): Promise<Session> {
  const session = await openSession(bin, client, await server.agent(client.name), commands.map(client.shell), flags);
  test.after(session.remove);
  return session;
}

async function decisionsOf(client: RealClient, query = ""): Promise<Decision[]> {
  return (await admin.ok("GET", `/decisions?agent=${client.name}${query}`)).items;
}

/** Keeps one failed check from failing the next. */
async function denyLeftovers(client: RealClient): Promise<void> {
  for (const { id } of await decisionsOf(client, "&status=pending")) await admin.post(`/decisions/${id}/deny`, {});
}

/** The next decision that waits for a person, which must be about this command or have this title. */
async function nextCard(client: RealClient, running: Promise<string>, subject: string): Promise<Decision> {
  const ended = running.then((output) => assert.fail(`It ended without asking about ${subject}:\n${output}`));
  for (;;) {
    const [card] = await Promise.race([decisionsOf(client, "&status=pending"), ended]);
    if (card) {
      assert.equal(card.action?.input.command ?? card.title, subject);
      return card;
    }
    await sleep(100);
  }
}

async function mainJob(test: TestContext, client: RealClient, args: string[]): Promise<void> {
  const commands = ["touch routine.mark", "./mark approved", "./mark denied", "./mark original", "ls missing"];
  const session = await open(test, client, commands);
  const running = session.run(args);

  const gated = await nextCard(client, running, "./mark approved");
  await sleep(1000);
  assert.deepEqual(session.marks(), ["routine"]);
  await admin.answer(gated, "yes");
  await admin.ok("POST", `/decisions/${(await nextCard(client, running, "./mark denied")).id}/deny`, { note: NOTE });
  const { id, version, action } = await nextCard(client, running, "./mark original");
  const input = { ...action?.input, command: "./mark edited" };
  await admin.answer(await admin.ok("POST", `/decisions/${id}/answer`, { version, input }), "yes");
  await running;

  assert.deepEqual(session.marks(), ["approved", "edited", "routine"]);
  assert.ok(session.model.requests.at(-1)?.includes(NOTE), "The note did not reach the model");
  assert.ok(session.model.requests.at(-1)?.includes("edited first"), "The model was not told of the edit");
  const outcomes = (await decisionsOf(client, `&runId=${gated.runId}`)).reverse().map(({ outcome }) => outcome?.status);
  if (!client.hidesExitCodes) assert.deepEqual(outcomes, ["succeeded", "succeeded", undefined, "succeeded", "failed"]);
}

async function questionAndPlan(test: TestContext, client: RealClient): Promise<void> {
  const options = ["Frankfurt", "Virginia"].map((label) => ({ label, description: "A region" }));
  const planFile = (request: string): string | undefined => /\/[\w./-]+\/plans\/[\w-]+\.md/.exec(request)?.[0];
  const session = await openSession(bin, client, await server.agent(client.name), [
    {
      name: "AskUserQuestion",
      input: { questions: [{ question: "Which region?", header: "Region", multiSelect: false, options }] },
    },
    (request) => ({ name: "Write", input: { file_path: planFile(request), content: "Deploy to Virginia." } }),
    { name: "ExitPlanMode", input: {} },
  ]);
  test.after(session.remove);
  // Without a terminal, these tools are offered only if something claims to answer prompts. Nothing does but the hook.
  const tools = ["--permission-prompt-tool", "stdio", "--tools", "AskUserQuestion,Write,ExitPlanMode"];
  const running = session.run(["-p", "Make a plan.", "--permission-mode", "plan", ...tools]);

  await admin.answer(await nextCard(client, running, "Which region?"), "2");
  const plan = await nextCard(client, running, "Go ahead with this plan?");
  assert.equal(plan.details, "Deploy to Virginia.");
  await admin.answer(plan, "yes");
  await running;
  assert.match(session.model.requests.at(-1) ?? "", /Which region\?\W+Virginia.*approved your plan/);
}

for (const client of REAL_CLIENTS.filter(({ name }) => chosen.length === 0 || chosen.includes(name))) {
  const { name, permissive, strict, blocksOnHang } = client;
  describe(name, () => {
    afterEach(() => denyLeftovers(client));

    it("runs routine, approved and edited commands, and never a denied one", (test) =>
      mainJob(test, client, permissive));
    if (strict) it("does the same where it would have prompted by itself", (test) => mainJob(test, client, strict));

    if (name === "claude-code")
      it("has its question and its plan answered in the inbox", (test) => questionAndPlan(test, client));

    it("runs nothing when nobody answers before the hook's timeout", async (test) => {
      const session = await open(test, client, ["./mark late"], ["--timeout", "30s"]);
      await session.run(permissive);
      assert.deepEqual(session.marks(), []);
      assert.equal((await decisionsOf(client))[0]?.status, "cancelled");
    });

    it("runs nothing after Sayso has been uninstalled", async (test) => {
      const session = await open(test, client, ["touch routine.mark"]);
      session.editSettings((text) => text.replaceAll("sayso.cjs", "gone.cjs"));
      await session.run(permissive);
      assert.deepEqual(session.marks(), []);
      assert.match(session.model.requests.at(-1) ?? "", /hook/i);
    });

    it(
      blocksOnHang ? "runs nothing when the hook hangs" : "runs the tool when the hook hangs, as connect warns",
      async (test) => {
        const session = await open(test, client, ["touch routine.mark"]);
        // The client now gives up after two seconds, on a hook that takes ten to start.
        session.editSettings((text) => text.replace(/(?<=": )86400/, "2").replace('"command": "', "$&sleep 10; "));
        await session.run(permissive);
        assert.deepEqual(session.marks(), blocksOnHang ? [] : ["routine"]);
      },
    );

    it("runs nothing while the server is stopped", async (test) => {
      const session = await open(test, client, ["touch routine.mark"]);
      await server.stop();
      await session.run(permissive).finally(() => server.start());
      assert.deepEqual(session.marks(), []);
      assert.match(session.model.requests.at(-1) ?? "", /Cannot reach Sayso/);
    });
  });
}
