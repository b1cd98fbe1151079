import { readdirSync, renameSync, rmSync, statSync, truncateSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, it, onTestFinished } from "vitest";
import { openCatalog } from "../../src/catalog/live.ts";
import { finish, type Work } from "../../src/engine/work.ts";
import { openGate, tempFolder, writeFiles } from "../support/catalog.ts";
import { postJson } from "../support/launch.ts";
import { startServer } from "../support/server.ts";
import { eventually, mountConfigMap, section, skill, swapLink, under, watching } from "./harness.ts";

const SOUL = "agents/bot/SOUL.md";

describe("an edit arrives", () => {
  it("good, bad, good, with the last good catalog serving between", async () => {
    const live = await watching({ [SOUL]: "Calm.", "sections/x.md": section("One.") });
    const { revision } = live.gate.catalog();
    live.write({ "sections/x.md": section("{% if"), [SOUL]: "Bold." });
    await live.refuses(/sections\/x.md:4: /);
    expect(await live.prefix()).toMatch(/Calm\.[\s\S]*One\./);
    expect(live.gate.catalog().revision).toBe(revision);

    live.write({ "sections/x.md": section("Two.") });
    await live.arrives("Two.");
    expect(await live.prefix()).toContain("Bold.");
    expect(live.gate.catalog().lastError).toBeNull();
  });

  it("only if it keeps the rules", async () => {
    const live = await watching({ [SOUL]: "Calm." }, { rules: true });
    live.write({ "sections/safety.md": section("Careful.") });
    await live.refuses(/rule always-safe/);
    rmSync(live.path("sections"), { recursive: true });
    await eventually(() => live.gate.catalog().lastError).toBeNull();
  });

  it("by a rename into place, again and again", async () => {
    const live = await watching({ [SOUL]: "Calm." });
    for (const word of ["Bold.", "Wry."]) {
      live.write({ "agents/bot/.tmp": word });
      renameSync(live.path("agents/bot/.tmp"), live.path(SOUL));
      await live.arrives(word);
    }
  });

  it.each([
    ["the catalog", "", SOUL],
    ["one agent", "agents/bot", "SOUL.md"],
  ])("by a ConfigMap swap of %s", async (_, mount, path) => {
    const version = (word: string) => ({
      [path]: word,
      [path.replace("SOUL.md", "skills/a/SKILL.md")]: skill("a", word),
    });
    const live = await watching({}, { prepare: (folder) => mountConfigMap(join(folder, mount), version("Calm.")) });
    for (const word of ["Bold.", "Wry."]) {
      mountConfigMap(live.path(mount), version(word));
      await live.arrives(word);
      expect(await live.prefix()).toContain(`- a (skills/a/SKILL.md): ${word}`);
    }
    expect(live.gate.catalog()).toMatchObject({ agents: ["assistant", "bot", "coder"], warnings: [] });
  });

  it("by a swapped link above the catalog, whose new files are then watched", async () => {
    const files = { [`v1/prompts/${SOUL}`]: "Calm.", [`v2/prompts/${SOUL}`]: "Bold.", current: { link: "v1" } };
    const live = await watching(files, { catalog: "current/prompts" });
    swapLink(live.path("current"), "v2");
    await live.arrives("Bold.");
    live.write({ [`v2/prompts/${SOUL}`]: "Wry." });
    await live.arrives("Wry.");
  });

  it("by a swapped link above a workspace, and in a file that it imports", async () => {
    const live = await watching(
      {
        "c/agents/bot/agent.yaml": "workspace: ../../../current/app",
        "v1/app/AGENTS.md": "Calm.",
        ...under("v2/app", { "AGENTS.md": "@docs/a.md @docs/b.md", "docs/a.md": "Bold." }),
        current: { link: "v1" },
      },
      { catalog: "c" },
    );
    swapLink(live.path("current"), "v2");
    await live.arrives("Bold.");
    live.write({ "v2/app/docs/b.md": "Wry." });
    await live.arrives("Wry.");
  });

  it("as a new agent, a new skill, or the removal of either", async () => {
    const live = await watching({ [SOUL]: "Calm." });
    live.write({ "agents/new/SOUL.md": "Fresh.", "agents/bot/.claude/skills/group/a/SKILL.md": skill("a") });
    await live.arrives("Does a.");
    await live.arrives("Fresh.", "new");
    for (const path of ["agents/new", "agents/bot/.claude/skills/group"]) rmSync(live.path(path), { recursive: true });
    await eventually(() => live.gate.catalog().agents).not.toContain("new");
    await eventually(() => live.prefix()).not.toContain("Does a.");
  });

  it("in a workspace that is never quiet", async () => {
    const live = await watching({ [SOUL]: "Calm." });
    let count = 0;
    const busy = setInterval(() => live.write({ "agents/bot/MEMORY.md": `Note ${count++}` }), 40);
    onTestFinished(() => clearInterval(busy));
    live.write({ [SOUL]: "Bold." });
    await live.arrives("Bold.");
  });

  it("and leaves the cache.key of other agents alone", async () => {
    const live = await watching({ [SOUL]: "Calm.", "agents/other/SOUL.md": "Calm." });
    const cacheOf = async (agent: string) => (await live.gate.build({ agent, sessionKey: agent })).cache;
    const [bot, other] = [await cacheOf("bot"), await cacheOf("other")];
    live.write({ [SOUL]: "Bold." });
    await live.arrives("Bold.");
    expect((await cacheOf("bot")).key).not.toBe(bot.key);
    expect(await cacheOf("other")).toMatchObject({ key: other.key, memoized: true, changed: [] });
  });

  it("with the same size and time, or in a ConfigMap, and cache.changed says why", async () => {
    const folder = tempFolder({ "agents/edited/SOUL.md": "Be calm." });
    const file = join(folder, "agents/edited/SOUL.md");
    utimesSync(file, 1e9, 1e9);
    mountConfigMap(join(folder, "agents/mounted"), { "SOUL.md": "Be calm." });
    const gate = await openGate(undefined, { templates: folder, watch: true });
    const agents = ["edited", "mounted"];
    for (const agent of agents) await gate.build({ agent, sessionKey: agent });

    const { size, mtimeMs } = statSync(file);
    writeFiles(folder, { "agents/edited/SOUL.md": "Be bold." });
    utimesSync(file, 1e9, 1e9);
    expect(statSync(file)).toMatchObject({ size, mtimeMs });
    await eventually(async () => (await gate.render({ agent: "edited" })).prefix).toContain("Be bold.");
    mountConfigMap(join(folder, "agents/mounted"), { "SOUL.md": "Be bold." });
    await eventually(async () => (await gate.render({ agent: "mounted" })).prefix).toContain("Be bold.");
    for (const agent of agents)
      expect((await gate.build({ agent, sessionKey: agent })).cache.changed).toEqual(["agent"]);
  });
});

