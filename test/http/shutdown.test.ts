import { once } from "node:events";
import { request } from "node:http";
import { connect } from "node:net";
import { expect, it, vi } from "vitest";
import { startServer } from "../support/server.ts";

const body = JSON.stringify({ agent: "coder" });

/** A build whose last byte has not been sent. */
async function halfSent(url) {
  const headers = { "content-type": "application/json", "content-length": body.length, expect: "100-continue" };
  const call = request(`${url}/build`, { method: "POST", headers }).on("error", () => {});
  await once(call, "continue");
  call.write(body.slice(0, -1));
  return call;
}

it("fails readiness on SIGTERM, finishes what is in flight after the port has closed, and exits 0", async () => {
  const server = await startServer();
  const call = await halfSent(server.url);
  const exit = server.stop("SIGTERM");
  await vi.waitFor(async () => expect((await fetch(`${server.url}/readyz`)).status).toBe(503), 1900);
  await vi.waitFor(() => expect(fetch(`${server.url}/healthz`)).rejects.toThrow(), 5000);

  call.end(body.slice(-1));
  const [reply] = await once(call, "response");
  expect(JSON.parse((await reply.toArray()).join("")).mode).toBe("full");
  expect(await exit).toBe(0);
});

it("sends the whole of a reply that a slow reader has not yet taken", async () => {
  const server = await startServer();
  // Each closing tag grows when it is escaped, which makes the reply larger than the sockets' buffers.
  const large = JSON.stringify({ agent: "coder", context: { notes: "</notes>".repeat(250_000) } });
  const head = `POST /build HTTP/1.1\r\nhost: localhost\r\ncontent-type: application/json\r\ncontent-length: ${large.length}`;
  const socket = connect(Number(new URL(server.url).port), "127.0.0.1");
  await new Promise((resolve) => socket.write(`${head}\r\n\r\n${large}`.repeat(2), resolve));
  await once(socket, "readable");
  const exit = server.stop("SIGTERM");
  await vi.waitFor(() => expect(fetch(`${server.url}/healthz`)).rejects.toThrow(), 5000);

  expect((await socket.toArray()).join("").match(/<\/notes>"}}/g)).toHaveLength(2);
  expect(await exit).toBe(0);
});

it("exits 0 even if a caller never finishes", async () => {
  const server = await startServer();
  await halfSent(server.url);
  expect(await server.stop("SIGTERM")).toBe(0);
});
