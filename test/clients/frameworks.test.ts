import { AIMessage } from "@langchain/core/messages";
import { fakeModel } from "@langchain/core/testing";
import { tool as langchainTool } from "@langchain/core/tools";
import { END, MessagesAnnotation, START, StateGraph } from "@langchain/langgraph";
import { ToolNode, toolsCondition } from "@langchain/langgraph/prebuilt";
import { Agent, Runner, tool as openAiTool } from "@openai/agents-core";
import { assistantMessage, functionCall, ScriptedModel } from "@openai/agents-core/testing";
import { generateText, stepCountIs, tool as aiTool } from "ai";
import { MockLanguageModelV3 } from "ai/test";
import { createAgent } from "langchain";
import { describe, expect, it, vi } from "vitest";
import { z } from "zod";
import { Sayso } from "@/lib/sdk";
import * as ai from "@/lib/sdk/adapters/ai";
import * as langchain from "@/lib/sdk/adapters/langchain";
import * as openAi from "@/lib/sdk/adapters/openai-agents";
import { useServer } from "@/test/support/server";
import { newAgent } from "./support";

const server = useServer();
const schema = z.object({ order: z.string(), cents: z.number() });
const ASKED = { order: "A1", cents: 5000 };
const options = {
  context: (tool: string) => ({
    title: `Use ${tool}`,
    effects: ["money" as const],
    runId: "chat",
    run: { task: "Refund A1 ".repeat(500) },
  }),
};

type Refund = (input: z.infer<typeof schema>) => Promise<string>;

function langchainParts(sayso: Sayso, refund: Refund) {
  const tool = langchainTool((input) => refund(input), { name: "refund", description: "Refund an order", schema });
  const model = fakeModel()
    .respondWithTools([{ name: "refund", args: ASKED, id: "call-1" }])
    .respond(new AIMessage("Done"));
  const heard = () => JSON.stringify(model.calls[1]!.messages.at(-1)!.content);
  return { model, heard, tools: langchain.guardTools(sayso, [tool], options) };
}

/** Each runs a whole agent loop with one call of `refund`, and returns what the model was told about it. */
const LOOPS: Record<string, (sayso: Sayso, refund: Refund) => Promise<string>> = {
  async "Vercel AI SDK"(sayso, refund) {
    const usage = { inputTokens: {}, outputTokens: {} };
    const turns: any[] = [
      {
        content: [{ type: "tool-call", toolCallId: "call-1", toolName: "refund", input: JSON.stringify(ASKED) }],
        finishReason: { unified: "tool-calls" },
      },
      { content: [{ type: "text", text: "Done" }], finishReason: { unified: "stop" } },
    ];
    const model = new MockLanguageModelV3({ doGenerate: async () => ({ ...turns.shift(), usage, warnings: [] }) });
    const tools = ai.guardTools(
      sayso,
      { refund: aiTool({ inputSchema: schema, execute: (input) => refund(input) }) },
      options,
    );
    await generateText({ model, tools, prompt: "Refund A1", stopWhen: stepCountIs(3) });
    return JSON.stringify(model.doGenerateCalls[1]!.prompt.at(-1));
  },

  async LangChain(sayso, refund) {
    const { model, tools, heard } = langchainParts(sayso, refund);
    await createAgent({ model, tools }).invoke({ messages: ["Refund A1"] });
    return heard();
  },

  async LangGraph(sayso, refund) {
    const { model, tools, heard } = langchainParts(sayso, refund);
    await new StateGraph(MessagesAnnotation)
      .addNode("model", async ({ messages }) => ({ messages: [await model.invoke(messages)] }))
      .addNode("tools", new ToolNode(tools))
      .addEdge(START, "model")
      .addConditionalEdges("model", toolsCondition, ["tools", END])
      .addEdge("tools", "model")
      .compile()
      .invoke({ messages: ["Refund A1"] });
    return heard();
  },

  async "OpenAI Agents"(sayso, refund) {
    const model = new ScriptedModel([
      [functionCall("refund", ASKED, { callId: "call-1" })],
      [assistantMessage("Done")],
    ]);
    const tool = openAiTool({
      name: "refund",
      description: "Refund an order",
      parameters: schema,
      execute: (input) => refund(input),
    });
    const agent = new Agent({ name: "Support", model, tools: openAi.guardTools(sayso, [tool], options) });
    await new Runner({ tracingDisabled: true }).run(agent, "Refund A1");
    return JSON.stringify(model.calls[1]!.request.input.at(-1));
  },
};

