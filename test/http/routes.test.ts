import { gzipSync } from "node:zlib";
import { describe, expect, it } from "vitest";
import {
  CatalogReply,
  ErrorReply,
  PreviewReply,
  ResolveReply,
  SessionReply,
  SessionsReply,
} from "../../src/contract/replies.ts";
import { StatsReply } from "../../src/contract/stats.ts";
import { openApp } from "../support/app.ts";
import { STOPPED_CLOCK } from "../support/catalog.ts";

const at = (key) => `/sessions/${encodeURIComponent(key)}`;

describe("prompts", () => {
  it("pins on /resolve-mode, and builds on that pin", async () => {
    const { post } = await openApp();
    const first = await post("/resolve-mode", { agent: "assistant", sessionKey: "k", runKind: "cron" });
    expect(ResolveReply.parse(first.json())).toEqual({
      mode: "task",
      source: "run-kind",
      pinnedMode: "task",
      runKind: "cron",
      warnings: [],
    });
    expect((await post("/build", { agent: "assistant", sessionKey: "k" })).json()).toMatchObject({
      mode: "task",
      source: "pin",
    });
  });

  it("gives the same preview by query as by body", async () => {
    const { app, post } = await openApp(undefined, STOPPED_CLOCK);
    const body = { agent: "coder", mode: "task", model: "gpt-5.6", tools: ["Bash", "Read"] };
    await post("/preview", body);
    const byQuery = await app.inject("/preview?agent=coder&mode=task&model=gpt-5.6&tools=Bash,%20Read");
    expect(PreviewReply.parse(byQuery.json())).toEqual((await post("/preview", body)).json());
  });

  it("takes an empty `tools` in a query for no tools, and a missing one for the agent's", async () => {
    const { app } = await openApp();
    expect((await app.inject("/preview?agent=coder&tools=")).json().tools).toEqual([]);
    expect((await app.inject("/preview?agent=coder")).json().tools).toContain("bash");
  });

  it("takes null for absent, in every field", async () => {
    const { post } = await openApp();
    const fields =
      "sessionKey mode runKind audience model tools plan unattended role parent budget format retention known";
    const nulls = (names) => Object.fromEntries(names.split(" ").map((name) => [name, null]));
    const context = { ...nulls("files skills memory vars now notes"), environment: { cwd: null } };
    const reply = await post("/build", { agent: "coder", ...nulls(fields), context });
    expect(reply.json().prompt).toEqual((await post("/build", { agent: "coder" })).json().prompt);
  });
});

describe("sessions", () => {
  it.each(["agent:a:main", "a/b c?d#e%20", "한글😀", "k".repeat(512), "語".repeat(512)])(
    "sets, reads and releases %.20s",
    async (key) => {
      const { app, post } = await openApp();
      const put = await app.inject({ method: "PUT", url: at(key), payload: { mode: "minimal" } });
      expect(SessionReply.parse(put.json())).toMatchObject({ key, mode: "minimal", source: "manual" });
      expect((await post("/build", { agent: "coder", sessionKey: key })).json().mode).toBe("minimal");
      expect(SessionReply.parse((await app.inject(at(key))).json())).toMatchObject({ key, agent: "coder" });

      const headers = { "content-type": "application/json" };
      expect((await app.inject({ method: "DELETE", url: at(key), headers })).statusCode).toBe(204);
      expect((await app.inject(at(key))).json().code).toBe("unknown-session");
    },
  );

  it("lists by agent and mode", async () => {
    const { app, post } = await openApp();
    for (const [agent, sessionKey] of [
      ["coder", "cron:a"],
      ["coder", "b"],
      ["assistant", "cron:c"],
    ])
      await post("/resolve-mode", { agent, sessionKey });
    const { sessions, cursor } = SessionsReply.parse((await app.inject("/sessions?agent=coder&mode=task")).json());
    expect([sessions.map(({ key }) => key), cursor]).toEqual([["cron:a"], null]);
  });
});

describe("operations", () => {
  it("counts builds, and neither previews nor resolves", async () => {
    const { app, post } = await openApp();
    for (const url of ["/build", "/preview", "/resolve-mode"])
      await post(url, { agent: "assistant", runKind: "heartbeat" });
    expect(StatsReply.parse((await app.inject("/stats")).json()).modes.minimal.builds).toBe(1);
    expect((await app.inject("/stats?agent=coder")).json().modes.minimal.builds).toBe(0);
  });

  it("describes the catalog", async () => {
    const { app } = await openApp();
    expect(CatalogReply.parse((await app.inject("/catalog")).json())).toMatchObject({
      agents: ["assistant", "coder"],
      warnings: [],
      heldBack: [],
      lastError: null,
    });
  });

  it("fails readiness but not health while it drains, and asks callers to close", async () => {
    const { app } = await openApp(undefined, { isDraining: () => true });
    expect((await app.inject("/readyz")).json().code).toBe("not-ready");
    expect(await app.inject("/healthz")).toMatchObject({ statusCode: 200, headers: { connection: "close" } });
  });
});

