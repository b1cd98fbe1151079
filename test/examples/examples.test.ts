import { execa } from "execa";
import { describe, expect, it } from "vitest";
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
    ]);
    const [first, second, child] = accepted;
    expect(second.system).toEqual(first.system);
    expect(second.messages).toHaveLength(3);
    expect(child.tools.map(({ name }) => name)).toEqual(["read", "web_search"]);
  });

  it("the Python script makes a request within Anthropic's limits", async () => {
    const body = JSON.parse((await run("python3", ["examples/build.py"])).stdout);
    limits.anthropic(body);
    expect(limits.findAll(body, "cache_control")).toHaveLength(2);
    expect(body.messages[0].content[1].text).toMatch(/\d{4}-\d\d-\d\dT/);
  });

  it("the Python script names the cause of a refusal", async () => {
    await expect(run("python3", ["examples/build.py"], { PROMPTGATE_TOKEN: "wrong" })).rejects.toMatchObject({
      stderr: expect.stringMatching(/^unauthorized: /),
    });
  });
});
