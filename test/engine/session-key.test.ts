import * as fc from "fast-check";
import { describe, expect, it } from "vitest";
import { audienceOf, readKey } from "../../src/engine/session-key.ts";
import shared from "../cases/session-keys.json" with { type: "json" };
import { openGate } from "../support/catalog.ts";

const PEERS = ["direct", "dm", "group", "channel", "thread", "topic"];

/** The rule in its plainest form, segment by segment. */
function expectedKind(key: string) {
  const all = key.toLowerCase().split(":");
  const ofAgent = all[0] === "agent" && all.length > 2;
  const rest = ofAgent ? all.slice(2) : all;
  if (["cron", "subagent", "heartbeat"].includes(rest[0])) return rest[0];
  if (rest.at(-1) === "heartbeat" && !PEERS.includes(rest.at(-2))) return "heartbeat";
  return ofAgent ? "chat" : undefined;
}

describe("session keys", () => {
  it("resolves each shared case on a first call", async () => {
    const gate = await openGate();
    for (const { key, runKind, audience } of shared.cases)
      expect(await gate.build({ agent: "assistant", sessionKey: key }), key).toMatchObject({ runKind, audience });
  });

  it.each(PEERS)("takes a %s called heartbeat for a peer", (peer) => {
    expect(readKey(`agent:a:slack:${peer}:heartbeat`).runKind).toBe("chat");
    expect(readKey(`agent:a:slack:my${peer}:heartbeat`).runKind).toBe("heartbeat");
  });

  it.each(["cronjob:1", "my-cron:1", "x:cron:1", "agent:cron", "heartbeats", "x:no-heartbeat"])(
    "reads no kind in %s",
    (key) => expect(readKey(key)).toMatchObject({ runKind: undefined, background: false }),
  );

  it.each([
    ["agent:a:main", undefined, "private"],
    ["AGENT:a:MAIN", undefined, "private"],
    ["agent:a:main", "shared", "shared"],
    ["agent:a:main:thread:1", undefined, "private"],
    ["agent:a:main:thread:1:heartbeat", undefined, "unknown"],
    ["agent:a:main:room:1", undefined, "shared"],
    ["agent:a:web:123", undefined, "shared"],
    ["agent:a:web:123", "private", "private"],
    ["agent:a:dm:1:thread:2", undefined, "unknown"],
    ["agent:a:discord:group-dm:1", undefined, "shared"],
    ["agent:a:telegram:forum:-100:heartbeat", undefined, "shared"],
    ["main", undefined, "unknown"],
    ["agent:group:main", undefined, "private"],
    ["agent:a:x:direct:1", "private", "private"],
    ["agent:a:x:Group:1", "private", "shared"],
    ["channel:1", "private", "shared"],
    ["agent:a:cron:post:channel:1", "private", "shared"],
    ["agent:a:x:subgroup:1", "private", "private"],
    ["agent:a:x:direct:group", undefined, "unknown"],
  ])("gives %s, declared %s, the audience %s", (key, declared, audience) => {
    expect(audienceOf(readKey(key), declared)).toBe(audience);
  });

  it("reads any key by its segments", async () => {
    const word = fc.constantFrom("agent", "Agent", "cron", "SUBAGENT", "heartbeat", "main", "", "a\n", ...PEERS);
    const key = fc.array(fc.oneof({ arbitrary: word, weight: 6 }, fc.string({ unit: "binary" })), { maxLength: 6 });
    await fc.assert(
      fc.property(key, (words) => {
        expect(readKey(words.join(":")).runKind).toBe(expectedKind(words.join(":")));
      }),
      { seed: 1, numRuns: 3000 },
    );
  });

  it("reads keys far past the length limit", () => {
    for (const unit of [":", "agent:", "dm:heartbeat:", "\ud83e"])
      expect(readKey(`x:${unit.repeat(200_000)}:y:heartbeat`).runKind).toBe("heartbeat");
  });
});
