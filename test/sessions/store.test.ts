import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, it } from "vitest";
import type { SessionsQuery } from "../../src/contract/requests.ts";
import { readKey } from "../../src/engine/session-key.ts";
import { createMemoryStore } from "../../src/sessions/memory.ts";
import { createSessions } from "../../src/sessions/operator.ts";
import type { SessionRecord, StoreLimits } from "../../src/sessions/store.ts";
import {
  child,
  describeRedis,
  drive,
  eventually,
  LIMITS,
  openReplica,
  pinned,
  sharedCluster,
  startRedis,
} from "./harness.ts";

type Driven = ReturnType<typeof drive>;
/** `other` is a second replica where there can be one, so that no answer comes from the writer's own memory. */
type Open = (limits?: StoreLimits) => Promise<Driven & { other: Driven }>;

describe("the memory store", () =>
  behavesAsAStore(async (limits = LIMITS) => {
    const driven = drive(createMemoryStore(limits));
    return { ...driven, other: driven };
  }));

function onRedis(start: () => Promise<{ url: string }>): Open {
  return async (limits = LIMITS) => {
    const { url } = await start();
    return { ...(await openReplica(url, limits)), other: await openReplica(url, limits) };
  };
}

describeRedis("the Redis store", () => behavesAsAStore(onRedis(startRedis)));

describeRedis("the Redis store on a cluster", () => {
  const cluster = sharedCluster();
  behavesAsAStore(onRedis(async () => cluster));
});

async function pagesOf({ sessions }: Driven, query: SessionsQuery = {}) {
  const pages: string[][] = [];
  let cursor: string | undefined;
  do {
    const page = await sessions.list({ ...query, cursor });
    pages.push(page.sessions.map(({ key }) => key));
    cursor = page.cursor ?? undefined;
  } while (cursor);
  return pages;
}

const keysOf = async (driven: Driven, query?: SessionsQuery) => (await pagesOf(driven, query)).flat().sort();

