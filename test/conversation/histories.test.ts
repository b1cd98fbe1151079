/** Histories that are less common, and that a provider refuses or bills again unless `prepare` takes care. */
import { expect, it } from "vitest";
import { findAll } from "../providers/limits.ts";
import { openGate } from "../support/catalog.ts";
import { linesOf, SHAPES } from "./shapes.ts";

const CHAT = { agent: "assistant", sessionKey: "agent:assistant:main", context: { now: "09:00" } };
const CLAUDE = { ...CHAT, format: "anthropic", model: "claude-opus-5-5" };
const { ask } = SHAPES.anthropic;

it("joins the caller's system text to ours for a server that takes it as one string", async () => {
  const gate = await openGate();
  const own = [
    { role: "system", content: "Be brief." },
    { role: "system", content: [{ type: "text", text: "Be kind." }] },
  ];
  const { request, reply } = await gate.prepare({ ...CHAT, format: "openai-chat", model: "qwen3.5-27b" }, [
    ...own,
    ask("Hi."),
  ]);
  expect(request.messages).toEqual([
    { role: "system", content: `${reply.request.messages[0].content}\n\nBe brief.\n\nBe kind.` },
    ask("Hi.\n\nCurrent time: 09:00"),
  ]);
});

it.each(["mistral.mistral-large-2407-v1:0", "us.meta.llama4-maverick-17b-instruct-v1:0"])(
  "puts no text beside a tool's result for %s on Bedrock, and brings it with the user's next message",
  async (model) => {
    const [gate, shape] = [await openGate(), SHAPES.bedrock];
    const request = (memory) => ({ ...CHAT, format: "bedrock", model, context: { memory } });
    const messages = [shape.ask("Hi.")];
    let step = await gate.prepare(request("Tea."), messages);
    messages.push(...shape.step(step.request, "t"));
    step = await gate.prepare(request("Rice."), messages, step.state);
    expect(step.request.messages.at(-1)).toEqual(messages.at(-1));
    messages.push(...shape.answer(step.request), shape.ask("More."));
    step = await gate.prepare(request("Rice."), messages, step.state);
    expect(linesOf(step.request).at(-1)).toContain("Rice.");
  },
);

it("goes on in a retry after an answer in which OpenAI ran a tool itself", async () => {
  const gate = await openGate();
  const request = { ...CHAT, format: "openai-responses", model: "gpt-5.6-sol" };
  const first = await gate.prepare(request, [ask("Hi.")]);
  const messages = [
    ask("Hi."),
    { type: "tool_search_call", execution: "server", arguments: {} },
    { type: "tool_search_output", execution: "server", tools: [] },
    ...SHAPES["openai-responses"].answer(first.request, "a"),
    ask("More."),
  ];
  const failed = await gate.prepare(request, messages, first.state);
  const retry = await gate.prepare(request, messages, failed.state);
  expect([retry.reply.continued, retry.request]).toEqual([true, failed.request]);
});

it.each([
  ["anthropic", "claude-opus-5-5"],
  ["bedrock", "anthropic.claude-opus-5-5"],
  ["gemini", "gemini-3.1-pro"],
  ["openai-chat", "mistral-large-4"],
])("opens with the turn in %s when a job with no user's message starts afresh in its loop", async (format, model) => {
  const [gate, shape] = [await openGate(), SHAPES[format]];
  const request = { agent: "assistant", sessionKey: "agent:assistant:heartbeat", format, model };
  const own = { ...shape.ask("Be brief."), role: "system" };
  const first = await gate.prepare(request, [own]);
  const again = await gate.prepare(request, [own, ...shape.step(first.request, "t", model)]);
  const opening = linesOf(first.request);
  expect(opening.at(-1)).toMatch(/^user: .*periodic check/s);
  expect(linesOf(again.request).slice(0, opening.length)).toEqual(opening);
});

it("leaves out what a tool search found of tools that a plan takes away", async () => {
  const gate = await openGate();
  const deferred = (name) => ({ ...SHAPES.anthropic.tool(name), defer_loading: true });
  const tools = [
    deferred("read"),
    deferred("edit"),
    { type: "tool_search_tool_regex_20251119", name: "tool_search_tool_regex" },
  ];
  const found = (...names) => names.map((tool_name) => ({ type: "tool_reference", tool_name }));
  const search = (id) => ({ type: "tool_use", id, name: "tool_search", input: {} });
  const ofServer = { type: "tool_search_tool_search_result", tool_references: found("edit", "read") };
  const content = [
    { type: "server_tool_use", id: "s", name: "tool_search_tool_regex", input: {} },
    { type: "tool_search_tool_result", tool_use_id: "s", content: ofServer },
    search("a"),
    search("b"),
  ];
  const results = [
    { type: "tool_result", tool_use_id: "a", content: found("edit", "read") },
    { type: "tool_result", tool_use_id: "b", content: found("edit") },
  ];
  const messages = [ask("Hi."), { role: "assistant", content }, ask(results)];
  const send = async (plan) => (await gate.prepare({ ...CLAUDE, tools, plan }, messages)).request;

  const inPlan = await send(true);
  expect(findAll(inPlan, "tool_name")).toEqual(["read", "read"]);
  expect(inPlan.messages[2].content[1].content).toEqual([{ type: "text", text: "The tool edit is not available." }]);
  expect(findAll(await send(false), "tool_name")).toEqual(["edit", "read", "edit", "read", "edit"]);
});

it.each([[{ type: "text", text: "Hi." }], [[null]], [["Hi."]], [5]])(
  "names the message whose content is %j",
  async (content) => {
    const gate = await openGate();
    await expect(gate.prepare(CLAUDE, [ask("Hi."), ask(content)])).rejects.toThrow("the content of messages[1]");
  },
);
