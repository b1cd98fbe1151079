import { expect, it } from "vitest";
import { createClient } from "../../src/client/index.ts";
import { openApp } from "../support/app.ts";
import { openGate } from "../support/catalog.ts";
import { MODEL, USAGE } from "./harness.ts";

const openClient = async (options = {}) => createClient({ baseUrl: await (await openApp()).listen(), ...options });

it.each([
  ["client", openClient],
  ["library", openGate],
])("the %s takes a tenant for sessions, conversations, usage and stats", async (_, open) => {
  const gate = await open();
  const tenant = "a+b/c";
  await gate.pinSession("k", "task", { tenant });
  await gate.pinSession("k", "minimal");
  const request = { agent: "coder", sessionKey: "k", tenant, model: MODEL, format: "anthropic", mode: "full" };
  const question = { role: "user", content: "Hello" };
  const first = await gate.prepare({ ...request, context: { notes: "For one tenant." } }, [question]);
  const history = [question, { role: "assistant", content: "Hi" }, question];
  expect(JSON.stringify((await gate.prepare(request, history, first.state)).request)).toContain("For one tenant.");
  const ofOther = await gate.prepare({ ...request, tenant: "other" }, history, first.state);
  expect(JSON.stringify(ofOther.request)).not.toContain("For one tenant.");

  gate.reportUsage(first.reply, USAGE);
  await expect.poll(async () => (await gate.stats({ tenant })).bill.reported.calls, { timeout: 30_000 }).toBe(1);
  expect((await gate.stats()).bill.reported.calls).toBe(0);
  expect((await gate.getSession("k", { tenant })).mode).toBe("task");
  await gate.releaseSession("k", { tenant });
  await gate.releaseSession("k", { tenant: 42 }).catch(() => {});
  expect((await gate.listSessions({ tenant })).sessions).toEqual([]);
  expect((await gate.getSession("k")).mode).toBe("minimal");
});

it("the client keeps each tenant's last good reply for an outage", async () => {
  let down = false;
  const client = await openClient({ fetch: (...args) => (down ? Promise.reject(new Error("down")) : fetch(...args)) });
  const request = (tenant) => ({ agent: "coder", sessionKey: "k", tenant });
  await client.pinSession("k", "task", { tenant: "a" });
  for (const tenant of ["a", "b", "c"]) await client.build(request(tenant));
  await client.releaseSession("k", { tenant: "c" });
  down = true;
  expect(await client.build(request("a"))).toMatchObject({ stale: true, mode: "task" });
  expect(await client.build(request("b"))).toMatchObject({ stale: true, mode: "full" });
  for (const tenant of ["c", undefined])
    await expect(client.build(request(tenant))).rejects.toMatchObject({ code: "unreachable" });
});

it.each([
  [undefined, "acme"],
  ["acme", undefined],
])("a reply for the tenant %s is not used in an outage once a call for %s has said shared", async (tenant, other) => {
  const baseUrl = await (await openApp()).listen();
  let isDown = false;
  const client = createClient({
    baseUrl,
    fetch: (...args) => (isDown ? Promise.reject(new TypeError()) : fetch(...args)),
  });
  const room = { agent: "assistant", sessionKey: "room-77", context: { memory: "Tea." } };
  await client.build({ ...room, tenant });
  await client.build({ ...room, tenant: other, audience: "shared" });
  isDown = true;
  await expect(client.build({ ...room, tenant })).rejects.toMatchObject({ code: "unreachable" });
});
