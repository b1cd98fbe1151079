import * as fc from "fast-check";
import { describe, expect, it } from "vitest";
import { prepareRequest } from "../../src/client/index.ts";
import { HISTORIES } from "../providers/histories.ts";
import * as limits from "../providers/limits.ts";
import { openGate } from "../support/catalog.ts";
import { frozen } from "./shapes.ts";

const TURN = "It is 09:00.";
const MODELS = {
  anthropic: "claude-opus-5",
  "openai-chat": "gpt-5.6-sol",
  "openai-responses": "gpt-5.6-sol",
  gemini: "gemini-2.5-pro",
  bedrock: "anthropic.claude-opus-5",
};
const ephemeral = { cache_control: { type: "ephemeral" } };
const breakpoint = { prompt_cache_breakpoint: { mode: "explicit" } };
const point = { cachePoint: { type: "default" } };
const text = (text, more = {}) => ({ type: "text", text, ...more });

async function replyIn(format, more = {}) {
  const gate = await openGate();
  const reply = await gate.build({
    agent: "coder",
    format,
    model: MODELS[format],
    context: { memory: "Tea." },
    ...more,
  });
  return { ...reply, turn: TURN };
}

const markersIn = (value) =>
  ["cache_control", "cachePoint", "prompt_cache_breakpoint"].flatMap((field) => limits.findAll(value, field));

describe("prepareRequest for Anthropic", () => {
  const { ask, step } = HISTORIES.anthropic;

  it("marks the last block with the system's lifetime, and puts the turn after it", async () => {
    const reply = await replyIn("anthropic", { retention: "long" });
    expect(prepareRequest(reply, [ask("Hi.")])).toEqual({
      request: {
        system: reply.request.system,
        messages: [ask([text("Hi.", { cache_control: { type: "ephemeral", ttl: "1h" } }), text(TURN)])],
      },
      history: [ask([text("Hi."), text(TURN)])],
    });
  });

  it("keeps a tool's result ahead of the turn", async () => {
    const { request } = prepareRequest(await replyIn("anthropic"), [ask("Hi."), ...step]);
    expect(request.messages.at(-1).content).toEqual([{ ...step[1].content[0], ...ephemeral }, text(TURN)]);
  });

  it("marks no thinking block and no blank text", async () => {
    const thought = { role: "assistant", content: [{ type: "thinking", thinking: "Hm.", signature: "s" }, text(" ")] };
    const { request } = prepareRequest(await replyIn("anthropic"), [ask("Hi."), thought]);
    expect(request.messages).toEqual([ask([text("Hi.", ephemeral)]), thought, ask([text(TURN)])]);
  });

  it("drops the history's own markers, nested ones too, and leaves a tool's input alone", async () => {
    const use = {
      role: "assistant",
      content: [{ type: "tool_use", id: "t", name: "put", input: { cache_control: 1 } }],
    };
    const result = (more) => ({ type: "tool_result", tool_use_id: "t", content: [text("a", more), text("b", more)] });
    const history = [ask([text("Hi.", ephemeral)]), use, ask([result(ephemeral)])];
    expect(prepareRequest(await replyIn("anthropic"), history).request.messages).toEqual([
      ask([text("Hi.")]),
      use,
      ask([{ ...result({}), ...ephemeral }, text(TURN)]),
    ]);
  });

  it("leaves a closing system message last", async () => {
    const system = { role: "system", content: "Be brief." };
    const { request } = prepareRequest(await replyIn("anthropic"), [ask("Hi."), system]);
    expect(request.messages).toEqual([ask([text("Hi.", ephemeral), text(TURN)]), system]);
  });

  it("adds nothing after an answer that paused in a hosted tool", async () => {
    const paused = {
      role: "assistant",
      content: [{ type: "server_tool_use", id: "s", name: "web_search", input: {} }],
    };
    expect(prepareRequest(await replyIn("anthropic"), [ask("Hi."), paused]).request.messages.at(-1)).toEqual(paused);
  });

  it.each([
    ["a programmatic call", [{ ...step[0].content[0], caller: { type: "code_execution_20250825", tool_id: "s" } }]],
    ["a call beside a pending server tool", [{ type: "server_tool_use", id: "s", input: {} }, ...step[0].content]],
  ])("puts neither a marker nor the turn on the result of %s", async (_name, content) => {
    const pending = [{ role: "assistant", content }, step[1]];
    const { request } = prepareRequest(await replyIn("anthropic"), [ask("Hi."), ...pending]);
    expect(request.messages).toEqual([ask([text("Hi.", ephemeral)]), ...pending]);
  });
});

