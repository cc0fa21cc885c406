import { AIMessage } from "@langchain/core/messages";
import { fakeModel } from "@langchain/core/testing";
import { tool } from "@langchain/core/tools";
import { Command, interrupt, MemorySaver, MessagesAnnotation, START, StateGraph } from "@langchain/langgraph";
import { ToolNode } from "@langchain/langgraph/prebuilt";
import { createAgent } from "langchain";
import { expect, it, vi } from "vitest";
import { z } from "zod";
import { Sayso } from "@/lib/sdk";
import { guardTools } from "@/lib/sdk/adapters/langchain";
import { useServer } from "@/test/support/server";
import { eventually, newAgent } from "./support";

const server = useServer();
const schema = z.object({ cents: z.number() });
const THREAD = { configurable: { thread_id: "thread-1" } };
const REFUND = { name: "refund", args: { cents: 5000 }, id: "call-1" };
const RESUME = (): any => new Command({ resume: "card" });
const asking = (...calls: (typeof REFUND)[]) => ({ messages: [new AIMessage({ content: "", tool_calls: calls })] });

/** Each `start` shares nothing with another but the server and the checkpoints, as a new process would. */
async function setUp() {
  const agent = await newAgent(server);
  const pay = vi.fn(async (cents: number, method: string) => `Refunded ${cents} by ${method}`);
  const mail = vi.fn(async () => "Sent");
  const hooks = { beforeInterrupt: async (): Promise<unknown> => null };
  async function refund({ cents }): Promise<string> {
    await hooks.beforeInterrupt();
    return pay(cents, interrupt("How?"));
  }
  const tools = (options = {}) =>
    guardTools(
      new Sayso({ url: server.url, key: agent.api.key }),
      [
        tool(refund, { name: "refund", description: "Refund", schema }),
        tool(mail, { name: "mail", description: "Mail", schema }),
      ],
      options,
    );
  const checkpointer = new MemorySaver();
  const start = (node: any = new ToolNode(tools())) =>
    new StateGraph(MessagesAnnotation).addNode("tools", node).addEdge(START, "tools").compile({ checkpointer });
  const pause = () => Promise.all([start().invoke(asking(REFUND), THREAD), agent.reply("yes")]);
  return { agent, pay, mail, hooks, tools, checkpointer, start, pause };
}

it("goes on after an interrupt under the same approval, with the person's edit, and reports only the end", async () => {
  const { agent, pay, tools, checkpointer } = await setUp();
  const model = fakeModel().respondWithTools([REFUND]).respond(new AIMessage("Done"));
  const start = () => createAgent({ model, tools: tools(), checkpointer });
  const [paused] = await Promise.all([
    start().invoke({ messages: ["Refund"] }, THREAD),
    agent.editAndApprove({ cents: 20 }),
  ]);
  expect(paused.__interrupt__).toMatchObject([{ value: "How?" }]);
  expect(await agent.decisions()).toMatchObject([{ status: "approved", outcome: null }]);

  const { messages } = await start().invoke(RESUME(), THREAD);
  expect(messages.at(-2)!.content).toMatch(/edited[^]*Refunded 20 by card/);
  expect(pay).toHaveBeenCalledExactlyOnceWith(20, "card");
  expect(await agent.decisions()).toMatchObject([{ outcome: { status: "succeeded" } }]);
});

it("goes on in a tool that a node calls itself, and asks afresh at the thread's next turn", async () => {
  const { agent, pay, tools, start } = await setUp();
  const graph = () => start(async () => ({ messages: [await tools()[0]!.invoke({ cents: 7 })] }));
  await Promise.all([graph().invoke({ messages: [] }, THREAD), agent.reply("yes")]);
  await graph().invoke(RESUME(), THREAD);
  await Promise.all([
    expect(graph().invoke({ messages: [] }, THREAD)).rejects.toThrow(/Once/),
    agent.deny("Once is enough"),
  ]);
  expect(pay).toHaveBeenCalledExactlyOnceWith(7, "card");
});

it("lets one of two resumes go on, and warns the person of the other", async () => {
  const { agent, pay, hooks, start, pause } = await setUp();
  await pause();
  // Whichever goes on stays inside the tool, with no outcome, as one that had crashed would.
  hooks.beforeInterrupt = () => agent.pending();
  const resumes = Promise.all([start().invoke(RESUME(), THREAD), start().invoke(RESUME(), THREAD)]);
  expect((await agent.pending()).details).toMatch(/started before/);
  await eventually(() => expect(pay).toHaveBeenCalled());
  await Promise.all([resumes, agent.deny("Already running")]);
  expect(pay).toHaveBeenCalledOnce();
});