describe.each(Object.entries(LOOPS))("an agent on %s", (_name, loop) => {
  const newRefund = () => vi.fn<Refund>(async ({ cents }) => `Refunded ${cents}`);

  it("waits, then runs the tool once on approval", async () => {
    const [agent, refund] = [await newAgent(server), newRefund()];
    const heard = loop(agent.sayso, refund);
    expect(await agent.pending()).toMatchObject({ title: "Use refund", action: { tool: "refund", input: ASKED } });
    expect(await agent.pending()).toMatchObject({
      callId: "call-1",
      run: { task: expect.stringMatching(/^Refund A1 .*…$/) },
    });
    expect(refund).not.toHaveBeenCalled();
    await agent.reply("1");
    expect(await heard).toContain("Refunded 5000");
    expect(refund).toHaveBeenCalledExactlyOnceWith(ASKED);
    expect(await agent.latest()).toMatchObject({ claimedAt: expect.any(String), outcome: { status: "succeeded" } });
  });

  it("hears the note on a denial, and the tool never runs", async () => {
    const [agent, refund] = [await newAgent(server), newRefund()];
    const [heard] = await Promise.all([loop(agent.sayso, refund), agent.deny("Offer a voucher instead")]);
    expect(heard).toContain("Offer a voucher instead");
    expect(refund).not.toHaveBeenCalled();
  });

  it("hears a question as no approval and no denial, and the tool does not run", async () => {
    const [agent, refund] = [await newAgent(server), newRefund()];
    const [heard] = await Promise.all([loop(agent.sayso, refund), agent.askBack("Was it returned?")]);
    expect(heard).toMatch(/Not approved yet[^]*Was it returned\?[^]*make the call again/);
    expect(refund).not.toHaveBeenCalled();
  });

  it("runs the person's edit, and hears that it was edited", async () => {
    const [agent, refund] = [await newAgent(server), newRefund()];
    const [heard] = await Promise.all([loop(agent.sayso, refund), agent.editAndApprove({ order: "A1", cents: 2000 })]);
    expect(refund).toHaveBeenCalledExactlyOnceWith({ order: "A1", cents: 2000 });
    expect(heard).toMatch(/edited.*Refunded 2000/);
  });

  it("runs nothing after an edit that does not fit the tool", async () => {
    const [agent, refund] = [await newAgent(server), newRefund()];
    await Promise.allSettled([loop(agent.sayso, refund), agent.editAndApprove({ order: "A1", cents: "half" })]);
    expect((await agent.latest()).status).toBe("approved");
    expect(refund).not.toHaveBeenCalled();
  });

  it("hears why a yes no longer holds when it is claimed, and the tool does not run", async () => {
    const [agent, refund] = [await newAgent(server), newRefund()];
    const sayso = new Sayso({
      url: server.url,
      key: agent.api.key,
      async fetch(url, init) {
        if (url.endsWith("/claim")) await server.admin.ok("PATCH", `/agents/${agent.api.id}`, { state: "paused" });
        return fetch(url, init);
      },
    });
    const [heard] = await Promise.all([loop(sayso, refund), agent.reply("yes")]);
    expect(heard).toContain("paused this agent");
    expect(refund).not.toHaveBeenCalled();
  });

  it("never runs the tool with a bad key", async () => {
    const refund = newRefund();
    const ending = await loop(new Sayso({ url: server.url, key: "sayso_wrong" }), refund).catch(String);
    expect(ending).toMatch(/key/i);
    expect(refund).not.toHaveBeenCalled();
  });
});

it("refuses arguments that LangChain would unwrap into others than were shown", async () => {
  const { sayso, decisions } = await newAgent(server);
  const refund = vi.fn<Refund>();
  const [tool] = langchainParts(sayso, refund).tools;
  const call = (args: object): any => ({ type: "tool_call", name: "refund", id: "call-1", args });
  const disguised = { order: "A1", cents: 1, ...call(ASKED) };
  const signal = AbortSignal.timeout(5000);
  await expect(tool!.invoke(call(call(disguised)), { signal })).rejects.toMatchObject({ code: "invalid_value" });
  expect(await decisions()).toEqual([]);
});

it("refuses a tool that it could not stop", () => {
  const sayso = new Sayso({ key: "key" });
  expect(() => ai.guardTools(sayso, { search: aiTool({ inputSchema: schema }) as any })).toThrow(
    /"search" has no execute/,
  );
  expect(() => openAi.guardTools(sayso, [{ type: "hosted_tool", name: "search" }])).toThrow(
    /"search" is not a function tool/,
  );
});

describe("an argument that the tool's schema calls a password", () => {
  const unlock = z.object({ phrase: z.string().meta({ format: "password" }) });
  const input = { phrase: "quince jam" };
  const named = { name: "unlock", description: "Unlock the vault" };
  const CALLS: Record<string, (sayso: Sayso, run: (given: unknown) => string) => Promise<unknown>> = {
    "Vercel AI SDK": (sayso, execute) =>
      ai.guardTools(sayso, { unlock: aiTool({ inputSchema: unlock, execute }) }).unlock.execute!(
        input,
        {} as any,
      ) as any,
    LangChain: (sayso, run) =>
      langchain.guardTools(sayso, [langchainTool(run, { ...named, schema: unlock })])[0]!.invoke(input),
    "OpenAI Agents": (sayso, execute) => {
      const tool = openAiTool({ ...named, parameters: z.toJSONSchema(unlock) as any, execute });
      return (openAi.guardTools(sayso, [tool])[0] as any).invoke({}, JSON.stringify(input));
    },
  };

  it.each(Object.entries(CALLS))("reaches a tool of %s, and not the record", async (_name, call) => {
    const { sayso, reply } = await newAgent(server);
    const [output, { action }] = await Promise.all([call(sayso, (given) => JSON.stringify(given)), reply("yes")]);
    expect([output, action.input]).toEqual([JSON.stringify(input), { phrase: "[masked]" }]);
  });
});
