import { execa } from "execa";
import { describe, expect, it } from "vitest";
import { linesOf } from "../conversation/shapes.ts";
import * as limits from "../providers/limits.ts";
import { startProviders } from "../providers/mock.ts";
import { openApp } from "../support/app.ts";

const token = "a-token-that-is-long-enough";

/** Nothing but the path is inherited, so no real key, address or proxy can reach an example. */
async function run(command: string, args: string[], env = {}) {
  const PROMPTGATE_URL = await (await openApp(undefined, { token })).listen();
  const all = { PATH: process.env.PATH, PROMPTGATE_URL, PROMPTGATE_TOKEN: token, ...env };
  return execa(command, args, { extendEnv: false, env: all });
}

describe("the examples", () => {
  it("the orchestrator runs a chat, a child, a heartbeat and a cron job, each in its mode", async () => {
    const { url, accepted } = await startProviders();
    const { stdout, stderr } = await run(process.execPath, ["examples/orchestrator.ts"], {
      ANTHROPIC_BASE_URL: url,
      ANTHROPIC_API_KEY: "none",
      OPENAI_BASE_URL: `${url}/v1`,
      OPENAI_API_KEY: "none",
    });
    expect(stderr).toBe("");
    expect(stdout.replace(/, \d+ tokens/g, "").split("\n")).toEqual([
      "agent:assistant:main: full: Done.",
      "agent:assistant:main: full: Done.",
      "agent:assistant:subagent:trains: task: Done.",
      "agent:assistant:heartbeat: minimal: Done.",
      "agent:assistant:cron:briefing: task: Done.",
      "5 calls are in the bill.",
    ]);
    const [first, second, child] = accepted;
    expect(second.system).toEqual(first.system);
    expect(second.messages.map(({ role }) => role)).toEqual(["user", "assistant", "user", "system"]);
    expect(child.tools.map(({ name }) => name)).toEqual(["read", "web_search"]);
  });

  it("the Python script's second request has the new recall, and extends the first", async () => {
    const bodies = (await run("python3", ["examples/build.py"])).stdout.split("\n").map((line) => JSON.parse(line));
    for (const body of bodies) {
      limits.anthropic(body);
      expect(limits.findAll(body, "cache_control")).toHaveLength(3);
    }
    const [first, second] = bodies.map(linesOf);
    expect(second.slice(0, first.length)).toEqual(first);
    expect(second.at(-1)).toMatch(/^system: .*on Friday/s);
  });

  it("the Python script names the cause of a refusal", async () => {
    await expect(run("python3", ["examples/build.py"], { PROMPTGATE_TOKEN: "wrong" })).rejects.toMatchObject({
      stderr: expect.stringMatching(/^unauthorized: /),
    });
  });
});