it("does not run a finished call of the same node again without another yes", async () => {
  const { agent, pay, mail, hooks, start } = await setUp();
  hooks.beforeInterrupt = () =>
    eventually(async () => expect((await agent.decisions()).some(({ outcome }) => outcome)).toBe(true));
  const first = start().invoke(asking(REFUND, { ...REFUND, name: "mail", id: "call-2" }), THREAD);
  await agent.pending(2);
  for (const decision of await agent.decisions()) await server.admin.answer(decision, "yes");
  await first;

  const resumed = start().invoke(RESUME(), THREAD);
  expect(await agent.pending()).toMatchObject({ callId: "call-2", details: expect.stringMatching(/started before/) });
  await Promise.all([resumed, agent.deny("It was sent")]);
  expect([pay.mock.calls.length, mail.mock.calls.length]).toEqual([1, 1]);
});

it("asks again if the call is another by the time it is resumed", async () => {
  const { agent, pay, tools, start, pause } = await setUp();
  await pause();
  const altered = () => new ToolNode(tools()).invoke(asking({ ...REFUND, args: { cents: 9000 } }));
  const [, denied] = await Promise.all([start(altered).invoke(RESUME(), THREAD), agent.deny("Too much")]);
  expect(denied.action.input).toEqual({ cents: 9000 });
  expect(pay).not.toHaveBeenCalled();
});

/** A node that refunds or mails and then interrupts, so that a resume runs its guarded call again. */
function thenInterrupts(guarded: any, name: string) {
  return async () => {
    const message = await guarded.invoke({ ...REFUND, name, type: "tool_call" });
    interrupt("Anything else?");
    return { messages: [message] };
  };
}

it("warns of a finished call whose context is another by the time its node runs again", async () => {
  const { agent, mail, tools, start } = await setUp();
  const graph = (title: string) => start(thenInterrupts(tools({ context: { title } })[1], "mail"));
  await Promise.all([graph("Mail at 9:00").invoke({ messages: [] }, THREAD), agent.reply("yes")]);
  const [, denied] = await Promise.all([graph("Mail at 9:05").invoke(RESUME(), THREAD), agent.deny("It was sent")]);
  expect(denied.details).toMatch(/may have been started before/);
  expect(mail).toHaveBeenCalledOnce();
});

it("does not go on while its agent is paused, nor afterwards if the person has said no meanwhile", async () => {
  const { agent, pay, tools, start } = await setUp();
  const graph = () => start(thenInterrupts(tools()[0], "refund"));
  const steer = (state: string) => server.admin.ok("PATCH", `/agents/${agent.api.id}`, { state });
  await Promise.all([graph().invoke({ messages: [] }, THREAD), agent.reply("yes")]);
  await steer("paused");
  await Promise.all([graph().invoke(null, THREAD), agent.deny("Not now")]);
  await steer("active");
  const { messages } = await graph().invoke(RESUME(), THREAD);
  expect(messages.at(-1)!.content).toContain("Not now");
  expect(pay).not.toHaveBeenCalled();
});

it("lets only a claim's holder suspend it, and one resume take it up, for that action and before it has ended", async () => {
  const { sayso, reply } = await newAgent(server);
  const action = { tool: "refund", input: { cents: 5000 } };
  const [decision] = await Promise.all([sayso.ask({ action }), reply("yes")]);
  const claim = (options: object, claimed = action) =>
    sayso.redeem(decision, claimed, options).then(
      () => "claimed",
      ({ code }) => code,
    );
  expect(await sayso.suspend(decision.id, "first")).toBe(false);
  expect(await claim({ claimKey: "first" })).toBe("claimed");
  expect(await sayso.suspend(decision.id, "another")).toBe(false);
  expect(await claim({ resume: true })).toBe("already_claimed");

  expect(await sayso.suspend(decision.id, "first")).toBe(true);
  expect(await claim({ claimKey: "first" })).toBe("already_claimed");
  expect(await claim({ resume: true }, { ...action, input: { cents: 9000 } })).toBe("action_mismatch");
  expect(await claim({ resume: true, claimKey: "second" })).toBe("claimed");
  expect(await sayso.suspend(decision.id, "first")).toBe(false);
  expect(await claim({ resume: true })).toBe("already_claimed");

  expect(await sayso.suspend(decision.id, "second")).toBe(true);
  await sayso.report(decision.id, { status: "failed" });
  expect(await claim({ resume: true })).toBe("already_claimed");
});
