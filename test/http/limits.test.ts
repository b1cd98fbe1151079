import { once } from "node:events";
import { connect } from "node:net";
import * as fc from "fast-check";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { LIMITS } from "../../src/contract/limits.ts";
import { openApp } from "../support/app.ts";
import { postJson } from "../support/launch.ts";

const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const map = (count) => Object.fromEntries(times(count, (index) => [`k${index}`, 1]));
const skills = (count) => times(count, (index) => ({ name: `s${index}`, description: "d" }));
const files = (count) => times(count, (index) => ({ path: `${index}/AGENTS.md`, content: `rule ${index}` }));
const nested = (depth) => JSON.parse("[".repeat(depth) + "]".repeat(depth));

it.each([
  ["sessionKey", LIMITS.keyLength, (count) => ({ sessionKey: "k".repeat(count) })],
  ["tools", LIMITS.tools, (count) => ({ tools: times(count, (index) => `t${index}`) })],
  ["context.skills", LIMITS.skills, (count) => ({ context: { skills: skills(count) } })],
  ["agent.skills", LIMITS.skills, (count) => ({ agent: { id: "x", skills: skills(count) } })],
  ["context.files", LIMITS.files, (count) => ({ context: { files: files(count) } })],
  ["context.vars", LIMITS.scalars, (count) => ({ context: { vars: map(count) } })],
  ["context.environment", LIMITS.scalars, (count) => ({ context: { environment: map(count) } })],
  ["agent.vars", LIMITS.scalars, (count) => ({ agent: { id: "x", vars: map(count) } })],
  ["nested", LIMITS.depth, (count) => ({ tools: [{ name: "t", input_schema: nested(count - 3) }] })],
  ["fields", LIMITS.fields, (count) => ({ tools: [{ name: "t", input_schema: map(count) }] })],
  ["values", LIMITS.values, (count) => ({ tools: [{ name: "t", input_schema: times(count - 5, () => 0) }] })],
  ["tools.0", LIMITS.entryFields, (count) => ({ tools: [{ name: "t", type: "x", ...map(count - 2) }] })],
])("takes %s at its limit of %i, and refuses one more", async (name, limit, fields) => {
  const { post } = await openApp();
  expect((await post("/build", { agent: "coder", ...fields(limit) })).statusCode).toBe(200);
  const refused = await post("/build", { agent: "coder", ...fields(limit + 1) });
  expect([refused.statusCode, refused.json()]).toMatchObject([
    400,
    { code: "limit-exceeded", message: expect.stringContaining(name) },
  ]);
});

it("does not take brackets or quotes inside a string for structure", async () => {
  const notes = `${'\\"[{'.repeat(500)}\\`;
  expect(
    (await (await openApp()).post("/build", { agent: "coder", context: { notes, memory: notes } })).json().prompt.turn,
  ).toContain(notes);
});

describe("a body of very many values", () => {
  const dense = (notes) =>
    `{"agent":"coder","context":{"notes":${notes}},"tools":[{"name":"t","input_schema":[${times(12_000, () => 0)}]}]}`;
  const send = (app, payload) =>
    app.inject({ method: "POST", url: "/build", headers: { "content-type": "application/json" }, payload });

  it("reads as a small one does", async () => {
    const { app } = await openApp();
    const unit = fc.constantFrom(
      "a",
      " ",
      "語",
      "😀",
      "\uFEFF",
      "\\n",
      "\\\\",
      '\\"',
      "\\ud83e",
      "\\udd14",
      "\\u0041",
      "語".repeat(2000),
    );
    const property = fc.property(fc.string({ unit, maxLength: 12 }), async (text) => {
      const small = await send(app, `{"agent":"coder","context":{"notes":"a${text}"}}`);
      expect((await send(app, dense(`"a${text}"`))).json().prompt.turn).toBe(small.json().prompt.turn);
    });
    await fc.assert(property, { seed: 1, numRuns: 150 });
  });

  it.each([
    ["is cut short", dense('""').slice(0, -1)],
    ["goes on after its end", `${dense('""')} {}`],
    ["has a bare word", dense("secret")],
    ["has a raw line break", dense('"a\nb"')],
    ["has a last comma", dense('"",')],
  ])("is refused if it %s", async (_, payload) => {
    const reply = await send((await openApp()).app, payload);
    expect(reply.json()).toEqual({
      code: "invalid-json",
      message: expect.stringMatching(/^The body is not valid JSON(?: at position \d+)?\.$/),
    });
  });
});

