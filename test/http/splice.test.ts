import { connect } from "node:net";
import fc from "fast-check";
import { expect, it } from "vitest";
import { FORMATS, MODES, RETENTIONS } from "../../src/contract/codes.ts";
import { BuildReply, PreviewReply } from "../../src/contract/replies.ts";
import { openApp } from "../support/app.ts";
import { openGate } from "../support/catalog.ts";

const awkward = fc.constantFrom('"', "\\", "\n", "\u2028", "\u0000", "é", "語", "😀", "\ud83e", "~0", "$&", "word ");
const text = fc.string({ unit: awkward, maxLength: 400, size: "max" });

const request = fc.record({
  agent: fc.oneof(
    fc.constant("assistant"),
    text.map((content) => ({ id: "x", files: [{ path: "SOUL.md", content }] })),
  ),
  mode: fc.constantFrom(...MODES),
  format: fc.constantFrom(...FORMATS),
  retention: fc.constantFrom(...RETENTIONS),
  model: fc.constantFrom("claude-opus-5-5", "gpt-5.6", "gpt-5.1", "llama3", "openrouter/anthropic/claude-opus-5", null),
  context: fc.record({ memory: text, notes: text }),
});

it.each([
  ["build", BuildReply],
  ["preview", PreviewReply],
])("splices a %s that parses to the schema, and equals the library's", async (call, schema) => {
  const [{ post }, gate] = await Promise.all([openApp(), openGate()]);
  const property = fc.asyncProperty(request, async (body) => {
    const reply = await post(`/${call}`, body);
    expect(Number(reply.headers["content-length"])).toBe(reply.rawPayload.length);
    expect(schema.parse(reply.json())).toEqual(await gate[call](body));
  });
  await fc.assert(property, { seed: 1, numRuns: 150 });
});

it("leaves out a known prefix, and still splices the session text", async () => {
  const { post } = await openApp();
  const body = { agent: "assistant", context: { memory: "a long memory ".repeat(100) } };
  const { prompt, cache } = (await post("/build", body)).json();
  expect((await post("/build", { ...body, known: cache.key })).json().prompt).toEqual({ ...prompt, prefix: null });
});

it("never lets one reply's bytes show in another that is still waiting for its socket", async () => {
  const { port } = new URL(await (await openApp()).listen());
  const callers = [0, 1, 2, 3, 4, 5];
  const requests = callers.map((caller) => {
    const body = JSON.stringify({ agent: "coder", context: { memory: `caller ${caller}. `.repeat(100) } });
    const head = ["POST /build HTTP/1.1", "host: localhost", "content-type: application/json"];
    const connection = `connection: ${caller === callers.at(-1) ? "close" : "keep-alive"}`;
    return [...head, connection, `content-length: ${body.length}`, "", body].join("\r\n");
  });
  // Sent in one piece, so that each reply has to queue behind the one before.
  const socket = connect(Number(port), "127.0.0.1");
  socket.write(requests.join(""));
  const replies = (await socket.toArray()).join("").split("HTTP/1.1 200 OK").slice(1);
  expect(replies.map((reply) => [...new Set(reply.match(/caller \d/g))])).toEqual(
    callers.map((caller) => [`caller ${caller}`]),
  );
});
