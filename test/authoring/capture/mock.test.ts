import { brotliCompressSync, deflateSync, gzipSync } from "node:zlib";
import { afterEach, beforeEach, expect, it } from "vitest";
import { startMock } from "../../../src/authoring/capture/mock.ts";

const BODY = JSON.stringify({ model: "m", instructions: "Zwölf.", input: "Hi" });

// Node 20 cannot compress with zstd, so these frames were made by the `zstd` command.
const ZSTD_OF_BODY = Buffer.from(
  "KLUv/QRYmQEAeyJtb2RlbCI6Im0iLCJpbnN0cnVjdGlvbnMiOiJad8O2bGYuIiwiaW5wdXQiOiJIaSJ92eEpig==",
  "base64",
);
const ZSTD_OF_9_MIB = Buffer.from(
  "KLUv/QRYVAAAEAAAAQD7/znAAgIAEAACABAAAgAQAAIAEAACABAAAgAQAAIAEAACABAAAgAQAAIAEAACABAAAgAQAAIAEAACABAAAgAQAAIAEAACABAAAgAQAAIAEAACABAAAgAQAAIAEAACABAAAgAQAAIAEAACABAAAgAQAAIAEAACABAAAgAQAAIAEAACABAAAgAQAAIAEAACABAAAgAQAAIAEAACABAAAgAQAAIAEAACABAAAgAQAAIAEAACABAAAgAQAAIAEAACABAAAgAQAAIAEAACABAAAgAQAAIAEAACABAAAgAQAAIAEAACABAAAgAQAAIAEAACABAAAgAQAAIAEAACABAAAgAQAEQAAAABAP3/zQsQAgAQAAIAEAACABAAAgAQAAIAEAACABAAAwAQAG5wlzQ=",
  "base64",
);

let mock: Awaited<ReturnType<typeof startMock>>;
beforeEach(async () => {
  mock = await startMock();
});
afterEach(() => mock.close());

async function post(path, body, encoding = "identity") {
  const headers = { "content-type": "application/json", "content-encoding": encoding };
  const response = await fetch(mock.url + path, { method: "POST", body, headers });
  await response.text();
  return response.status;
}

it("listens on loopback", () => {
  expect(new URL(mock.url).hostname).toBe("127.0.0.1");
});

it.each([
  ["gzip", gzipSync(BODY)],
  ["deflate", deflateSync(BODY)],
  ["br", brotliCompressSync(BODY)],
  ["zstd", ZSTD_OF_BODY],
])("reads a body compressed with %s, and keeps it uncompressed", async (encoding, bytes) => {
  expect(await post("/v1/responses", bytes, encoding)).toBe(200);
  expect(String(mock.received[0].body)).toBe(BODY);
  expect(mock.received[0].call.text).toMatchObject({ base: ["Zwölf."], user: ["Hi"] });
});

it.each([
  ["broken JSON", "{", "identity", 400, /JSON/],
  ["a body of another shape", '{"input":"Hi"}', "identity", 400, /model/],
  ["an unknown encoding", BODY, "lzma", 400, /none of identity, gzip/],
  ["a body that is not in its encoding", BODY, "gzip", 400, /header/],
  ["gzip that expands past the limit", gzipSync(Buffer.alloc(9 << 20)), "gzip", 400, /larger than 8388608/],
  ["zstd that expands past the limit", ZSTD_OF_9_MIB, "zstd", 400, /larger than 8388608/],
])("refuses %s, and records why", async (_name, body, encoding, status, error) => {
  expect(await post("/v1/responses", body, encoding)).toBe(status);
  expect(mock.received).toMatchObject([{ status, error: expect.stringMatching(error) }]);
  expect(mock.received[0].call).toBeUndefined();
});

it("notes a request to another route, without its body or query", async () => {
  expect(await post("/oauth/token?key=secret", '{"token":"secret"}')).toBe(404);
  expect(mock.received).toEqual([{ method: "POST", path: "/oauth/token", status: 404, error: expect.any(String) }]);
});

it("stops recording a client that never stops asking", async () => {
  for (let sent = 0; sent < 200; sent++) await post("/v1/responses", BODY);
  expect(await post("/v1/responses", BODY)).toBe(429);
  expect(mock.received).toHaveLength(200);
});

it("takes system text from Anthropic's messages as well as its system field", async () => {
  await post("/v1/messages", JSON.stringify({ model: "m", system: "A", messages: [{ role: "system", content: "B" }] }));
  expect(mock.received[0].call.text.system).toEqual(["A", "B"]);
});

it("reads Gemini's snake-case system text, and counts no empty list as a tool", async () => {
  const tools = [{ functionDeclarations: [] }, { googleSearch: {} }];
  const body = { system_instruction: { parts: [{ text: "A" }] }, contents: [{ parts: [{ text: "Hi" }] }], tools };
  await post("/v1beta/models/gemini-x:generateContent", JSON.stringify(body));
  expect(mock.received[0].call).toMatchObject({ text: { system: ["A"], user: ["Hi"] }, tools: [{ googleSearch: {} }] });
});