function behavesAsAStore(open: Open) {
  it("gives back every part of a record, under any key", async () => {
    const { write, other } = await open();
    const record = child('한글 "quoted" \0 %* 😀');
    const keys = ["plain", "a b\r\n*[x]{tag}%7B%", "키:😀", "k".repeat(512)];
    for (const key of keys) {
      expect(await write(key, record, 1234)).toBe("stored");
      expect(await other.peek(key)).toMatchObject({ lastUsedAt: 1234 });
      expect((await other.peek(key)).record).toEqual(record);
    }
    expect(await keysOf(other)).toEqual(keys.sort());
  });

  it("keeps apart the builds of sessions whose text is the same", async () => {
    const { write, other } = await open();
    const { last, limits, ...rest } = child("text");
    const records = [
      { last, limits },
      { last, limits: { ...limits, plan: false } },
      { last, limits: { ...limits, unattended: true } },
      { last: { ...last, context: "other" }, limits },
    ];
    for (const [i, record] of records.entries()) await write(`k${i}`, { ...rest, ...record } as SessionRecord);
    for (const [i, record] of records.entries()) expect((await other.peek(`k${i}`)).record).toMatchObject(record);
  });

  it("lets one of many racing writes win", async () => {
    const first = await open();
    const racers = [first, first.other, first, first.other];
    const slots = await Promise.all(racers.map(({ use }) => use("k")));
    const results = await Promise.all(
      racers.map(({ store }, i) => store.compareAndSet(readKey("k"), slots[i], pinned("task", `agent${i}`), 1)),
    );
    expect(results.toSorted()).toEqual(["lost", "lost", "lost", "stored"]);
    for (const { use } of racers) expect((await use("k")).record?.pin.agent).toBe(`agent${results.indexOf("stored")}`);
  });

  it.each(["held a pin", "held nothing"])(
    "refuses a write that read a key before its release, when it %s",
    async (was) => {
      const { store, write, use, other } = await open();
      if (was === "held a pin") await write("k", pinned("task"));
      const seen = await use("k");
      await other.sessions.release("k");
      expect(await store.compareAndSet(readKey("k"), seen, pinned("task"), 1)).toBe("lost");
      expect((await use("k")).record).toBeUndefined();
      expect(await write("k", pinned("full"))).toBe("stored");
      expect(await other.modeOf("k")).toBe("full");
    },
  );

  it("refuses a write that read a key before a PUT", async () => {
    const { store, write, use, modeOf, other } = await open();
    await write("k", pinned("task"));
    const seen = await use("k");
    await other.sessions.pin("k", "minimal");
    expect(await store.compareAndSet(readKey("k"), seen, pinned("full"), 1)).toBe("lost");
    expect(await modeOf("k")).toBe("minimal");
  });

  it("moves the time of use on a use, and not on a look", async () => {
    const { write, use, peek, other } = await open();
    await write("k", pinned("task"), 1000);
    expect((await peek("k")).lastUsedAt).toBe(1000);
    await use("k", 61_000);
    expect((await other.peek("k")).lastUsedAt).toBe(61_000);
  });

  it("ends a pin that is only looked at, and keeps one that is used", async () => {
    const { write, use, peek, other } = await open({ ...LIMITS, pinTtlSeconds: 2 });
    await write("used", pinned("task"));
    await write("idle", pinned("task"));
    await eventually(async () => (await use("used")) && (await peek("idle")).record).toBeUndefined();
    await sleep(50);
    expect(await keysOf(other)).toEqual(["used"]);
    expect((await use("idle")).record).toBeUndefined();
  });

  it("evicts the pin that was used least recently", async () => {
    const { write, use, peek, other } = await open({ ...LIMITS, maxPins: 3 });
    for (const [i, key] of ["a", "b", "c"].entries()) await write(key, pinned("task"), i * 60_000);
    await use("a", 180_000);
    await write("d", pinned("task"), 240_000);
    await eventually(() => keysOf(other)).toEqual(["a", "c", "d"]);
    expect((await peek("b")).record).toBeUndefined();
  });

  it("evicts no chat for a flood of background keys or of releases", async () => {
    const { write, sessions, other } = await open({ ...LIMITS, maxPins: 2 });
    await write("agent:a:main", pinned("full"), 1);
    for (let i = 0; i < 20; i++) {
      await write(`cron:${i}`, pinned("task"), 10 + i);
      await sessions.release(`gone-${i}`);
    }
    await eventually(() => keysOf(other)).toEqual(["agent:a:main", "cron:18", "cron:19"]);
  });

  it("forgets the oldest saved text when there is too much, and keeps its pin", async () => {
    const { write, other } = await open();
    const record = child("x".repeat(1_500_000));
    for (let i = 0; i < 46; i++) await write(`k${i}`, record, i + 1);
    await eventually(async () => (await other.peek("k0")).record?.saved === undefined).toBe(true);
    expect((await other.peek("k0")).record?.pin).toEqual(record.pin);
    expect((await other.peek("k45")).record?.saved?.prefix.text.length).toBe(1_500_000);
  });

  it("lists each session once, in pages, by agent and mode, without the released", async () => {
    const { write, sessions, other } = await open();
    const keys = Array.from({ length: 950 }, (_, i) => (i % 3 ? `chat-${i}` : `cron:${i}`));
    await Promise.all(
      keys.map((key, i) => write(key, pinned(i % 2 ? "task" : "full", i < 10 ? "coder" : "assistant"))),
    );
    await sessions.release("chat-1");

    const pages = await pagesOf(other);
    expect(pages.flat().sort()).toEqual(keys.filter((key) => key !== "chat-1").sort());
    expect(Math.max(...pages.map((page) => page.length))).toBeLessThan(200);
    expect(await keysOf(other, { agent: "coder", mode: "task" })).toEqual(["chat-5", "chat-7", "cron:3", "cron:9"]);
  });

  it("finds a part of a key, in any case, among all of one tenant's sessions that the caller may see", async () => {
    const { store, write, other } = await open({ ...LIMITS, maxPins: 5000 });
    const odd = ["dm:{Zoë}*[1]", "cron:ΟΔΟΣΑ", "dm:ÖZGÜR İnce", "dm:Jose\u0301"];
    await Promise.all(
      [...odd, ...Array.from({ length: 1500 }, (_, i) => `dm:User${i}`)].map((key) => write(key, pinned("full"))),
    );
    await write("dm:user1499:coding", pinned("task", "coder"));
    const acme = { sessions: createSessions(store, Date.now, "acme") };
    await acme.sessions.pin("dm:User1499:at-work", "task");

    expect(await keysOf(other, { q: "uSER1499" })).toEqual(["dm:User1499", "dm:user1499:coding"]);
    expect(await keysOf(other, { q: "user1499", mode: "task" })).toEqual(["dm:user1499:coding"]);
    expect(await keysOf(other, { q: "user1" })).toHaveLength(612);
    expect(await keysOf(other, { q: "{ZOË}*[" })).toEqual([odd[0]]);
    expect(await keysOf(other, { q: "οδος" })).toEqual([odd[1]]);
    expect(await keysOf(other, { q: "özgür ince" })).toEqual([odd[2]]);
    expect(await keysOf(other, { q: "josé" })).toEqual([odd[3]]);
    for (const q of ["user.", "user?", "session", "%7B"]) expect(await keysOf(other, { q })).toEqual([]);

    expect(await keysOf(acme, { q: "user1499" })).toEqual(["dm:User1499:at-work"]);
    expect(await keysOf(acme, { q: "acme" })).toEqual([]);
    const limited = { sessions: createSessions(other.store, Date.now, "", { agents: /^coder$/ }) };
    expect(await keysOf(limited, { q: "user1499" })).toEqual(["dm:user1499:coding"]);
  });

  it("starts a pin's lifetime when it is set, and counts only a call as a use", async () => {
    const { store, write, use, other } = await open();
    let now = 20_000;
    const sessions = createSessions(store, () => now);
    const at = (ms: number) => new Date(ms).toISOString();
    const lasting = (from: number) => at(from + LIMITS.pinTtlSeconds * 1000);
    expect(await sessions.pin("unused", "task")).toMatchObject({ lastUsedAt: null, expiresAt: lasting(20_000) });

    await write("k", pinned("full"), 1000);
    await sessions.pin("k", "task");
    now = 30_000;
    await sessions.pin("k", "minimal");
    const set = { pinnedAt: at(30_000), lastUsedAt: at(1000), expiresAt: lasting(30_000) };
    expect(await other.sessions.get("k")).toMatchObject(set);
    expect((await other.sessions.list({ q: "k" })).sessions).toMatchObject([set]);

    await use("k", 30_001);
    expect(await other.sessions.get("k")).toMatchObject({ lastUsedAt: at(30_001), expiresAt: lasting(30_001) });
  });

  it.each(["nonsense", "0", "!!", "c2NhbiAtMQ", "c2NhbiA5OTk5OTk5OTk5OTk5OTk5OTk5OTk5"])(
    "refuses the cursor %s",
    async (cursor) => {
      const { sessions } = await open();
      await expect(sessions.list({ cursor })).rejects.toMatchObject({ status: 400, issues: [{ path: "cursor" }] });
    },
  );
}
