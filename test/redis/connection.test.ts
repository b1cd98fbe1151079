import { once } from "node:events";
import { createServer } from "node:net";
import { inspect } from "node:util";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { connectRedis, lua, type RedisEvent } from "../../src/redis/connection.ts";
import { readUrl } from "../../src/redis/url.ts";
import { createWatchdog } from "../../src/redis/watchdog.ts";
import { connect, describeRedis, eventually, reconnected, startRedis } from "../sessions/harness.ts";
import { openGate, tempFolder } from "../support/catalog.ts";
import { launchServer, postJson } from "../support/launch.ts";
import { freePort } from "../support/redis.ts";
import { startServer } from "../support/server.ts";
import { makeCertificate } from "../support/tls.ts";

describe("the watchdog", () => {
  function watch() {
    vi.useFakeTimers();
    onTestFinished(() => {
      vi.restoreAllMocks();
      vi.useRealTimers();
    });
    const onOverdue = vi.fn();
    return { onOverdue, ...createWatchdog(100, onOverdue) };
  }

  it("gives up on a command after its patience, even while earlier ones are answered", () => {
    const { sent, settled, onOverdue } = watch();
    for (let i = 0; i < 20; i++) sent();
    for (let i = 0; i < 10; i++) {
      expect(onOverdue).not.toHaveBeenCalled();
      settled();
      vi.advanceTimersByTime(10);
    }
    expect(onOverdue).toHaveBeenCalledOnce();
  });

  it("lets a steady stream pass, and stops when it ends", () => {
    const { sent, settled, onOverdue } = watch();
    sent();
    for (let i = 0; i < 100; i++) {
      sent();
      vi.advanceTimersByTime(30);
      settled();
    }
    settled();
    vi.advanceTimersByTime(10);
    expect(onOverdue).not.toHaveBeenCalled();
    expect(vi.getTimerCount()).toBe(0);
  });

  it("does not take a blocked event loop for a silent server", () => {
    const { sent, onOverdue } = watch();
    sent();
    for (const blockedUntil of [5000, 10_000]) {
      vi.spyOn(performance, "now").mockReturnValue(blockedUntil);
      vi.advanceTimersByTime(10);
    }
    expect(onOverdue).not.toHaveBeenCalled();
  });
});

it.each([
  [
    "redis://cache\n",
    { addresses: ["cache:6379"], tls: false, database: 0, login: { username: undefined, password: undefined } },
  ],
  [
    "REDISS://me:a:b@c%2F+@[::1]:7000/3",
    { addresses: ["::1:7000"], tls: true, database: 3, login: { username: "me", password: "a:b@c/+" } },
  ],
  ["redis://a:1, b,c:3/", { addresses: ["a:1", "b:6379", "c:3"], sentinel: undefined }],
  [
    "rediss+sentinel://:one@a,b:2/my%20set/4?sentinelUser=me&sentinelPassword=t+w=o%26",
    {
      addresses: ["a:26379", "b:2"],
      tls: true,
      database: 4,
      login: { password: "one" },
      sentinel: { name: "my set", login: { username: "me", password: "t+w=o&" } },
    },
  ],
])("reads the URL %j", (url, settings) => {
  expect(readUrl(url)).toMatchObject(settings);
});

