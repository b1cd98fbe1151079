import { describe, expect, it } from "vitest";
import { MODES } from "../../src/contract/codes.ts";
import { openGate } from "../support/catalog.ts";

const request = { agent: "assistant", model: "gpt-5", context: { memory: "Rain.", now: "Monday" } };

describe("a preview", () => {
  it("pins nothing, records nothing and counts for nothing", async () => {
    let now = 0;
    const gate = await openGate(undefined, { clock: () => now++ });
    const pinned = { ...request, sessionKey: "k" };
    expect((await gate.preview(pinned)).pinnedMode).toBeNull();
    expect((await gate.listSessions()).sessions).toEqual([]);

    await gate.build({ ...pinned, mode: "task" });
    const before = [await gate.getSession("k"), await gate.stats()];
    expect(await gate.preview({ ...pinned, plan: true })).toMatchObject({ source: "pin", pinnedMode: "task" });
    await gate.preview({ ...pinned, agent: "coder" });
    expect([await gate.getSession("k"), await gate.stats()]).toEqual(before);
  });

  it("lists the sections in prompt order, with counts that add up to each layer's", async () => {
    const gate = await openGate();
    const { sections, tokens } = await gate.preview(request);
    expect([...new Set(sections.map(({ layer }) => layer))]).toEqual(["prefix", "session", "turn"]);
    for (const name of ["prefix", "session", "turn"]) {
      const inLayer = sections.filter(({ layer }) => layer === name);
      expect(inLayer.reduce((sum, section) => sum + section.tokens, 0)).toBe(tokens[name]);
    }
    for (const { included, reason, tokens } of sections)
      expect([reason === "included", tokens > 0]).toEqual([included, included]);
  });

  it("says why each section is out", async () => {
    const gate = await openGate();
    const reasons = async (agent) =>
      Object.fromEntries((await gate.preview({ agent })).sections.map(({ id, reason }) => [id, reason]));
    expect(await reasons({ id: "a", omit: ["style"] })).toMatchObject({
      identity: "included",
      style: "omitted",
      boundaries: "mode",
      shell: "needs-tool",
      role: "child",
      heartbeat: "run-kind",
      persona: "empty",
    });
    const { sections: ofGroup } = await gate.preview({ agent: "assistant", audience: "shared" });
    expect(ofGroup.find(({ id }) => id === "private").reason).toBe("audience");
    const sections = [{ id: "own", modes: ["full"], text: "Own." }];
    expect(await reasons({ id: "a", builtins: false, sections })).toMatchObject({ identity: "builtins-off" });
  });

  it("gives for each mode the tokens of a build in that mode", async () => {
    const gate = await openGate();
    const { modes } = await gate.preview({ ...request, runKind: "cron" });
    for (const mode of MODES)
      expect(modes[mode]).toEqual({ tokens: (await gate.build({ ...request, runKind: "cron", mode })).tokens });
    const totals = MODES.map((mode) => modes[mode].tokens.total);
    expect(totals).toEqual([...new Set(totals)].sort((a, b) => b - a));
  });

  it("gives null for a mode that cannot be built, and a 422 if that is the mode asked for", async () => {
    const gate = await openGate();
    const agent = { id: "a", builtins: false, sections: [{ id: "own", modes: ["full"], text: "Own." }] };
    expect((await gate.preview({ agent })).modes).toMatchObject({ task: null, minimal: null, none: null });
    await expect(gate.preview({ agent, mode: "task" })).rejects.toMatchObject({ status: 422, code: "empty-prefix" });
    const tight = await gate.preview({ agent: "assistant", mode: "none", budget: { prefix: 20 } });
    expect(tight.modes).toMatchObject({ full: null, none: { tokens: tight.tokens } });
  });

  it("has the bytes that a build sends, in a new session and in a pinned one", async () => {
    const gate = await openGate();
    const body = { agent: "assistant", sessionKey: "agent:a:main", context: { memory: "Rain.", now: "Monday" } };
    for (const request of [{ ...body, mode: "task" }, body, { ...body, runKind: "heartbeat" }]) {
      const { prompt, tools } = await gate.preview(request);
      expect(await gate.build(request)).toMatchObject({ mode: "task", prompt, tools });
    }
  });
});