it("takes a body of 2 MiB, and refuses one byte more", async () => {
  const { post } = await openApp();
  const sized = (bytes) => ({ agent: "coder", context: { notes: "a ".repeat(bytes).slice(0, bytes - 40) } });
  expect(JSON.stringify(sized(100))).toHaveLength(100);
  expect((await post("/build", sized(LIMITS.bodyBytes))).statusCode).toBe(200);
  expect((await post("/build", sized(LIMITS.bodyBytes + 1))).json().code).toBe("body-too-large");
});

it.each([
  ["unknown fields", map(4000)],
  ["a long unknown field", { ["x".repeat(500_000)]: 1 }],
  ["a long bad value", { mode: "x".repeat(500_000) }],
  ["bad tools", { tools: times(2000, () => ({ name: 1, a: 1, b: 2 })) }],
])("keeps the refusal of %s short", async (_, fields) => {
  const reply = await (await openApp()).post("/build", { agent: "coder", ...fields });
  expect(reply.statusCode).toBe(400);
  expect(reply.body.length).toBeLessThan(2000);
});

async function rawRequest(url, text) {
  const socket = connect(Number(new URL(url).port), "127.0.0.1");
  onTestFinished(() => void socket.destroy());
  let received = "";
  socket.on("data", (chunk) => (received += chunk)).on("error", () => {});
  await once(socket, "connect");
  socket.write(text);
  return { socket, reply: new Promise((resolve) => socket.on("close", () => resolve(received))) };
}

const headOf = (length) =>
  `POST /build HTTP/1.1\r\nhost: localhost\r\ncontent-type: application/json\r\ncontent-length: ${length}\r\n\r\n{`;

it("times out clients that stall in their headers or their body", async () => {
  const url = await (await openApp()).listen();
  const stalled = await Promise.all([
    rawRequest(url, "POST /build HTTP/1.1\r\nhost: loc"),
    rawRequest(url, headOf(100)),
  ]);
  for (const { reply } of stalled) expect(await reply).toMatch(/^HTTP\/1.1 408 .*"code":"request-timeout"/s);
});

it.each([
  ["not HTTP\r\n\r\n", "invalid-request"],
  [`GET /sessions/${"k".repeat(20_000)} HTTP/1.1\r\n\r\n`, "limit-exceeded"],
])("gives a code to what Node's parser refuses: %.20s", async (text, code) => {
  const { reply } = await rawRequest(await (await openApp()).listen(), text);
  expect(await reply).toMatch(new RegExp(`^HTTP/1.1 400 .*"code":"${code}"`, "s"));
});

const BUILD = `${headOf(17)}"agent":"coder"}`;

it("frees the places of pipelined calls whose client has gone", async () => {
  const { app, listen } = await openApp();
  const url = await listen();
  const { socket } = await rawRequest(url, `${BUILD.repeat(100)}${headOf(100)}`);
  socket.pause();
  await vi.waitFor(() => expect(app.requestsUnderWay()).toBeGreaterThan(0));
  socket.resetAndDestroy();
  for (let count = 0; count < 5; count++) (await rawRequest(url, BUILD.repeat(100))).socket.destroy();
  expect((await postJson(`${url}/build`, { agent: "coder" })).status).toBe(200);
  await vi.waitFor(() => expect(app.requestsUnderWay()).toBe(0), 5000);
});

it("answers a client that closes its own side once it has sent", async () => {
  const body = `"agent":"coder","context":{"memory":"${times(50_000, (index) => index)}"}}`;
  const { socket, reply } = await rawRequest(await (await openApp()).listen(), headOf(body.length + 1) + body);
  socket.end();
  expect(await reply).toMatch(/^HTTP\/1.1 200 /);
});

it("sheds large bodies when too many are under way, serves small ones meanwhile, and recovers", async () => {
  const url = await (await openApp()).listen();
  const large = () => postJson(`${url}/build`, { agent: "coder", context: { notes: "word ".repeat(20_000) } });
  const held = await Promise.all(times(16, () => rawRequest(url, headOf(LIMITS.bodyBytes))));

  await vi.waitFor(async () => {
    const shed = await large();
    expect([shed.status, shed.headers.get("retry-after"), (await shed.json()).code]).toEqual([503, "1", "overloaded"]);
  }, 5000);
  expect((await postJson(`${url}/build`, { agent: "coder" })).status).toBe(200);
  for (const { socket } of held) socket.destroy();
  await vi.waitFor(async () => expect((await large()).status).toBe(200), 5000);
});