describe("a bad URL", () => {
  it.each([
    "",
    "127.0.0.1:6379",
    "http://:hunter2@127.0.0.1",
    "redis://:hunter2/@127.0.0.1",
    "redis://localhost:1#hunter2@127.0.0.1",
    "redis://:hunter2%@127.0.0.1",
    "redis://:hunter2@127.0.0.1/db",
    "redis://:hunter2@127.0.0.1:1,",
    "redis://:hunter2@127.0.0.1:99999",
    "redis://127.0.0.1?sentinelPassword=hunter2",
    "redis+sentinel://:hunter2@127.0.0.1",
    "redis+sentinel://localhost:1/hunter2@127.0.0.1/main",
    "redis+sentinel://127.0.0.1/main?password=hunter2",
    "redis+sentinel://127.0.0.1/main?sentinelPassword=hunter2%",
  ])("is refused without being quoted: %s", async (url) => {
    const error = await connectRedis(url).catch((error) => error);
    expect(error.message).toMatch(/must look like redis(\+sentinel)?:\/\//);
    expect(error.message).not.toContain("hunter2");
  });

  it("ends the server at once", async () => {
    const error = await launchServer(["--redis", "redis://:hunter2/@127.0.0.1"]).catch((error) => error);
    expect(error.message).toMatch(/^exited with 1: error: The Redis URL must look like/);
    expect(error.message).not.toContain("hunter2");
  });
});

it("refuses a rediss:// URL whose port answers without TLS", async () => {
  await using server = createServer((socket) =>
    socket
      .on("error", () => {})
      .resume()
      .end("-ERR unknown command\r\n"),
  );
  const port = await freePort();
  await once(server.listen(port, "127.0.0.1"), "listening");
  await expect(connectRedis(`rediss://127.0.0.1:${port}`)).rejects.toThrow("that port has no TLS");
});

describeRedis("the connection", () => {
  it("waits once for a frozen server, then fails without waiting, and comes back by itself", async () => {
    const server = await startRedis();
    const events: RedisEvent[] = [];
    const redis = await connect(server.url, { patienceMs: 100, onEvent: (event) => events.push(event) });
    server.freeze();
    await expect(redis.send(["PING"])).rejects.toThrow();
    await expect(redis.send(["PING"])).rejects.toThrow("OFFLINE");
    server.thaw();
    await reconnected({ redis });
    expect(events.slice(0, 2)).toEqual([{ state: "connected" }, { state: "unreachable", cause: "TIMEOUT" }]);
  });

  it("opens against a frozen server", async () => {
    const server = await startRedis();
    server.freeze();
    const redis = await connect(server.url);
    await expect(redis.send(["PING"])).rejects.toThrow("OFFLINE");
    server.thaw();
    await reconnected({ redis });
  });

  it("leaves a server that has become a follower, to find the new primary", async () => {
    const [server, primary] = [await startRedis(), await startRedis()];
    const events: RedisEvent[] = [];
    const redis = await connect(server.url, { onEvent: (event) => events.push(event) });
    await server.command("REPLICAOF", "127.0.0.1", String(primary.port));
    await expect(redis.run(lua("return redis.call('INCR', KEYS[1])"), "k", [])).rejects.toThrow("READONLY");
    await eventually(() => events.slice(1, 3)).toEqual([
      { state: "unreachable", cause: "READONLY" },
      { state: "connected" },
    ]);
  });

  it("passes on no more of a refusal than its code", async () => {
    const events: RedisEvent[] = [];
    const redis = await connect((await startRedis()).url, { onEvent: (event) => events.push(event) });
    for (let i = 0; i < 3; i++) await expect(redis.send(["NO-SUCH-COMMAND", "private"])).rejects.toThrow(/^ERR$/);
    expect(events).toEqual([{ state: "connected" }, { state: "refusing", cause: "ERR" }]);
  });
});

describeRedis("a server with a password and TLS", () => {
  const PASSWORD = "hunter2 #/%@";

  async function startGuarded(clientCertificates = "no") {
    const { key, cert } = makeCertificate(tempFolder(), "IP:127.0.0.1");
    const port = String(await freePort());
    const tls = ["--tls-port", port, "--tls-key-file", key, "--tls-cert-file", cert, "--tls-ca-cert-file", cert];
    const user = ["--user", "gate", "on", ">hunter2", "~promptgate:*", "+@all", "-@dangerous"];
    await startRedis([...tls, "--tls-auth-clients", clientCertificates, "--requirepass", PASSWORD, ...user]);
    return { cert, urlWith: (login: string) => `rediss://${login}127.0.0.1:${port}/3` };
  }

  const whyNoStart = (url: string, env: Record<string, string>) =>
    startServer(["--redis", url], env).then(
      () => "It started.",
      (error) => error.message,
    );

  const put = async (url: string) => {
    const headers = { "content-type": "application/json" };
    return (await fetch(`${url}/sessions/k`, { method: "PUT", headers, body: '{"mode":"task"}' })).status;
  };

  it.each([`:${encodeURIComponent(PASSWORD)}@`, "gate:hunter2@"])("stores a pin as %s", async (login) => {
    const { cert, urlWith } = await startGuarded();
    const env = { PROMPTGATE_REDIS: urlWith(login), NODE_EXTRA_CA_CERTS: cert };
    const server = await startServer(["--log-level", "trace"], env);
    await eventually(() => put(server.url)).toBe(200);
    expect(server.output()).not.toMatch(/hunter2|refusing/);
  });

  it.each([
    ["a wrong password", ":hunter2-not@", true, /refuses the user or password.*WRONGPASS/],
    ["a wrong user", "gates:hunter2@", true, /refuses the user or password.*WRONGPASS/],
    ["no password", "", true, /wants a password.*NOAUTH/],
    ["a certificate of no known CA", "gate:hunter2@", false, /NODE_EXTRA_CA_CERTS.*DEPTH_ZERO_SELF_SIGNED_CERT/],
  ])("ends the start for %s", async (_, login, trusted, cause) => {
    const { cert, urlWith } = await startGuarded();
    const message = await whyNoStart(urlWith(login), trusted ? { NODE_EXTRA_CA_CERTS: cert } : {});
    expect(message).toMatch(/^exited with 1: error: /);
    expect(message).toMatch(cause);
    expect(message).not.toContain("hunter2");
  });

  it("ends the start for a certificate of another host", async () => {
    const { cert, urlWith } = await startGuarded();
    const url = urlWith("gate:hunter2@").replace("127.0.0.1", "localhost");
    expect(await whyNoStart(url, { NODE_EXTRA_CA_CERTS: cert })).toMatch(/certificate.*ERR_TLS_CERT_ALTNAME_INVALID/);
  });

  it("ends the start if Redis wants a client certificate", async () => {
    const { cert, urlWith } = await startGuarded("yes");
    expect(await whyNoStart(urlWith("gate:hunter2@"), { NODE_EXTRA_CA_CERTS: cert })).toMatch(/client certificate/);
  });
});

describeRedis("a start", () => {
  const userWith = (...rights: string[]) => ["--user", "gate", "on", ">hunter2", ...rights];

  it.each([
    ["a password that Redis has no use for", [], ":hunter2@", "", /set up without one/],
    ["a user with other keys", userWith("~other:*", "+@all"), "gate:hunter2@", "", /lacks a permission/],
    ["a user without scripts", userWith("~*", "+@all", "-@scripting"), "gate:hunter2@", "", /lacks a permission/],
    ["a database that is not there", [], "", "/99", /no database/],
  ])("of the library is refused for %s", async (_, settings, login, database, cause) => {
    const { port } = await startRedis(settings);
    const error = await openGate(undefined, { redis: `redis://${login}127.0.0.1:${port}${database}` }).catch(
      (it) => it,
    );
    expect(error.message).toMatch(cause);
    expect(inspect(error)).not.toContain("hunter2");
  });

  it("goes on while Redis is down, and stays up if Redis then refuses its password", async () => {
    const redis = await startRedis(["--requirepass", "other"]);
    await redis.kill();
    const server = await startServer(["--redis", `redis://:hunter2@127.0.0.1:${redis.port}`]);
    expect(server.output()).toContain('"cause":"ECONNREFUSED"');
    await redis.restart();
    await eventually(server.output).toContain('"cause":"WRONGPASS"');
    const reply = await (await postJson(`${server.url}/build`, { agent: "coder", sessionKey: "k" })).json();
    expect(reply.warnings).toMatchObject([{ code: "store-degraded" }]);
    expect(server.output()).not.toMatch(/hunter2|outlive/);
  });

  it("goes on while Redis is full", async () => {
    const { url } = await startRedis(["--maxmemory", "1"]);
    const events: RedisEvent[] = [];
    await connect(url, { onEvent: (event) => events.push(event) });
    expect(events).toEqual([{ state: "connected" }]);
  });
});
