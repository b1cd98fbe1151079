import { describe, expect, it } from "vitest";
import { openApp } from "../support/app.ts";
import { launchServer, postJson } from "../support/launch.ts";
import { startServer } from "../support/server.ts";

const bearer = (token) => ({ authorization: `Bearer ${token}` });
const agent = { agent: "coder" };
const READS = [
  ["GET", "/stats"],
  ["GET", "/metrics"],
  ["GET", "/sessions"],
  ["GET", "/sessions/k"],
  ["GET", "/session?key=k"],
  ["GET", "/access"],
];
const OTHERS = [
  ["POST", "/build", agent],
  ["POST", "/resolve-mode", agent],
  ["POST", "/preview", agent],
  ["GET", "/preview?agent=coder"],
  ["GET", "/%70review?agent=coder"],
  ["GET", "/catalog"],
  ["GET", "/openapi.json"],
  ["PUT", "/sessions/k", { mode: "task" }],
  ["DELETE", "/sessions/other"],
  ["PUT", "/session?key=k", { mode: "task" }],
  ["DELETE", "/session?key=other"],
];

describe("with tokens", () => {
  async function statuses(calls, headers) {
    const { app, service } = await openApp(undefined, { token: "whole", readToken: "reader" });
    await service.sessions.pin("k", "task");
    const replies = await Promise.all(
      calls.map(([method, url, payload]) => app.inject({ method, url, payload, headers })),
    );
    return [...new Set(replies.map((reply) => (reply.statusCode === 204 ? 200 : reply.statusCode)))];
  }

  it("opens everything to the token, under any host name", async () => {
    expect(await statuses([...READS, ...OTHERS], { ...bearer("whole"), host: "promptgate.internal" })).toEqual([200]);
  });

  it.each([{}, bearer(""), bearer("whol"), bearer("wholee"), { authorization: "whole" }])(
    "refuses %j",
    async (headers) => {
      expect(await statuses([...READS, ...OTHERS], headers)).toEqual([401]);
    },
  );

  it("opens only reads that hold no prompt text to the read token", async () => {
    expect(await statuses(READS, bearer("reader"))).toEqual([200]);
    expect(await statuses(OTHERS, bearer("reader"))).toEqual([403]);
  });

  it("leaves the probes and the static pages open", async () => {
    expect(
      await statuses(
        [
          ["GET", "/healthz"],
          ["GET", "/readyz"],
          ["GET", "/docs/"],
        ],
        {},
      ),
    ).toEqual([200]);
  });
});

describe("with no token", () => {
  it.each([
    [{ host: "localhost:8484" }, 200],
    [{ host: "127.0.0.1" }, 200],
    [{ host: "[::1]:8484", origin: "http://[::1]:8484" }, 200],
    [{ host: "pages.example:8484" }, 403],
    [{ host: "127.0.0.1.pages.example" }, 403],
    [{ host: "localhost:8484", origin: "http://localhost:3000" }, 403],
    [{ host: "localhost:8484", origin: "null" }, 403],
  ])("answers %j with %i", async (headers, status) => {
    expect((await (await openApp()).app.inject({ url: "/preview?agent=coder", headers })).statusCode).toBe(status);
  });

  it.each(["text/plain", "application/x-www-form-urlencoded", "text/plain; application/json", undefined])(
    "takes no body of type %s, which a form could send",
    async (type) => {
      const { app } = await openApp();
      const payload = JSON.stringify({ ...agent, sessionKey: "k" });
      const reply = await app.inject({
        method: "POST",
        url: "/build",
        payload,
        headers: type && { "content-type": type },
      });
      expect(reply.json().code).toBe("unsupported-media-type");
      expect((await app.inject("/sessions/k")).statusCode).toBe(404);
    },
  );
});

describe("a real process", () => {
  it.each([
    [["--host", "0.0.0.0"], {}, "PROMPTGATE_TOKEN"],
    [[], { PROMPTGATE_HOST: "::", PROMPTGATE_TOKEN: " " }, "PROMPTGATE_TOKEN"],
    [[], { PROMPTGATE_READ_TOKEN: "reader" }, "limits nothing"],
    [["--pin-ttl", "soon"], {}, "--pin-ttl"],
    [[], { PROMPTGATE_MAX_PINS: "-1" }, "PROMPTGATE_MAX_PINS"],
  ])("refuses to start with %j and %j", async (args, env, cause) => {
    await expect(launchServer(args, env)).rejects.toThrow(new RegExp(`^exited with 2: .*${cause}`, "s"));
  });

  it("logs and counts no token, key, context or prompt text, even at trace", async () => {
    const server = await startServer(["--log-level", "trace"], { PROMPTGATE_TOKEN: "SECRET-token" });
    const headers = bearer("SECRET-token");
    const body = {
      agent: { id: "SECRET-id" },
      sessionKey: "SECRET-key",
      model: "SECRET-model",
      context: { memory: "SECRET-note" },
    };
    await postJson(`${server.url}/build`, body, headers);
    await postJson(`${server.url}/build`, { ...body, mode: 1 }, headers);
    await postJson(`${server.url}/build`, body, bearer("SECRET-wrong"));
    for (const path of ["/sessions/SECRET-key", "/SECRET-path", "/sessions/SECRET%zz"])
      await fetch(server.url + path, { headers });
    const metrics = await (await fetch(`${server.url}/metrics`, { headers })).text();
    await server.stop("SIGINT");
    expect(server.output()).toContain('"route":"/sessions/:key"');
    expect(server.output() + metrics).not.toMatch(/secret|AI agent/i);
  });
});
