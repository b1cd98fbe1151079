import * as agents from "@openai/agents";
import { aisdk } from "@openai/agents-extensions/ai-sdk";
import { describe, expect, it, vi } from "vitest";
import * as z from "zod";
import { promptgateProvider } from "../../src/adapters/openai-agents/index.ts";
import { openGate } from "../support/catalog.ts";
import { AI_SDK_MODELS, GPT } from "./frameworks.ts";
import { RESULT, startProvider } from "./provider.ts";
import { expectEachToExtendTheLast, read, textOf } from "./wire.ts";

const parameters = z.object({ path: z.string() });
const toolNamed = (name, fields = {}) =>
  agents.tool({ name, description: name, parameters, execute: () => RESULT, ...fields });
const agentWith = (fields = {}) => new agents.Agent({ name: "Office", model: GPT, ...fields });

async function start(options = {}, useResponses = true) {
  const [gate, { url, accepted }] = [await openGate(), await startProvider()];
  const context = { memory: "First recall", now: "Monday" };
  const models = new agents.OpenAIProvider({ baseURL: url, apiKey: "none", useResponses });
  const modelProvider = promptgateProvider(
    { gate, agent: "assistant", sessionKey: "chat", context, ...options },
    models,
  );
  const runner = new agents.Runner({ modelProvider });
  return { gate, url, accepted, context, run: (agent, input, more = {}) => runner.run(agent, input, more) };
}

describe("promptgate/openai-agents", () => {
  it("goes on from a result's history, and from a run that waited for approval", async () => {
    const { run, context, accepted } = await start();
    const agent = agentWith({ tools: [toolNamed("read", { needsApproval: true })] });
    let result = await run(agent, "Question");
    while (result.interruptions.length > 0) {
      const state = await agents.RunState.fromString(agent, result.state.toString());
      for (const interruption of state.getInterruptions()) state.approve(interruption);
      result = await run(agent, state);
    }
    context.memory = "Second recall";
    await run(agent, [...result.history, agents.user("Thanks")]);
    expect(accepted).toHaveLength(4);
    expectEachToExtendTheLast(accepted);
  });

  it("keeps a handoff in a plan, and gives the next agent its own instructions", async () => {
    const { run, accepted } = await start({ plan: true });
    const billing = agentWith({ name: "billing", instructions: "You do the bills.", tools: [] });
    const agent = agentWith({ instructions: "You greet.", tools: [toolNamed("write")], handoffs: [billing] });
    await run(agent, "Please hand over: transfer_to_billing");
    expect(read(accepted[0]).toolNames).toEqual(["transfer_to_billing"]);
    expect(textOf(read(accepted[1]).system)).toMatch(/^You are Assistant.*You do the bills\.$/s);
    expect(JSON.stringify(accepted[1])).not.toContain("You greet.");
  });

  it("goes on after an agent that is a tool has run through the same provider", async () => {
    const { run, accepted } = await start();
    const helper = agentWith({ name: "Helper", instructions: "You look things up." });
    const tool = helper.asTool({
      toolName: "read",
      toolDescription: "Reads",
      parameters,
      customOutputExtractor: () => RESULT,
    });
    await run(agentWith({ tools: [tool] }), "Question");
    const [own, helpers] = [1, 0].map((tools) => accepted.filter((body) => body.tools.length === tools));
    expect([own.length, helpers.length]).toEqual([3, 3]);
    expectEachToExtendTheLast(own);
  });

  it("filters namespaces and MCP servers as wholes, and keeps their tokens from promptgate", async () => {
    const { gate, run, accepted } = await start({ plan: true });
    const prepare = vi.spyOn(gate, "prepare");
    const namespace = (name, ...names) =>
      agents.toolNamespace({ name, description: name, tools: names.map((it) => toolNamed(it)) });
    const server = (serverLabel, allowedTools) =>
      agents.hostedMcpTool({ serverLabel, serverUrl: "https://example.com", authorization: "secret", allowedTools });
    const tools = [
      agents.webSearchTool(),
      ...namespace("notes", "read", "write"),
      ...namespace("files", "read", "grep"),
      server("shop", ["write"]),
      server("docs", ["read"]),
    ];
    await run(agentWith({ tools }), "Hello");
    expect(read(accepted[0]).toolNames).toEqual(["files", "docs", "web_search"]);
    expect(accepted[0].tools.slice(0, 2)).toMatchObject([{ tools: [{}, {}] }, { authorization: "secret" }]);
    expect(JSON.stringify(prepare.mock.calls)).not.toContain("secret");
  });

  it.each([true, false])("marks a result that is a list of texts, with the Responses API: %s", async (useResponses) => {
    const { run, accepted } = await start({}, useResponses);
    const execute = () => ["Look: ", RESULT].map((text) => ({ type: "text", text }));
    await run(agentWith({ tools: [toolNamed("read", { execute })] }), "Question");
    expectEachToExtendTheLast(accepted);
    expect(read(accepted[2]).history.at(-1)).toMatchObject({ text: expect.stringContaining(RESULT), marker: {} });
  });

  it("moves the application's marker, keeps its cache key, and leaves a compaction trigger last", async () => {
    const { run, accepted } = await start();
    const content = [
      { type: "input_text", text: "Look", promptCacheBreakpoint: { mode: "explicit" } },
      { type: "input_image", image: "data:image/png;base64,AAAA" },
    ];
    const trigger = { type: "compaction_trigger" };
    const agent = agentWith({ modelSettings: { providerData: { prompt_cache_key: "mine" } } });
    await run(agent, [
      { role: "user", content },
      { type: "unknown", providerData: trigger },
    ]);
    const { input, prompt_cache_key } = accepted[0];
    expect(input[1].content.map((part) => part.prompt_cache_breakpoint)).toEqual([undefined, undefined]);
    const turn = { text: "Current time: Monday", prompt_cache_breakpoint: { mode: "explicit" } };
    expect(input.slice(2)).toMatchObject([{ role: "developer", content: [turn] }, trigger]);
    expect(prompt_cache_key).toBe("mine");
  });

  it("builds for the SDK's default model where an agent names none", async () => {
    const { gate, run, accepted } = await start();
    const prepare = vi.spyOn(gate, "prepare");
    await run(new agents.Agent({ name: "Office" }), "Hello");
    expect(prepare.mock.calls[0][0].model).toBe(accepted[0].model);
  });

  it.each(["previousResponseId", "conversationId"])("refuses %s", async (option) => {
    const { run, accepted } = await start();
    await expect(run(agentWith(), "Hello", { [option]: "kept_1" })).rejects.toThrow(`cannot be used with ${option}`);
    expect(accepted).toEqual([]);
  });

  it("keeps the name of the model's class, by which the SDK's sandbox agents choose their tools", async () => {
    const models = new agents.OpenAIProvider({ apiKey: "none", useResponses: false });
    const provider = promptgateProvider({ gate: await openGate(), agent: "assistant", sessionKey: "chat" }, models);
    expect((await provider.getModel(GPT)).constructor.name).toBe("OpenAIChatCompletionsModel");
  });

  it("names the adapter for a model of the AI SDK", async () => {
    const { gate, url } = await start();
    const models = { getModel: () => aisdk(AI_SDK_MODELS.anthropic(url)) };
    const provider = promptgateProvider({ gate, agent: "assistant", sessionKey: "chat" }, models);
    await expect(provider.getModel("claude")).rejects.toThrow("promptgate/ai-sdk");
  });
});
