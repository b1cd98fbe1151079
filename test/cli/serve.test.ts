import { expect, it, vi } from "vitest";
import { postJson } from "../support/launch.ts";
import { startServer } from "../support/server.ts";

const build = async ({ url }, body) => (await postJson(`${url}/build`, { agent: "coder", ...body })).json();
const statusOf = async ({ url }, key) => (await fetch(`${url}/sessions/${key}`)).status;

it("takes each setting from a flag or from the environment, and the flag first", async () => {
  const server = await startServer(["--disable-tools", "shell, crm_put", "--log-level", "debug"], {
    PROMPTGATE_DISABLE_TOOLS: "read",
    PROMPTGATE_MAX_PINS: "1",
  });
  const { tools } = await build(server, { sessionKey: "first", tools: ["Bash", "crm_put", "read"] });
  expect(tools).toEqual(["read"]);

  await build(server, { sessionKey: "second" });
  expect([await statusOf(server, "first"), await statusOf(server, "second")]).toEqual([404, 200]);
  await vi.waitFor(() => expect(server.output()).toContain('"route":"/build"'));
});

it("forgets a pin that has not been used for --pin-ttl", async () => {
  const server = await startServer(["--pin-ttl", "300ms"]);
  expect((await build(server, { sessionKey: "brief" })).pinnedMode).toBe("full");
  await vi.waitFor(async () => expect(await statusOf(server, "brief")).toBe(404), 5000);
});

it("warns that pins will not outlive it, if it has no Redis", async () => {
  expect((await startServer()).output()).toMatch(/"level":40,.*pins and stats will not outlive this process/);
});
