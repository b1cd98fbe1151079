/** Real replicas on servers that speak only TLS, and whose certificate names the URL's host but not their addresses. */
import { expect, it, onTestFinished } from "vitest";
import { build, operate } from "../sessions/fleet.ts";
import { describeRedis, eventually, startCluster, startSentinels } from "../sessions/harness.ts";
import { tempFolder } from "../support/catalog.ts";
import { launchRedis } from "../support/redis.ts";
import { startServer } from "../support/server.ts";
import { makeCertificate } from "../support/tls.ts";

const password = "hunter2";
const guarded = ["--requirepass", password];

async function startOne(tls) {
  const server = await launchRedis(guarded, { tls, password });
  onTestFinished(server.stop);
  return server;
}

describeRedis("over TLS", () => {
  it.each([
    ["one Redis", startOne],
    ["a cluster", (tls) => startCluster({ tls, password, args: guarded })],
    ["a primary with Sentinels", (tls) => startSentinels({ tls, password })],
  ])(
    "%s keeps sessions and stats from one replica for the next, and is not trusted without its CA",
    async (_, start) => {
      const tls = makeCertificate(tempFolder(), "DNS:localhost");
      const PROMPTGATE_REDIS = (await start(tls)).url.replace("127.0.0.1", `:${password}@localhost`);
      const env = { PROMPTGATE_REDIS, NODE_EXTRA_CA_CERTS: tls.cert };
      const [first, second, refusal] = await Promise.all([
        startServer([], env),
        startServer([], env),
        startServer([], { PROMPTGATE_REDIS }).catch((error) => error),
      ]);
      expect(refusal.message).toMatch(/^exited with 1: error: .*NODE_EXTRA_CA_CERTS/);

      const keys = Array.from({ length: 12 }, (_, i) => `chat-${i}`);
      for (const key of keys) await build(first, key, { mode: "task" });
      expect(await first.stop("SIGINT")).toBe(0);
      for (const key of keys) expect(await operate(second, "GET", key)).toBe("task");
      const get = async (path: string) => (await fetch(second.url + path)).json();
      await eventually(async () => (await get("/sessions")).sessions).toHaveLength(keys.length);
      await eventually(() => get("/stats")).toMatchObject({ modes: { task: { builds: keys.length } } });
      expect(first.output() + second.output()).not.toContain(password);
    },
  );
});
