/** Kinds of fault that users of other prompt builders have met in loading their files. */
import { statSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { type Files, openGate, tempFolder, writeFiles } from "../support/catalog.ts";
import { postJson } from "../support/launch.ts";
import { startServer } from "../support/server.ts";
import { eventually, faultsIn, mountConfigMap, occurrences, openBot, skill, under } from "./harness.ts";

it("a setting is never ignored", async () => {
  const faultIn = async (path: string, text: string) => (await faultsIn({ [path]: text }, false)).join();
  expect(await faultIn("agents/a/agent.yaml", "mode: minmal")).toMatch(/agent.yaml:1: mode: "minmal"/);
  expect(await faultIn("agents/a/agent.yaml", "promptMode: task")).toMatch(/agent.yaml:1: promptMode/);
  expect(await faultIn("sections/x.md", "---\nmodes: [ful]\n---\nX.")).toMatch(/x.md:2: modes.0: "ful"/);
  const gate = await openGate();
  await expect(gate.build({ agent: "coder", mode: "minmal" } as never)).rejects.toThrow(/"minmal"/);
  await expect(gate.build({ agent: { id: "a", promptMode: "task" } } as never)).rejects.toThrow(/promptMode/);
});

it("nothing is loaded twice", async () => {
  const text = "# Work\n<!-- modes: full, task -->\nRun the tests.\n";
  for (const twin of [text.replaceAll("\n", "\r\n"), { link: "AGENTS.md" }, "@AGENTS.md\n"]) {
    const bot = await openBot({ "AGENTS.md": text, "CLAUDE.md": twin });
    expect(bot.shown).toEqual(["AGENTS.md"]);
    // An orchestrator that works in the agent's own repository sends the same file again.
    const { prefix, session } = await bot.render({ context: { files: [{ path: "AGENTS.md", content: text }] } });
    expect(occurrences(prefix + session, "Run the tests.")).toBe(1);
  }
});

it("no skill vanishes", async () => {
  const bot = await openBot({
    "skills/a/SKILL.md": skill("a", "Tidy logs. Best for: noisy builds"),
    "skills/b/SKILL.md": skill("b", "Walk a tree.\nargument-hint: [dir] then [depth]"),
    "skills/c/SKILL.md": `\uFEFF${skill("c").replaceAll("\n", "\r\n")}`,
    "skills/d/SKILL.md": skill("d", ">-\n  Folded over\n  two lines."),
    "skills/e/SKILL.md": "# E\n\nNo front\nmatter.\n\nSteps.",
    ".agents/skills/f/SKILL.md": skill("f"),
    ".codex/skills/g/SKILL.md": skill("g"),
    "skills/hopeless/SKILL.md": "\n---\nname: hopeless\n",
  });
  expect(bot.skills).toEqual([
    "a (skills/a/SKILL.md): Tidy logs. Best for: noisy builds",
    "b (skills/b/SKILL.md): Walk a tree.",
    "c (skills/c/SKILL.md): Does c.",
    "d (skills/d/SKILL.md): Folded over two lines.",
    "e (skills/e/SKILL.md): No front matter.",
    "f (.agents/skills/f/SKILL.md): Does f.",
    "g (.codex/skills/g/SKILL.md): Does g.",
  ]);
  expect(bot.warnings).toMatchObject([{ code: "skill-invalid", file: "skills/hopeless/SKILL.md", line: 2 }]);
});

it("notes about a file do not reach the model", async () => {
  const notes = '---\ntitle: "Template"\n# a comment\ndate created: today\nread_when:\n- starting\n---\n\n';
  const bot = await openBot({
    "SOUL.md": `${notes}Calm.`,
    "HEARTBEAT.md": `${notes}# Heartbeat\n\n<!-- Add tasks\nbelow. -->\n\n## Daily\n- [ ]\n\n# Keep it empty to skip.`,
  });
  expect(bot.prefix).toContain('<file path="SOUL.md">\nCalm.\n</file>');
  expect((await bot.render({ runKind: "heartbeat" })).turn).toBe("");
});

it("an edit arrives, and cache.changed says why", async () => {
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
  for (const agent of agents) expect((await gate.build({ agent, sessionKey: agent })).cache.changed).toEqual(["agent"]);
});

it("no order, locale or time zone leaks in", async () => {
  const files = Object.entries<Files[string]>({
    ...Object.fromEntries(["b", "ä", "A", "I"].map((name) => [`skills/${name}/SKILL.md`, skill(name)])),
    "IDENTITY.md": "An otter.",
    "AGENTS.md": "Work.",
    "CLAUDE.md": "Work.",
    "agents.md": "Rest.",
  });
  async function buildIn(entries: typeof files, env: Record<string, string>, tools: string[]) {
    const { url } = await startServer(
      ["--templates", tempFolder(under("agents/bot", Object.fromEntries(entries)))],
      env,
    );
    const { prompt, cache, revision } = await (await postJson(`${url}/build`, { agent: "bot", tools })).json();
    return { prompt, key: cache.key, revision };
  }
  const [first, second] = await Promise.all([
    buildIn(files, { LANG: "C", LC_ALL: "C", TZ: "UTC" }, ["read", "Zip", "exec"]),
    buildIn(files.toReversed(), { LANG: "tr_TR.UTF-8", LC_ALL: "tr_TR.UTF-8", TZ: "Pacific/Kiritimati" }, [
      "exec",
      "read",
      "Zip",
      "read",
    ]),
  ]);
  expect(first.prompt.prefix.match(/(?<=Does )./g)).toEqual(["A", "I", "b", "ä"]);
  expect(second).toEqual(first);
});