describe("the last good catalog stays", () => {
  const catalog = {
    "c/agents/bot/agent.yaml": "workspace: ../../../w",
    "w/SOUL.md": "Calm.",
    "c/agents/b/SOUL.md": "B.",
    "c/tools.yaml": "shell: [sandbox]",
  };
  const empty = (folder: string) => {
    for (const name of readdirSync(folder)) rmSync(join(folder, name), { recursive: true });
  };
  const remove = (folder: string) => rmSync(folder, { recursive: true });

  it.each<[string, string, (path: string) => void, RegExp]>([
    ["the folder is missing", "c", remove, /c:1: is not a folder/],
    ["the folder is emptied", "c", empty, /c:1: has become empty.*reload\(\)/],
    ["an agent's folder is emptied", "c/agents/b", empty, /agents\/b:1: has become empty/],
    ["the folder of all agents is missing", "c/agents", remove, /c\/agents:1: has become empty/],
    ["a table is cut to 0 bytes", "c/tools.yaml", (path) => truncateSync(path), /tools.yaml:1: has become empty/],
    ["a workspace is missing", "w", remove, /agent.yaml:1: workspace/],
    ["a workspace is emptied", "w", empty, /w:1: has become empty/],
    ["agent.yaml is half written", "c/agents/bot/agent.yaml", (path) => writeFileSync(path, "tools: [re"), /YAML/],
    [
      "a file ends inside a character",
      "w/SOUL.md",
      (path) => writeFileSync(path, Buffer.from("Café").subarray(0, 4)),
      /UTF-8/,
    ],
  ])("while %s", async (_, path, spoil, why) => {
    const live = await watching(catalog, { catalog: "c" });
    const { revision } = live.gate.catalog();
    spoil(live.path(path));
    await live.refuses(why);
    expect(live.gate.catalog().revision).toBe(revision);
    expect(await live.prefix()).toContain("Calm.");

    live.write({ ...catalog, "w/SOUL.md": "Bold." });
    await live.arrives("Bold.");
    expect(live.gate.catalog().lastError).toBeNull();
  });

  it("until a reload says that the emptying was meant", async () => {
    const live = await watching(catalog, { catalog: "c" });
    empty(live.path("c"));
    await live.refuses(/has become empty/);
    await live.gate.reload();
    expect(live.gate.catalog()).toMatchObject({ agents: ["assistant", "coder"], lastError: null });
  });
});

