import { once } from "node:events";
import { connect } from "node:net";
import { setImmediate as nextTurn } from "node:timers/promises";
import * as fc from "fast-check";
import { expect, it } from "vitest";
import { FORMATS, MODES, RETENTIONS } from "../../src/contract/codes.ts";
import { BuildReply, PreviewReply } from "../../src/contract/replies.ts";
import { openApp } from "../support/app.ts";
import { openGate, STOPPED_CLOCK } from "../support/catalog.ts";
import { megabytesKeptBy } from "../support/heap.ts";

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
  const [{ post }, gate] = await Promise.all([openApp(undefined, STOPPED_CLOCK), openGate(undefined, STOPPED_CLOCK)]);
  const property = fc.property(request, async (body) => {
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

/** Calls in one piece, so that each reply has to queue behind the one before. */
function pipelined(agent, callers) {
  const requests = callers.map((caller) => {
    const body = JSON.stringify({ agent, context: { memory: `caller ${caller}. `.repeat(40) } });
    const head = ["POST /build HTTP/1.1", "host: localhost", "content-type: application/json"];
    const connection = `connection: ${caller === callers.at(-1) ? "close" : "keep-alive"}`;
    return [...head, connection, `content-length: ${body.length}`, "", body].join("\r\n");
  });
  return requests.join("");
}

it("makes no copy of a prompt for replies that wait, and gives slow readers each their own bytes", async () => {
  const rules = "Keep each change small, and say what it is for.\n\n".repeat(20_000).trim();
  const { listen, post, service } = await openApp({ "agents/large/AGENTS.md": rules });
  const { port } = new URL(await listen());
  await post("/build", { agent: "large" });
  await service.stats();
  const readers = [0, 20].map((first) => ({
    callers: Array.from({ length: 20 }, (_, at) => first + at),
    socket: connect(Number(port), "127.0.0.1").pause(),
  }));

  const kept = await megabytesKeptBy(async () => {
    for (const { socket, callers } of readers) socket.write(pipelined("large", callers));
    await expect.poll(async () => (await service.stats()).modes.full.builds, { timeout: 30_000 }).toBe(41);
    await nextTurn();
  });
  // A copy for each reply would take 40 MB.
  expect(kept).toBeLessThan(15);

  for (const { socket, callers } of readers) {
    const replies = (await socket.toArray()).join("").split("HTTP/1.1 200 OK").slice(1);
    const prompts = replies.map((reply) => JSON.parse(reply.split("\r\n\r\n")[1]).prompt);
    expect(
      prompts.map(({ prefix, session }) => [prefix.includes(rules), ...new Set(session.match(/caller \d+/g))]),
    ).toEqual(callers.map((caller) => [true, `caller ${caller}`]));
  }
});

it("reads all the calls that have arrived before it builds any", async () => {
  const events = [];
  const { app, listen } = await openApp(undefined, { clock: () => events.push("built") });
  const { port } = new URL(await listen());
  const sockets = [];
  for (let n = 0; n < 3; n++) {
    sockets.push(connect(Number(port), "127.0.0.1"));
    await Promise.all([once(app.server, "connection"), once(sockets[n], "connect")]);
  }
  events.length = 0;
  app.server.on("request", () => events.push("read"));
  for (const socket of sockets) socket.write(pipelined("coder", [1]));
  await Promise.all(sockets.map((socket) => socket.toArray()));
  expect(events.slice(0, 4)).toEqual(["read", "read", "read", "built"]);
});
