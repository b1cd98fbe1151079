import { spawn } from "node:child_process";
import { once } from "node:events";
import { text } from "node:stream/consumers";
import { describe, expect, it } from "vitest";
import { openGate, tempFolder } from "../support/catalog.ts";
import { CLI } from "../support/launch.ts";
import { AS_TERMINAL, promptgate, section } from "./harness.ts";

describe("promptgate preview", () => {
  it("prints the three layers alone on stdout, and warnings on stderr", async () => {
    const cwd = tempFolder({
      "catalog/agents/a/agent.yaml": "builtins: false\npinnedSkills: [gone]",
      "catalog/agents/a/sections/own.md": section("modes: [full]", "Own."),
    });
    const result = await promptgate(["preview", "--agent", "a", "--env", "cwd=/a=b", "--now", "noon"], {
      cwd,
      env: { PROMPTGATE_TEMPLATES: "catalog" },
    });
    expect(result.stdout).toBe("Own.\n\n# Environment\n\n- cwd: /a=b\n\nCurrent time: noon\n");
    expect(result.stderr).toMatch(/^warning: agent a: .*"gone".*\[pinned-skill-missing\]\n$/);
    expect(result.exitCode).toBe(0);
  });

  it("gives the library's reply for the request that its flags spell, over one from stdin", async () => {
    const cwd = tempFolder({ "AGENTS.md": "Use tabs.", "notes.txt": "Likes tea." });
    const sent = { agent: "assistant", mode: "full", budget: { turn: 400 }, context: { environment: { os: "linux" } } };
    const flags = `--request - --agent coder --mode task --model claude-opus-5-5 --tools read,edit --tools bash --plan
      --unattended --session-key agent:coder:main --run-kind cron --audience private --budget prefix=700
      --format anthropic --retention long --file AGENTS.md --memory notes.txt --skill pdf=PDFs --env cwd=/srv
      --var team=a --now noon --notes hello`;
    const { stdout } = await promptgate(["preview", ...flags.split(/\s+/)], {
      cwd,
      input: `\uFEFF${JSON.stringify(sent)}\r\n`,
    });
    const expected = await (await openGate()).preview({
      agent: "coder",
      mode: "task",
      model: "claude-opus-5-5",
      tools: ["read", "edit", "bash"],
      plan: true,
      unattended: true,
      sessionKey: "agent:coder:main",
      runKind: "cron",
      audience: "private",
      budget: { prefix: 700, turn: 400 },
      format: "anthropic",
      retention: "long",
      context: {
        files: [{ path: "AGENTS.md", content: "Use tabs." }],
        memory: "Likes tea.",
        skills: [{ name: "pdf", description: "PDFs" }],
        environment: { os: "linux", cwd: "/srv" },
        vars: { team: "a" },
        now: "noon",
        notes: "hello",
      },
    });
    expect(JSON.parse(stdout)).toEqual({ ...expected, receipt: expect.any(String) });
  });

  it("reads a request as PowerShell saves it", async () => {
    const cwd = tempFolder({ "r.json": Buffer.from('\uFEFF{"agent": {"id": "Zoë"}, "mode": "none"}\r\n', "utf16le") });
    expect((await promptgate(["preview", "--request", "r.json"], { cwd })).stdout).toBe("You are Zoë, an AI agent.\n");
  });

  it("explains a child that inherits from the request in --parent", async () => {
    const cwd = tempFolder({ "parent.json": JSON.stringify({ agent: "coder", plan: true, tools: ["read"] }) });
    const flags = "--agent coder --role general --parent parent.json --tools read,bash --explain";
    const { stdout } = await promptgate(["preview", ...flags.split(" ")], { cwd });
    expect(stdout).toMatch(/^Removed +bash \(parent-lacks\)$/m);
    expect(stdout).toMatch(/^plan +prefix +\d+$/m);
    expect(stdout).toMatch(/^shell +prefix +- +Needs a tool for shell \(such as bash, .*\)\.$/m);
  });

  it("loads no tokenizer for the bare prompt, and no catalog for --help", async () => {
    const loadedBy = async (...args: string[]) =>
      (await promptgate(args, { env: { NODE_DEBUG: "module,esm" } })).stderr;
    const [bare, help] = await Promise.all([loadedBy("preview", "--agent", "coder"), loadedBy("--help")]);
    expect(bare).toContain("node_modules/liquidjs");
    expect(bare).not.toMatch(/node_modules\/(?:js-tiktoken|fastify)/);
    expect(new Set(help.match(/(?<=node_modules\/)[\w-]+/g))).toEqual(new Set(["commander"]));
  });

  it("ends quietly when the reader closes the pipe", async () => {
    const child = spawn(process.execPath, [CLI, "preview", "--agent", "coder"], { env: {} });
    child.stdout.destroy();
    const [stderr, [code]] = await Promise.all([text(child.stderr), once(child, "close")]);
    expect({ stderr, code }).toEqual({ stderr: "", code: 0 });
  });

  it("keeps a file's control characters in a pipe, and spells them out on a terminal", async () => {
    const args = ["preview", "--agent", "coder", "--notes", "a\u001b[2J\u009bb"];
    const [piped, shown] = await Promise.all([promptgate(args), promptgate(args, { env: AS_TERMINAL })]);
    expect(piped.stdout).toContain("a\u001b[2J\u009bb");
    expect(shown.stdout).toContain("a\\u001b[2J\\u009bb");
  });
});

describe("a refusal", () => {
  it.each([
    ["preveiw", 2, "Did you mean preview?"],
    ["preview --agnet coder", 2, "Did you mean --agent?"],
    ["preview --agent coder --mode tsak", 2, "Did you mean task?"],
    ["preview --agent coder --budget 500", 2, "such as prefix=6000"],
    ["preview --request - --context -", 2, "only one flag can read stdin"],
    ["compare", 2, "give --agent"],
    ["preview --agent asistant", 1, "Did you mean assistant?"],
    ["preview --agent coder --role reviwer", 1, "Did you mean reviewer?"],
    ["preview --request missing.json", 1, "missing.json: no such file"],
    ["preview --request broken.json", 1, "broken.json:3: is not valid JSON: remove the comma"],
    ["preview --request comment.json", 1, "comment.json:2: is not valid JSON: JSON takes no comments"],
    ["preview --request fenced.json", 1, "fenced.json:1: is not valid JSON: remove the Markdown fence"],
    ["preview --request curly.json", 1, 'curly.json:2: is not valid JSON: a quote must be a plain "'],
    ["preview --request short.json", 1, "short.json:1: is not valid JSON: it ends too soon"],
    ["preview --request wide.json", 1, "wide.json: is not UTF-8"],
    ["preview --request large.json", 1, "large.json: is larger than 2 MiB"],
  ])("of `%s` exits with %i and says: %s", async (command, exitCode, words) => {
    const cwd = tempFolder({
      "broken.json": '{\n"agent": "coder",\n}',
      "comment.json": '{\n// ours\n"agent": "coder"}',
      "fenced.json": '```json\n{"agent": "coder"}\n```',
      "curly.json": "{\n“agent”: “coder”}",
      "short.json": '{"agent": "coder"',
      "wide.json": Buffer.from('{"agent":"coder"}', "utf16le"),
      "large.json": " ".repeat(2 ** 21 + 1),
    });
    expect(await promptgate(command.split(" "), { cwd })).toEqual({
      exitCode,
      stdout: "",
      stderr: expect.stringContaining(words),
    });
  });
});