it("never serves a catalog that was read across a link swap", async () => {
  const release = (word: string) => under(word, { "agents/a/SOUL.md": word, "agents/z/SOUL.md": word });
  const folder = tempFolder({ ...release("v1"), ...release("v2"), current: { link: "v1" } });
  await sleep(150);
  let steps = 0;
  let swapAt = -1;
  function* counted<T>(work: Work<T>): Work<T> {
    for (;;) {
      if (steps++ === swapAt) swapLink(join(folder, "current"), "v2");
      const step = work.next();
      if (step.done) return step.value;
      yield;
    }
  }
  const live = await openCatalog({ templates: join(folder, "current"), rules: false }, (work) => finish(counted(work)));
  // Late in the next load: after the first agent is read, and before the last.
  swapAt = steps + Math.round(steps * 0.7);
  await live.reload();
  const soulOf = (id: string) => live.current.agents.get(id)?.views.full.persona[0]?.content;
  expect([soulOf("a"), soulOf("z")]).toEqual(["v2", "v2"]);
});

describe("a real server", () => {
  it("takes SIGHUP as the word to load what is there", async () => {
    const folder = tempFolder({ [SOUL]: "Calm." });
    const { url, child } = await startServer(["--templates", folder]);
    const catalog = async () => (await fetch(`${url}/catalog`)).json();
    rmSync(join(folder, "agents"), { recursive: true });
    await eventually(catalog).toMatchObject({ lastError: expect.stringContaining("SIGHUP") });
    child.kill("SIGHUP");
    await eventually(catalog).toMatchObject({ agents: ["assistant", "coder"], lastError: null });
  });

  it("does not start on a bad catalog", async () => {
    const folder = tempFolder({ "sections/x.md": section("One.\n{{ nope }}") });
    await expect(startServer(["--templates", folder])).rejects.toThrow(/exited with 1: .*sections\/x.md:5: /);
  });

  it("goes good, bad, good under load with no failed request and no mixed prompt", async () => {
    const folder = tempFolder({ [SOUL]: "soul-1", "sections/x.md": section("section-1") });
    const { url } = await startServer(["--templates", folder]);
    const seen = new Set<string>();
    let running = true;
    const clients = [0, 1, 2, 3].map(async (client) => {
      for (let count = 0; running && count < 20_000; count++) {
        const response = await postJson(`${url}/build`, { agent: "bot", sessionKey: `${client}:${count % 50}` });
        seen.add(`${response.status} ${(await response.text()).match(/(?:soul|section)-\d/g)}`);
        await sleep(2);
      }
    });
    const pair = (n: number) => `200 soul-${n},section-${n}`;
    const lastError = async () => (await (await fetch(`${url}/catalog`)).json()).lastError ?? "";
    try {
      await eventually(() => seen).toContain(pair(1));
      // Two files in quick succession. The pause blocks, so that this process's own load cannot stretch it.
      writeFiles(folder, { [SOUL]: "soul-2" });
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 60);
      writeFiles(folder, { "sections/x.md": section("section-2") });
      await eventually(() => seen).toContain(pair(2));

      writeFiles(folder, { "sections/x.md": "---\nmodes: [fu", [SOUL]: "soul-3" });
      await eventually(lastError).toContain("sections/x.md:1");
      writeFiles(folder, { "sections/x.md": section("section-3") });
      await eventually(() => seen).toContain(pair(3));
    } finally {
      running = false;
      await Promise.all(clients);
    }
    expect([...seen]).toEqual([1, 2, 3].map(pair));
  });
});
