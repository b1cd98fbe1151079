import { describe, expect, it } from "vitest";
import { openGate } from "../support/catalog.ts";

describe("a prompt's bytes", () => {
  it("hold no clock in prefix or session", async () => {
    const buildAt = async (now) => {
      const gate = await openGate(undefined, { clock: () => Date.parse(now) });
      return (await gate.build({ agent: "assistant", context: { now, memory: "Rain." } })).prompt;
    };
    const before = await buildAt("2027-01-01T23:59:59Z");
    expect(await buildAt("2027-01-02T00:00:01Z")).toEqual({ ...before, turn: expect.stringContaining("2027-01-02") });
  });

  it("follow no order of tools or skills, and no locale", async () => {
    const build = async (tools, names) => {
      const skills = names.map((name) => ({ name, description: "Does it." }));
      return (await openGate()).build({ agent: { id: "a", skills }, tools });
    };
    const first = await build(["read", "Zip", "exec"], ["b", "ä", "A"]);
    const second = await build(["exec", "read", "Zip", "read"], ["A", "b", "ä"]);
    expect(second.cache.key).toBe(first.cache.key);
    expect(second.tools).toEqual(["Zip", "exec", "read"]);
    expect(second.prompt.prefix.match(/.(?=: Does it)/g)).toEqual(["A", "b", "ä"]);
  });

  it("hold no person or run id in the prefix", async () => {
    const gate = await openGate();
    const runs = Array.from({ length: 1000 }, (_, run) => `agent:a:cron:digest:run:${run}`);
    const seen = new Set();
    for (const sessionKey of [...runs, "agent:a:slack:direct:1", "agent:a:slack:direct:2"]) {
      const context = { environment: { user: sessionKey }, memory: sessionKey };
      const { mode, cache } = await gate.build({ agent: "assistant", sessionKey, context });
      seen.add(`${mode} ${cache.key}`);
    }
    expect([...seen].map((it) => it.split(" ")[0])).toEqual(["task", "full"]);
  });
});