describe("prepareRequest for the other formats", () => {
  it("marks a tool's message in OpenAI's chat, and starts a new message for the turn", async () => {
    const { ask, step } = HISTORIES["openai-chat"];
    const reply = await replyIn("openai-chat");
    expect(prepareRequest(reply, [ask("Hi."), ...step]).request).toEqual({
      prompt_cache_key: reply.cache.key,
      messages: [
        ...reply.request.messages,
        ask("Hi."),
        step[0],
        { ...step[1], content: [text("Result.", breakpoint)] },
        ask(TURN),
      ],
    });
  });

  it("keeps to plain strings for another vendor's chat", async () => {
    const { ask } = HISTORIES["openai-chat"];
    const { request } = prepareRequest(await replyIn("openai-chat", { model: "llama3" }), [ask("Hi.")]);
    expect(request.messages.slice(1)).toEqual([ask(`Hi.\n\n${TURN}`)]);
  });

  it("marks a function's output in Responses, and gives the turn as the developer's", async () => {
    const { ask, step } = HISTORIES["openai-responses"];
    const { request } = prepareRequest(await replyIn("openai-responses"), [ask("Hi."), ...step]);
    expect(request.input.slice(-2)).toEqual([
      { ...step[2], output: [{ type: "input_text", text: "Result.", ...breakpoint }] },
      { role: "developer", content: [{ type: "input_text", text: TURN }] },
    ]);
  });

  it("keeps Gemini's turn apart from a function's response", async () => {
    const { ask, step } = HISTORIES.gemini;
    const reply = await replyIn("gemini");
    expect(prepareRequest(reply, [ask("Hi."), ...step]).request).toEqual({
      config: reply.request,
      contents: [ask("Hi."), ...step, ask(TURN)],
    });
  });

  it("puts Bedrock's cache point ahead of a closing document", async () => {
    const file = { document: { name: "a", format: "csv", source: { bytes: new Uint8Array([97]) } } };
    const { request } = prepareRequest(await replyIn("bedrock"), [{ role: "user", content: [{ text: "Hi." }, file] }]);
    expect(request.messages[0].content).toEqual([{ text: "Hi." }, point, file, { text: TURN }]);
  });

  it("puts a cache point after a tool's result for Claude alone", async () => {
    const { ask, step } = HISTORIES.bedrock;
    const places = async (model) =>
      prepareRequest(await replyIn("bedrock", { model }), [ask("Hi."), ...step]).request.messages.map(
        (message) => markersIn(message).length,
      );
    expect(await places("anthropic.claude-opus-5")).toEqual([0, 0, 1]);
    expect(await places("amazon.nova-pro-v1:0")).toEqual([1, 0, 0]);
  });

  it("puts no user's message straight after a tool's result for Mistral", async () => {
    const { ask, step } = HISTORIES["openai-chat"];
    const reply = await replyIn("openai-chat", { model: "mistral-large-latest" });
    const { request, history } = prepareRequest(reply, [ask("Hi."), ...step]);
    expect(request.messages.slice(1)).toEqual([ask(`Hi.\n\n${TURN}`), ...step]);
    const later = { ...reply, turn: "It is 09:05.", turnSections: [{ id: "now", start: 0, end: 12, kind: "clock" }] };
    expect(prepareRequest(later, history).history).toEqual(history);
  });

  it.each([
    ["openai-responses", { type: "compaction_trigger" }],
    ["bedrock", { role: "system", content: [{ text: "Be brief." }] }],
  ])("leaves the closing item of %s last", async (format, closing) => {
    const { request } = prepareRequest(await replyIn(format), [HISTORIES[format].ask("Hi."), closing]);
    const items = request.input ?? request.messages;
    expect(items.at(-1)).toEqual(closing);
    expect(JSON.stringify(items.at(-2))).toContain(TURN);
  });

  it("names the cause when the reply is continued, and so has no system text", async () => {
    const { receipt } = await replyIn("anthropic");
    const reply = await replyIn("anthropic", { after: receipt });
    expect(() => prepareRequest(reply, [])).toThrow("whole reply");
  });

  it("names the cause when the reply is in no provider's format", async () => {
    const reply = await replyIn("parts");
    expect(() => prepareRequest(reply, [])).toThrow("provider's format");
  });
});

