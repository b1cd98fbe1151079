import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { afterEach, describe, expect, it, vi } from "vitest";
import { PRESETS } from "../../../src/authoring/capture/presets.ts";
import { captured, FAKE_AGENT, scratchFolder, stillRunning } from "./harness.ts";

const withPreset = (command, ...models) => captured(command, { models, binary: FAKE_AGENT });
const faultCodes = (manifest) => manifest.faults.map((fault) => fault.code);

afterEach(() => vi.unstubAllEnvs());

describe("the output", () => {
  it("names the executable by path, version and hash, also when given by a relative link", async () => {
    const link = join(scratchFolder(), "agent");
    symlinkSync(FAKE_AGENT, link);
    const { out } = await captured([relative(process.cwd(), link)]);
    expect(JSON.parse(readFileSync(join(out, "summary.json"), "utf8")).executable).toEqual({
      path: link,
      realPath: FAKE_AGENT,
      version: "fake-agent 1.2.3",
      sha256: createHash("sha256").update(readFileSync(FAKE_AGENT)).digest("hex"),
    });
  });

  it("keeps every body as sent, and extracts from the agent's own request alone", async () => {
    const { manifest, read } = await captured([FAKE_AGENT, "forced-tool"]);
    expect(manifest.requests.map(({ kind, file }) => [kind, JSON.parse(read(file)).system])).toEqual([
      ["side", "Write a title."],
      ["side", "Count this."],
      ["side", "Classify."],
      ["agent", expect.stringContaining(JSON.parse(read("stdout.txt")).cwd)],
    ]);
    expect(read("system.md").split("\n")).toEqual([
      "You are of the fake family.",
      "Folders: <workspace> <home> <tmp> -tmp-<sandbox>-workspace",
      "Run <id> on <date> at http://<mock>",
      "Plan: <home>/.claude/plans/<id>.md",
    ]);
  });

  it("holds no header or query, and is ignored by git", async () => {
    const { out } = await captured([FAKE_AGENT]);
    const files = readdirSync(out, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
    const everything = files.map((file) => readFileSync(join(file.parentPath, file.name), "utf8")).join("\n");
    expect(everything).toContain("Write a title.");
    expect(everything).not.toMatch(/header-secret|query-secret/);
    expect(readFileSync(join(out, ".gitignore"), "utf8")).toBe("*\n");
  });

  it("groups the models whose prompts match", async () => {
    const { summary } = await withPreset(["claude"], "oak-1", "elm-1", "oak-2", "oak-1");
    expect(summary.groups.prompt).toEqual([["oak-1", "oak-2"], ["elm-1"]]);
    expect(summary.groups["tools.json"]).toEqual([["oak-1", "elm-1", "oak-2"]]);
  });

  it("gives each model a folder of its own inside the output, whatever its id holds", async () => {
    const { out } = await withPreset(["codex"], "../../a/b", "..:..:a:b");
    expect(readdirSync(out).sort()).toEqual([".gitignore", "1-.._.._a_b", "2-.._.._a_b", "summary.json"]);
  });
});

describe("the sandbox", () => {
  it("hides the user's variables and folders, and is removed afterwards", async () => {
    const userFolder = scratchFolder();
    for (const name of ["HOME", "TMPDIR", "XDG_CONFIG_HOME", "CODEX_HOME"]) vi.stubEnv(name, userFolder);
    for (const name of ["MY_SECRET", "ANTHROPIC_API_KEY", "OPENAI_API_KEY", "GEMINI_API_KEY"])
      vi.stubEnv(name, "mine!");
    const { read, summary } = await captured([FAKE_AGENT]);

    expect(read("stdout.txt")).not.toContain("mine!");
    expect(read("stdout.txt")).not.toContain(userFolder);
    expect(summary.executable.version).not.toContain("mine!");
    const { cwd, workspace, home } = JSON.parse(read("stdout.txt"));
    expect({ workspace, home }).toEqual({ workspace: [], home: {} });
    expect(existsSync(dirname(cwd))).toBe(false);
  });
});

describe("a preset", () => {
  it.each(Object.keys(PRESETS))("%s passes the model, then further arguments as they are", async (name) => {
    const { read } = await withPreset([name, "--mode", "$(plan); *"], "oak-1");
    const { args } = JSON.parse(read("stdout.txt"));
    expect(args[args.indexOf("--model") + 1]).toBe("oak-1");
    expect(args.slice(-2)).toEqual(["--mode", "$(plan); *"]);
  });

  it("points Codex at the mock, with analytics off", async () => {
    const { home, env } = JSON.parse((await withPreset(["codex"], "m")).read("stdout.txt"));
    expect(home[".codex/config.toml"]).toContain(`base_url = "${env.OPENAI_BASE_URL}"`);
    expect(home[".codex/config.toml"]).toContain("analytics.enabled = false");
  });

  it("keeps Claude Code's settings in the sandbox and its telemetry off, without the bare mode", async () => {
    const { args, env } = JSON.parse((await withPreset(["claude"], "m")).read("stdout.txt"));
    expect(env).toMatchObject({ CLAUDE_CONFIG_DIR: `${env.HOME}/.claude`, DISABLE_TELEMETRY: "1" });
    expect(args).not.toContain("--bare");
  });

  it("switches Antigravity to the Gemini API, with telemetry off", async () => {
    const { home } = JSON.parse((await withPreset(["agy"], "m")).read("stdout.txt"));
    const settings = JSON.parse(home[".gemini/antigravity-cli/settings.json"]);
    expect(settings).toMatchObject({ modelProvider: "gemini", enableTelemetry: false });
  });
});

describe("a run is no evidence", () => {
  it.each([
    ["with side requests only", ["side-only"], "no-agent-request"],
    ["with tools but no instructions", ["no-text"], "no-instructions"],
    ["if the command fails after its request", ["exit", "3"], "command-failed"],
    ["if Codex does not know the model", ["warn", "using fallback metadata"], "fallback-metadata"],
    ["if Claude Code does not know the model", ["warn", "[claude-code:unrecognized_model]"], "fallback-metadata"],
  ])("%s", async (_name, args, code) => {
    const { manifest, summary } = await captured([FAKE_AGENT, ...args]);
    expect(faultCodes(manifest)).toEqual([code]);
    expect([manifest.ok, summary.ok, summary.groups.prompt]).toEqual([false, false, []]);
  });

  it("if the command cannot start", async () => {
    const script = join(scratchFolder(), "script");
    writeFileSync(script, "#!/no/such/interpreter\n", { mode: 0o755 });
    const { manifest, summary, read } = await captured([script]);
    expect(faultCodes(manifest)).toEqual(["command-failed", "no-agent-request"]);
    expect(read("stderr.txt")).toContain("ENOENT");
    expect(summary.executable.version).toBeNull();
  });
});

describe("processes", () => {
  async function withChildren(args, options = {}) {
    const file = join(scratchFolder(), "pids");
    const started = performance.now();
    const result = await captured([FAKE_AGENT, ...args, "pids", file], options);
    return { ...result, pids: JSON.parse(readFileSync(file, "utf8")), seconds: (performance.now() - started) / 1000 };
  }

  it("all end at the time limit, in the command's group or not, and the manifest is still written", async () => {
    const { manifest, pids, read } = await withChildren(["hang", "spawn", "grouped,detached"], { timeoutMs: 3000 });
    expect(faultCodes(manifest)).toEqual(["timeout"]);
    expect(read("system.md")).toContain("fake family");
    await expect.poll(() => stillRunning(pids)).toBe(0);
  });

  it("that a successful command leaves behind are ended", async () => {
    const { manifest, pids } = await withChildren(["spawn", "grouped"]);
    expect(manifest.ok).toBe(true);
    await expect.poll(() => stillRunning(pids)).toBe(0);
  });

  it("that got away with the command's pipes do not hold up the capture", async () => {
    const { manifest, pids, read, seconds } = await withChildren(["spawn", "detached"]);
    process.kill(pids[1]);
    expect(seconds).toBeLessThan(20);
    expect(manifest.ok).toBe(true);
    expect(JSON.parse(read("stdout.txt")).args).toContain("detached");
  });
});
