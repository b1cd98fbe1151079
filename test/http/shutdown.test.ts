import { once } from "node:events";
import { request } from "node:http";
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

it("exits 0 even if a caller never finishes", async () => {
  const server = await startServer();
  await halfSent(server.url);
  expect(await server.stop("SIGTERM")).toBe(0);
});