describe.each(Object.keys(MODELS))("prepareRequest over a conversation in %s", (format) => {
  const { ask, answer, step } = HISTORIES[format];
  const turnsIn = (value) => JSON.stringify(value).split(TURN).length - 1;

  it("gives the turn once in a tool loop, and again for the next run", async () => {
    const reply = await replyIn(format);
    const first = prepareRequest(reply, [ask("Hi.")]);
    const second = prepareRequest(reply, [...first.history, ...step]);
    expect(turnsIn(second.request)).toBe(1);
    expect(turnsIn(prepareRequest(reply, [...second.history, answer]).request)).toBe(2);
    expect(turnsIn(prepareRequest(reply, [...second.history, answer, ask("More.")]).request)).toBe(2);
  });

  it("gives a heartbeat's checklist once while the time ticks, and notes each time that they change", async () => {
    const gate = await openGate();
    let history = [ask("Hi.")];
    for (const [minute, notes] of ["Rain.", "Rain.", "Sun.", "Rain."].entries()) {
      const context = { now: `09:0${minute}`, notes };
      const reply = await gate.build({
        agent: "assistant",
        runKind: "heartbeat",
        format,
        model: MODELS[format],
        context,
      });
      history = [...prepareRequest(reply, history).history, ...step];
    }
    expect(JSON.stringify(history).match(/periodic check|Rain|Sun/g)).toEqual([
      "periodic check",
      "Rain",
      "Sun",
      "Rain",
    ]);
  });

  it("adds nothing with no turn and no cache", async () => {
    const reply = { ...(await replyIn(format, { retention: "off" })), turn: "" };
    const history = [ask("Hi."), ...step];
    const { request, history: kept } = prepareRequest(reply, history);
    expect(kept).toEqual(history);
    expect((request.messages ?? request.input ?? request.contents).slice(-history.length)).toEqual(history);
  });

  it("changes no input, only appends, and has three markers even when its own are fed back", async () => {
    const reply = frozen(await replyIn(format));
    const moves = fc.array(fc.tuple(fc.constantFrom(step, [answer], [answer, ask("More.")]), fc.boolean()));
    const ownItems = format.startsWith("openai") ? 1 : 0;
    await fc.assert(
      fc.property(moves, (list) => {
        let history = prepareRequest(reply, frozen([ask("Hi.")])).history;
        for (const [at, [items, feedBack]] of list.entries()) {
          const next = prepareRequest({ ...reply, turn: `Turn ${at}.` }, frozen([...history, ...items]));
          expect(markersIn(next.request)).toHaveLength(format === "gemini" ? 0 : 3);
          expect(next.history.slice(0, history.length)).toEqual(history);
          expect(JSON.stringify(next.history.at(-1))).toContain(`Turn ${at}.`);
          const { messages, input, contents } = next.request;
          history = feedBack ? (messages ?? input ?? contents).slice(ownItems) : next.history;
        }
      }),
      { seed: 4, numRuns: 30 },
    );
  });
});
