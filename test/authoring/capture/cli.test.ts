import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Command } from "commander";
import { execa } from "execa";
import { expect, it } from "vitest";
import { PRESETS } from "../../../src/authoring/capture/presets.ts";
import { addCaptureCommand } from "../../../src/cli/capture.ts";
import { FAKE_AGENT, fixture, scratchFolder, stillRunning } from "./harness.ts";

const start = (...args) => execa(process.execPath, [fixture("program.ts"), "capture", ...args], { reject: false });

function newProgram() {
  const program = new Command().enablePositionalOptions().exitOverride();
  program.configureOutput({ writeErr() {} });
  addCaptureCommand(program);
  return program;
}

const parse = (...args) => newProgram().parseAsync(["capture", ...args], { from: "user" });

it("exits 0 with the groups, and leaves what follows -- to the CLI", async () => {
  const out = join(scratchFolder(), "new", "out");
  const models = ["--model", "oak-1", "--model", "oak-2"];
  const { exitCode, stdout } = await start("claude", ...models, "--binary", FAKE_AGENT, "--out", out, "--", "--json");
  expect(exitCode).toBe(0);
  expect(stdout).toMatch(/prompt +\[oak-1, oak-2\]/);
  expect(JSON.parse(readFileSync(join(out, "2-oak-2/manifest.json"), "utf8")).args.at(-1)).toBe("--json");
});

it("exits 1 for a run that is no evidence, and prints the summary as JSON on request", async () => {
  const { exitCode, stdout } = await start(
    "--json",
    "--out",
    join(scratchFolder(), "o"),
    "--",
    FAKE_AGENT,
    "side-only",
  );
  expect(exitCode).toBe(1);
  expect(JSON.parse(stdout).runs).toMatchObject([{ faults: [{ code: "no-agent-request" }] }]);
});

it("ends the command on Ctrl-C, writes its manifest and starts no further model", async () => {
  const folder = scratchFolder();
  const [out, pids] = [join(folder, "out"), join(folder, "pids")];
  const flags = ["--model", "a", "--model", "b", "--binary", FAKE_AGENT, "--out", out];
  const running = start("codex", ...flags, "--", "hang", "spawn", "grouped", "pids", pids);
  await expect.poll(() => readFileSync(pids, "utf8"), { timeout: 30_000 }).toContain("]");
  const started = JSON.parse(readFileSync(pids, "utf8"));
  expect(await stillRunning(started)).toBe(2);
  running.kill("SIGINT");

  expect((await running).exitCode).toBe(1);
  expect(readFileSync(join(out, "1-a/manifest.json"), "utf8")).toContain('"interrupted"');
  expect(existsSync(join(out, "2-b"))).toBe(false);
  await expect.poll(() => stillRunning(started)).toBe(0);
});

it.each([
  [["codex"], /needs --model/],
  [["codex", "--model", ""], /needs a model's id/],
  [["codx", "--model", "m"], /need a preset \(codex, claude, agy\)/],
  [["constructor", "--model", "m"], /need a preset/],
  [["codex", "--model", "m", "--binary", "./no/such/file"], /neither an executable file nor/],
  [["--", fixture("sdk-agent.mjs")], /neither an executable file nor/],
])("exits 2 for %j and writes nothing", async (args, message) => {
  const out = join(scratchFolder(), "out");
  const error = { exitCode: 2, message: expect.stringMatching(message) };
  await expect(parse("--out", out, ...args)).rejects.toMatchObject(error);
  expect(existsSync(out)).toBe(false);
});

it("exits 2 for a folder that exists, and leaves it as it was", async () => {
  const out = scratchFolder();
  writeFileSync(join(out, "summary.json"), "mine");
  const error = { exitCode: 2, message: expect.stringContaining("must be a new folder") };
  await expect(parse("--out", out, "--", FAKE_AGENT)).rejects.toMatchObject(error);
  expect(readdirSync(out)).toEqual(["summary.json"]);
  expect(readFileSync(join(out, "summary.json"), "utf8")).toBe("mine");
});

it.each(["0", "soon", "3601"])("refuses the time limit %j", async (seconds) => {
  const out = join(scratchFolder(), "out");
  await expect(parse("--timeout", seconds, "--out", out, FAKE_AGENT)).rejects.toThrow(/number of seconds/);
});

it("names every preset in its help", () => {
  expect(newProgram().commands[0].helpInformation()).toContain(`(${Object.keys(PRESETS).join(", ")})`);
});
