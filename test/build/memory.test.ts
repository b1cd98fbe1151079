import { describe, expect, it } from "vitest";
import { openGate } from "../support/catalog.ts";
import { megabytesKeptBy } from "../support/heap.ts";
import { filesOf } from "../support/prompts.ts";

/** A quarter of a megabyte, which is quick to count because its paragraphs repeat. */
const LARGE = "Keep each change small, and say what it is for.\n\n".repeat(5000).trim();

async function buildMany(gate, count, contextOf) {
  for (let at = 0; at < count; at++) {
    const { prompt } = await gate.build({ agent: "coder", sessionKey: `k${at}`, context: contextOf(at) });
    expect(prompt.session.includes(LARGE) && prompt.session.endsWith(`/srv/${at}`)).toBe(true);
  }
}

describe("the memos", () => {
  it("hold a project's files once for all the sessions that send them", async () => {
    const gate = await openGate();
    const contextOf = (at) => ({ files: filesOf({ "AGENTS.md": LARGE }), environment: { cwd: `/srv/${at}` } });
    await buildMany(gate, 1, contextOf);
    expect(await megabytesKeptBy(() => buildMany(gate, 100, contextOf))).toBeLessThan(5);
  });

  it("drop the oldest files when each session sends its own", async () => {
    const gate = await openGate();
    const contextOf = (at) => ({
      files: filesOf({ "AGENTS.md": `${at}\n${LARGE}` }),
      environment: { cwd: `/srv/${at}` },
    });
    await buildMany(gate, 1, contextOf);
    // Kept whole, they would take 100 MB.
    expect(await megabytesKeptBy(() => buildMany(gate, 200, contextOf))).toBeLessThan(48);
  });
});

describe("text that is trimmed or cut", () => {
  const pad = (text) => text + " ".repeat(200_000);
  const value = (at) => `a value that is long enough ${at}`;
  const inContext = (context) => ({ agent: "coder", context });

  it.each([
    ["an environment value", (at) => inContext({ environment: { a: pad(value(at)) } })],
    ["a variable", (at) => inContext({ vars: { a: pad(value(at)) } })],
    ["memory", (at) => inContext({ memory: `${"\u00a0".repeat(200_000)}\n${value(at)}` })],
    ["a skill", (at) => inContext({ skills: [{ name: "a", description: pad(value(at)) }] })],
    ["a file", (at) => inContext({ files: filesOf({ "a.md": `<!-- ${"b".repeat(200_000)} -->\n${value(at)}` }) })],
  ])("keeps nothing alive that was around it in %s", async (_, requestOf) => {
    const gate = await openGate();
    const build = (at) => gate.build(JSON.parse(JSON.stringify({ ...requestOf(at), sessionKey: `k${at}` })));
    await build(-1);
    const kept = await megabytesKeptBy(async () => {
      for (let at = 0; at < 200; at++) await build(at);
    });
    // The padding is 40 MB in all.
    expect(kept).toBeLessThan(12);
  });
});
