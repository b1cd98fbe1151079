import { describe, expect, it } from "vitest";
import { captured, fixture } from "./harness.ts";

const BASE = 'Base: "quoted", \\ 한국어 🙂\n  indented $& {{ braces }}\n';
const schema = { type: "object", properties: { path: { type: "string" } } };
const responsesTool = { type: "function", name: "read", parameters: schema, strict: false };
const parts = (type, ...texts) => texts.map((text) => ({ type, text }));

const CASES = {
  "Anthropic Messages": {
    wire: "anthropic",
    tool: { name: "read", input_schema: schema },
    request: (tools) => ({
      max_tokens: 16,
      system: parts("text", BASE, "Second."),
      messages: [{ role: "user", content: "Hi" }],
      tools,
    }),
    text: { system: `${BASE}\n\nSecond.`, user: "Hi" },
  },
  "OpenAI Responses with instructions and tools": {
    wire: "responses",
    tool: responsesTool,
    request: (tools) => ({
      instructions: BASE,
      input: [
        { role: "developer", content: parts("input_text", "First.", "Second.") },
        { role: "system", content: "System." },
        { role: "user", content: "Hi" },
      ],
      tools,
    }),
    text: { base: BASE, system: "System.", developer: "First.\n\nSecond.", user: "Hi" },
  },
  "OpenAI Responses with both as input items": {
    wire: "responses",
    tool: responsesTool,
    request: (tools) => ({
      input: [
        { type: "additional_tools", role: "developer", tools },
        { type: "message", role: "developer", content: parts("input_text", BASE) },
        { type: "message", role: "developer", content: "Second." },
        { type: "message", role: "user", content: "Hi" },
      ],
    }),
    text: { base: BASE, developer: "Second.", user: "Hi" },
  },
  "OpenAI Chat Completions": {
    wire: "chat",
    tool: { type: "function", function: { name: "read", parameters: schema } },
    request: (tools) => ({
      messages: [
        { role: "system", content: BASE },
        { role: "developer", content: parts("text", "Second.") },
        { role: "assistant", content: "Not an instruction." },
        { role: "user", content: [...parts("text", "Hi"), { type: "image_url", image_url: { url: "data:," } }] },
      ],
      tools,
    }),
    text: { system: BASE, developer: "Second.", user: "Hi" },
  },
  Gemini: {
    wire: "gemini",
    tool: { name: "read", parametersJsonSchema: schema },
    request: (tools) => ({
      contents: "Hi",
      config: { systemInstruction: [BASE, "Second."], tools: [{ functionDeclarations: tools }] },
    }),
    text: { system: `${BASE}\n\nSecond.`, user: "Hi" },
  },
};

describe.each(Object.entries(CASES))("the official SDK for %s", (_name, { wire, tool, request, text }) => {
  it.each(["streamed", "unstreamed"])("finishes a call %s, and what it was given is extracted", async (transport) => {
    const body = JSON.stringify({ model: "some-model", ...request([tool]) });
    const { manifest, read } = await captured([process.execPath, fixture("sdk-agent.mjs"), wire, transport, body]);

    expect(manifest, read("stderr.txt")).toMatchObject({ ok: true, sentModel: "some-model" });
    expect(read("stdout.txt")).toBe("Captured.");
    const textFiles = Object.keys(manifest.sha256).filter((name) => name.endsWith(".md"));
    expect(Object.fromEntries(textFiles.map((name) => [name.replace(".md", ""), read(name)]))).toEqual(text);
    expect(JSON.parse(read("tools.json"))).toEqual([tool]);
  });
});