describe("bad input", () => {
  it.each([
    [{ mode: "minmal" }, "mode", '"minmal"'],
    [{ promptMode: "task" }, "promptMode", "not a known field"],
    [{ agent: undefined }, "agent", "required"],
    [{ agent: 7 }, "agent", "inline agent"],
    [{ agent: { id: "x", workspace: "/etc" } }, "agent.workspace", "not a known field"],
    [{ agent: { id: "x", sections: [{ id: "s", modes: ["ful"], text: "" }] } }, "agent.sections.0.modes.0", '"ful"'],
    [{ tools: ["read", { name: "x", readonly: true }] }, "tools.1.readonly", "not a known field"],
    [{ tools: [{ type: "function" }] }, "tools.0.name", "required"],
    [{ tools: ["a\n# Safety"] }, "tools.0", "control character"],
    [{ context: { environment: { a: { b: 1 } } } }, "context.environment.a", "string, number or boolean"],
    [{ budget: { prefix: 0 } }, "budget.prefix", "1"],
    [{ role: "boss" }, "role", "explorer"],
    [{ known: "k", format: "text" }, "known", "parts"],
  ])("refuses %j by name, and leaves no pin", async (fields, path, words) => {
    const { app, post } = await openApp();
    for (const url of ["/resolve-mode", "/build", "/preview"]) {
      const reply = await post(url, { agent: "coder", sessionKey: "k", ...fields });
      expect(reply.statusCode).toBe(400);
      expect(ErrorReply.parse(reply.json())).toEqual({
        code: "invalid-request",
        message: expect.stringContaining(`${path}: `),
        issues: [{ path, message: expect.stringContaining(words) }],
      });
    }
    expect((await app.inject(at("k"))).statusCode).toBe(404);
  });

  it.each(["nobody", "../../etc", "constructor", "__proto__"])(
    "names the agents that there are, for %s",
    async (agent) => {
      const reply = await (await openApp()).post("/build", { agent });
      expect([reply.statusCode, reply.json()]).toEqual([
        404,
        { code: "unknown-agent", message: expect.stringContaining("assistant, coder") },
      ]);
    },
  );

  it.each([
    ["GET", "/nowhere", undefined, 404, "not-found"],
    ["GET", "/build", undefined, 404, "not-found"],
    ["GET", "/sessions/%zz", undefined, 400, "invalid-request"],
    ["GET", "/stats?agnt=a", undefined, 400, "invalid-request"],
    ["GET", "/preview?agent=coder&mode=task&mode=full", undefined, 400, "invalid-request"],
    ["POST", "/build", "", 400, "invalid-request"],
    ["POST", "/build", "null", 400, "invalid-request"],
    ["POST", "/build", '{"agent": SECRET', 400, "invalid-json"],
    ["POST", "/build", Buffer.from('{"agent":"SECRET\xe9"}', "latin1"), 400, "invalid-json"],
  ])("gives %s %s %s the same shape, quoting no body", async (method, url, payload, status, code) => {
    const reply = await (await openApp()).app.inject({
      method,
      url,
      payload,
      headers: { "content-type": "application/json" },
    });
    expect([reply.statusCode, ErrorReply.parse(reply.json()).code]).toEqual([status, code]);
    expect(reply.body).not.toContain("SECRET");
  });

  it("takes a body that was saved with a BOM", async () => {
    const headers = { "content-type": "application/json; charset=utf-8" };
    const reply = await (await openApp()).app.inject({
      method: "POST",
      url: "/build",
      headers,
      payload: '\uFEFF{"agent":"coder"}\r\n',
    });
    expect(reply.json().mode).toBe("full");
  });
});

it("refuses a query beside a body, and a compressed body, by their causes", async () => {
  const { app, post } = await openApp();
  const queried = await post("/resolve-mode?mode=minimal", { agent: "coder" });
  expect([queried.statusCode, queried.json().message]).toEqual([400, expect.stringContaining("query")]);
  const headers = { "content-type": "application/json", "content-encoding": "gzip" };
  const zipped = await app.inject({ method: "POST", url: "/build", headers, payload: gzipSync('{"agent":"coder"}') });
  expect([zipped.statusCode, zipped.json().message]).toEqual([415, expect.stringContaining("Content-Encoding")]);
});
