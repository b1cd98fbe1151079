import * as fc from "fast-check";
import { describe, expect, it } from "vitest";
import { MODES, RUN_KINDS } from "../../src/contract/codes.ts";
import { openGate } from "../support/catalog.ts";

/** Mode and source without an override or a pin, by run kind and then by the agent's mode. */
const AUTOMATIC = {
  chat: { unset: "full default", full: "full agent", task: "task agent", minimal: "minimal agent" },
  cron: { unset: "task run-kind", full: "task run-kind", task: "task run-kind", minimal: "minimal agent" },
  subagent: { unset: "task run-kind", full: "task run-kind", task: "task run-kind", minimal: "minimal agent" },
  heartbeat: {
    unset: "minimal run-kind",
    full: "minimal run-kind",
    task: "minimal run-kind",
    minimal: "minimal run-kind",
  },
};

describe("the mode of a first call", () => {
  it.each(RUN_KINDS)("follows the table for each override and agent mode in a %s run", async (runKind) => {
    const gate = await openGate();
    for (const agentMode of [undefined, ...MODES]) {
      for (const override of [undefined, ...MODES]) {
        const automatic = agentMode === "none" ? "none agent" : AUTOMATIC[runKind][agentMode ?? "unset"];
        const [mode, source] = override ? [override, "override"] : automatic.split(" ");
        const expected = { mode, source, runKind, pinnedMode: override === "none" ? null : mode, warnings: [] };
        const request = { agent: { id: "a", mode: agentMode }, mode: override, runKind };
        const name = `${agentMode} ${override}`;
        expect(await gate.resolve({ ...request, sessionKey: `resolve ${name}` }), name).toEqual(expected);
        expect(await gate.build({ ...request, sessionKey: `build ${name}` }), name).toMatchObject(expected);
      }
    }
  });

  it("takes the run kind from the request, then the role, then the key", async () => {
    const gate = await openGate();
    const kindOf = async (request) => (await gate.preview({ agent: "coder", ...request })).runKind;
    expect(await kindOf({ runKind: "heartbeat", role: "general", sessionKey: "cron:x" })).toBe("heartbeat");
    expect(await kindOf({ role: "general", sessionKey: "cron:x" })).toBe("subagent");
    expect(await kindOf({ sessionKey: "cron:x" })).toBe("cron");
    expect(await kindOf({})).toBe("chat");
  });
});

describe("automatic rules", () => {
  it("never raise a mode above the agent's, whatever calls came before", async () => {
    const gate = await openGate();
    const call = fc.record({
      id: fc.constantFrom(...MODES),
      runKind: fc.constantFrom(undefined, ...RUN_KINDS),
      role: fc.constantFrom(undefined, undefined, "general"),
    });
    const ceilings = { chat: "full", cron: "task", subagent: "task", heartbeat: "minimal" };
    const key = fc.constantFrom("k", "agent:a:main", "cron:k", "heartbeat:k");
    await fc.assert(
      fc.property(key, fc.array(call, { maxLength: 8 }), async (sessionKey, calls) => {
        await gate.releaseSession(sessionKey);
        for (const { id, ...fields } of calls) {
          const { mode, source, runKind } = await gate.resolve({ agent: { id, mode: id }, sessionKey, ...fields });
          expect(MODES.indexOf(mode)).toBeGreaterThanOrEqual(MODES.indexOf(id));
          if (source !== "pin") expect(MODES.indexOf(mode)).toBeGreaterThanOrEqual(MODES.indexOf(ceilings[runKind]));
        }
      }),
      { seed: 3, numRuns: 300 },
    );
  });
});
