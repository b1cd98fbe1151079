import { describe, expect, it } from "vitest";
import { ALL, OPERATIONS, openPlatform, operationsOf, USAGE } from "./harness.ts";

const PERMISSION_SETS = [["build"], ["read"], ["pin"], ["build", "read"], ["build", "pin"], ["read", "pin"], ALL];
const FROM_FILE = PERMISSION_SETS.flatMap((can) =>
  [undefined, "acme"].flatMap((tenant) =>
    [undefined, ["acme-*"]].map((agents) => ({ name: `${can}-${tenant}-${agents}`, can, tenant, agents })),
  ),
);
const FROM_ENVIRONMENT = [
  { name: "whole", can: ALL },
  { name: "reader", can: ["read"] },
];
const NO_GRANT = [{ name: undefined }, { name: "" }, { name: "unknown" }];
const AGENTS = { "agents/acme-bot/AGENTS.md": "Serve Acme.", "agents/globex-bot/AGENTS.md": "Serve Globex." };

function outcomeDue({ needs, coversAll, takesTenant = true }, { can, tenant, agents }, named) {
  if (!needs) return "ok";
  if (!can) return "unauthorized";
  if (needs === "nothing") return "ok";
  const namesAnother = takesTenant && tenant && named && named !== tenant;
  return !can.includes(needs) || (coversAll && (tenant || agents)) || namesAnother ? "forbidden" : "ok";
}

it("answers every operation of the OpenAPI document, for every kind of token and each tenant that it may name", async () => {
  const { app, as, service } = await openPlatform(FROM_FILE, AGENTS, { token: "whole", readToken: "reader" });
  await app.ready();
  expect(operationsOf(app).sort()).toEqual(Object.keys(OPERATIONS).sort());

  const [found, due] = [{}, {}];
  for (const [id, operation] of Object.entries(OPERATIONS)) {
    for (const token of [...FROM_FILE, ...FROM_ENVIRONMENT, ...NO_GRANT]) {
      for (const tenant of [undefined, "acme", "globex"]) {
        const request = { agent: "acme-bot", sessionKey: "k", tenant };
        const { facts } = await service.build({ ...request, tenant: token.tenant ?? tenant });
        const { status, body } = await as(token.name)(...operation.call(request, facts.receipt));
        const label = `${id} by ${token.name} for ${tenant}`;
        found[label] = status < 300 ? "ok" : body.code;
        due[label] = outcomeDue(operation, token, tenant);
      }
    }
  }
  expect(found).toEqual(due);
});

it("keeps a route that does not say what it needs for tokens without limits", async () => {
  const { app, as } = await openPlatform([
    { name: "whole" },
    { name: "acme", tenant: "acme" },
    { name: "reader", can: ["read"] },
  ]);
  app.get("/new", () => ({}));
  const statuses = await Promise.all(
    ["whole", "acme", "reader"].map(async (name) => (await as(name)("GET", "/new")).status),
  );
  expect(statuses).toEqual([200, 403, 403]);
});

describe("a receipt", () => {
  async function open() {
    const platform = await openPlatform([
      { name: "whole" },
      { name: "acme", tenant: "acme" },
      { name: "globex", tenant: "globex" },
    ]);
    const request = { agent: "coder", sessionKey: "k", format: "anthropic", model: "claude-opus-5-5" };
    const receiptOf = async (token) => (await platform.as(token)("POST", "/build", request)).body.receipt;
    const callsOf = async (token) => (await platform.as(token)("GET", "/stats")).body.bill.reported.calls;
    return { ...platform, request, receiptOf, callsOf };
  }

  it("continues no conversation of another tenant", async () => {
    const { as, request, receiptOf } = await open();
    const after = await receiptOf("acme");
    expect((await as("acme")("POST", "/build", { ...request, after })).body.continued).toBe(true);
    for (const token of ["globex", "whole"]) {
      const { body } = await as(token)("POST", "/build", { ...request, after });
      expect(body).toMatchObject({
        continued: false,
        cache: { changed: [] },
        warnings: [{ code: "receipt-unusable" }],
      });
    }
  });

  it("is refused in another tenant's usage, and counts for its own when the operator sends it", async () => {
    const { as, receiptOf, callsOf } = await open();
    const reports = [];
    for (const token of ["globex", "acme", "whole"]) reports.push({ receipt: await receiptOf(token), usage: USAGE });
    const refused = { status: 403, body: { issues: [{ path: "reports.1.receipt" }] } };
    expect(await as("globex")("POST", "/usage", { reports })).toMatchObject(refused);
    expect(await as("whole")("POST", "/usage", { tenant: "globex", reports })).toMatchObject(refused);
    expect((await as("acme")("POST", "/usage", { reports: reports.slice(2) })).status).toBe(403);
    expect(await Promise.all(["globex", "acme", "whole"].map(callsOf))).toEqual([0, 0, 0]);
    await as("whole")("POST", "/usage", { reports });
    expect(await Promise.all(["globex", "acme", "whole"].map(callsOf))).toEqual([1, 1, 1]);
  });
});

