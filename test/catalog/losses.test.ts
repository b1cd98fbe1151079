import { rmSync, truncateSync } from "node:fs";
import { describe, expect, it } from "vitest";
import type { Files } from "../support/catalog.ts";
import { eventually, skill, under, watching } from "./harness.ts";

const OTHER = { "agents/bot/SOUL.md": "Calm." };
const OWN = { "agent.yaml": "tools: [read]", "SOUL.md": "Gruff.", "AGENTS.md": "Mind the till." };

const remove = (path: string) => rmSync(path, { recursive: true });
const cut = (path: string) => truncateSync(path);

describe("the operator's own `assistant` stays as it was", () => {
  it.each<[string, Files, (path: string) => void, string[], RegExp]>([
    ["its folder is removed", OWN, remove, [""], /assistant:1: has lost files.*shipped agent/],
    ["one of its two files is removed", OWN, remove, ["SOUL.md"], /assistant:1: has lost files.*`workspace: \.`/],
    [
      "it changed the sample's settings, and they are removed",
      { "agent.yaml": "tools: [read]", "SOUL.md": "Gruff." },
      remove,
      ["agent.yaml"],
      /would take agent.yaml from/,
    ],
    ["its files are cut to 0 bytes", OWN, cut, Object.keys(OWN), /AGENTS.md:1: has become empty/],
    ["its instructions are cut to 0 bytes", OWN, cut, ["AGENTS.md"], /AGENTS.md:1: has become empty/],
    ["its settings are cut to 0 bytes", OWN, cut, ["agent.yaml"], /agent.yaml:1: has become empty/],
  ])("when %s, while edits to others arrive", async (_, files, spoil, paths, why) => {
    const live = await watching({ ...OTHER, ...under("agents/assistant", files) });
    const build = () => live.gate.build({ agent: "assistant" });
    const { prompt, tools } = await build();
    for (const path of paths) spoil(live.path(`agents/assistant/${path}`));
    await live.refuses(why);
    live.write({ "agents/bot/SOUL.md": "Bold." });
    await live.arrives("Bold.");
    expect(await build()).toMatchObject({ prompt, tools, warnings: [{ code: "agent-held-back" }] });

    live.write(under("agents/assistant", { ...files, "SOUL.md": "Wry." }));
    await live.arrives("Wry.", "assistant");
    expect(live.gate.catalog().lastError).toBeNull();
  });

  it("when it was the only agent, and its folder is removed", async () => {
    const live = await watching(under("agents/assistant", OWN));
    remove(live.path("agents/assistant"));
    await live.refuses(/has become empty/);
    expect(await live.prefix("assistant")).toContain("Mind the till.");
  });

  it("until a reload says that the removal was meant", async () => {
    const live = await watching({ ...OTHER, ...under("agents/assistant", OWN) });
    remove(live.path("agents/assistant"));
    await live.refuses(/SIGHUP/);
    await live.gate.reload();
    expect(live.gate.catalog().lastError).toBeNull();
    expect(await live.prefix("assistant")).toContain('path="TEAM.md"');
  });

  it("until `workspace: .` says that one file is all", async () => {
    const live = await watching({ ...OTHER, ...under("agents/assistant", OWN) });
    remove(live.path("agents/assistant/SOUL.md"));
    await live.refuses(/workspace/);
    live.write({ "agents/assistant/agent.yaml": "workspace: ." });
    await eventually(() => live.gate.catalog().lastError).toBeNull();
    expect((await live.prefix("assistant")).match(/<file .*/g)).toEqual(['<file path="AGENTS.md">']);
  });
});

describe("an `assistant` that was broken from the start", () => {
  it("does not become the sample when its broken file is removed", async () => {
    const files = { "AGENTS.md": "Mind the till.", "HEARTBEAT.md": Buffer.from("Café.", "latin1") };
    const live = await watching({ ...OTHER, ...under("agents/assistant", files) });
    remove(live.path("agents/assistant/HEARTBEAT.md"));
    await live.refuses(/has lost files/);
    live.write({ "agents/bot/SOUL.md": "Bold." });
    await live.arrives("Bold.");
    await expect(live.prefix("assistant")).rejects.toMatchObject({ code: "agent-unavailable" });
  });

  it("is laid over the sample once its typo is mended", async () => {
    const live = await watching({ ...OTHER, "agents/assistant/agent.yaml": "nam: Ada" });
    live.write({ "agents/assistant/agent.yaml": "name: Ada" });
    await live.arrives("Ada", "assistant");
  });
});

it("an agent may clear its notes, and lose a skill to an empty file", async () => {
  const notes = { "MEMORY.md": "Likes tea.", "HEARTBEAT.md": "Water the fern.", "skills/a/SKILL.md": skill("a") };
  const live = await watching({ ...OTHER, ...under("agents/bot", notes) });
  const text = async () =>
    JSON.stringify(await live.gate.render({ agent: "bot", mode: "full", runKind: "heartbeat", audience: "private" }));
  expect(await text()).toMatch(/Does a\..*Likes tea.*Water the fern/);
  for (const path of Object.keys(notes)) cut(live.path(`agents/bot/${path}`));
  await eventually(text).not.toMatch(/Does a\.|Likes tea|Water the fern/);
  expect(live.gate.catalog().lastError).toBeNull();
});