describe("a token with agents", () => {
  const entries = [{ name: "whole" }, { name: "narrow", agents: ["acme-*", "a.c"] }];

  it("is told of no other agent, whether that is sound, broken or missing", async () => {
    const files = {
      ...AGENTS,
      "agents/abc/AGENTS.md": "x",
      "agents/globex-bot/stray.md": "x",
      "agents/globex-broken/agent.yaml": "mode: no",
    };
    const { as } = await openPlatform(entries, files);
    expect(JSON.stringify((await as("whole")("GET", "/catalog")).body)).toMatch(
      /stray.*globex-broken.*lastError.*globex-broken/,
    );
    const { body } = await as("narrow")("GET", "/catalog");
    expect(body).toMatchObject({ agents: ["acme-bot"], warnings: [], heldBack: [], lastError: null });
    for (const agent of ["globex-bot", "globex-broken", "globex-none"]) {
      const message = `There is no agent "${agent}". There are: acme-bot.`;
      expect((await as("narrow")("POST", "/build", { agent })).body).toEqual({ code: "unknown-agent", message });
    }
  });

  it("neither sees nor changes the sessions, stats and usage of other agents", async () => {
    const { as } = await openPlatform(entries, AGENTS);
    const { receipt } = (await as("whole")("POST", "/build", { agent: "globex-bot", sessionKey: "theirs" })).body;
    const call = as("narrow");
    await call("POST", "/build", { agent: { id: "acme-inline" }, sessionKey: "ours" });
    expect((await call("GET", "/sessions")).body.sessions).toMatchObject([{ key: "ours" }]);
    expect(JSON.stringify((await call("GET", "/stats")).body)).not.toContain("globex");
    const refused = [
      await call("GET", "/sessions/theirs"),
      await call("PUT", "/sessions/theirs", { mode: "none" }),
      await call("DELETE", "/sessions/theirs"),
      await call("POST", "/usage", { reports: [{ receipt, usage: USAGE }] }),
      await call("POST", "/build", { agent: { id: "globex-bot" } }),
    ];
    expect(refused.map(({ status }) => status)).toEqual([404, 403, 403, 403, 403]);
    expect((await as("whole")("GET", "/sessions/theirs")).body.mode).toBe("full");
  });
});

it("lists the tenants that have builds for a token without one, and labels their metrics", async () => {
  const { as } = await openPlatform([{ name: "whole" }, { name: "acme", tenant: "acme" }]);
  for (const tenant of ["globex", "acme", undefined]) await as("whole")("POST", "/build", { agent: "coder", tenant });
  await as("whole")("POST", "/preview", { agent: "coder", tenant: "looked" });
  expect((await as("whole")("GET", "/stats?tenant=typo")).body).toMatchObject({ tenant: "typo", agents: {} });
  expect((await as("whole")("GET", "/stats")).body).toMatchObject({ tenant: null, tenants: ["acme", "globex"] });
  expect((await as("acme")("GET", "/stats")).body).toMatchObject({
    tenant: "acme",
    tenants: [],
    agents: { coder: { builds: 1 } },
  });
  expect((await as("whole")("GET", "/metrics")).body.match(/^promptgate_builds_total.*/gm)).toEqual([
    'promptgate_builds_total{agent="coder",mode="full"} 1',
    'promptgate_builds_total{agent="coder",mode="full",tenant="globex"} 1',
    'promptgate_builds_total{agent="coder",mode="full",tenant="acme"} 1',
  ]);
});

it.each(["tenant=", "tenant=a%20b", "tenant=%1Fa", "tenant=a&tenant=b", "tennant=a", `tenant=${"a".repeat(129)}`])(
  "refuses ?%s rather than take it for the default tenant",
  async (query) => {
    const { as, service } = await openPlatform([{ name: "whole" }]);
    await service.sessions.pin("k", "task");
    expect((await as("whole")("DELETE", `/sessions/k?${query}`)).status).toBe(400);
    expect((await service.sessions.get("k")).mode).toBe("task");
  },
);
