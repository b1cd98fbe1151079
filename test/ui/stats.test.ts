import { expect, it } from "vitest";
import { openApp } from "../support/app.ts";
import { numberedLines } from "../support/prompts.ts";
import { freePort } from "../support/redis.ts";
import { cells, describeInChromium, eventually, field, HOSTILE, region, serve, textOf, visit } from "./browser.ts";

// $3 a million tokens, a write at 1.25 times that, and a read at a tenth.
const CHAT = { agent: "bot", sessionKey: "agent:bot:main", model: "claude-sonnet-4-6", format: "anthropic" };
const FILES = { "agents/bot/AGENTS.md": numberedLines("Work", 400) };

async function call(post, request: object, plain: number, read = 0, written = 0) {
  const { receipt } = (await post("/build", { ...CHAT, ...request })).json();
  const usage = { input_tokens: plain, cache_read_input_tokens: read, cache_creation_input_tokens: written };
  expect((await post("/usage", { reports: [{ receipt, usage }] })).statusCode).toBe(204);
  return receipt;
}

describeInChromium("the stats view", () => {
  it("gives the bill beside one prompt's, its misses by cause, and what it leaves out", async () => {
    let now = 0;
    const { url, post, app } = await serve(FILES, { clock: () => now++ });
    const after = await call(post, {}, 0, 0, 200_000);
    await call(post, { after, tools: ["read"] }, 0, 0, 200_000);
    await call(post, { sessionKey: "cron:a" }, 100_000);
    await call(post, { sessionKey: "cron:b", model: "house-1" }, 100_000);
    await post("/build", { ...CHAT, sessionKey: "unreported" });
    const { bill } = (await app.inject("/stats")).json();
    const onePrompt = ({ withOnePrompt }) => `$${withOnePrompt.dollars.toFixed(2)}`;
    const page = await visit(`${url}/ui/#stats`);

    await textOf(region(page, "Totals of the bill")).toContain(
      `Input bill reported$1.80for 3 of 4 callsWith one prompt estimate${onePrompt(bill)}`,
    );
    const table = region(page, "Where the money goes");
    await cells(table, "full").toEqual(["$1.50", onePrompt(bill.modes.full), expect.any(String), "2", "0%"]);
    await cells(table, "cron").toEqual(["partial $0.30", onePrompt(bill.runKinds.cron), expect.any(String), "2", "0%"]);
    await cells(table, "house-1").toEqual(["no price", "–", "–", "1", "0%"]);
    await textOf(region(page, "Cache misses by cause")).toContain("Other tools$0.69 1 call, 200K tokens");
    await textOf(region(page, "What to change")).toMatch(/\$0\.69A change of tools.*inputPrice/);
    await textOf(page.getByRole("status")).toMatch(
      /partial.*1 reported call and 1 build.*house-1.*4 calls, after 5 builds/,
    );
  });

  it("says first that modes lose money, and that without reports each dollar is an estimate", async () => {
    let minute = 0;
    const { url, post } = await serve(FILES, { clock: () => minute * 60_000 });
    for (; minute < 200; minute += 4)
      await post("/build", { ...CHAT, sessionKey: minute % 20 ? "agent:bot:heartbeat" : `cron:${minute}` });
    const page = await visit(`${url}/ui/#stats`);
    await textOf(page.locator(".results > *").first()).toMatch(
      /^What to change.*?bot modes lose money\$.*mode: "full"/,
    );
    await page.getByText("every dollar here is an estimate").waitFor();
    expect(await page.locator(".basis.reported").count()).toBe(0);
  });

  it("chooses a tenant, and compares it with another", async () => {
    const { url, post } = await serve(FILES);
    await call(post, {}, 10_000);
    for (const tenant of ["acme", "acme"]) await call(post, { tenant }, 100_000);
    await call(post, { tenant: "globex" }, 50_000);
    const page = await visit(`${url}/ui/#stats`);
    await textOf(region(page, "Totals of the bill")).toContain("reported$0.03");
    await field(page, "Tenant").selectOption("acme");
    await textOf(region(page, "Totals of the bill")).toContain("reported$0.60");

    await field(page, "Compare with").selectOption("globex");
    await cells(page, "Input bill reported").toEqual(["$0.60", "$0.15", ""]);
    await cells(page, "Input bill, 1,000 calls reported").toEqual(["$300.00", "$150.00", "50% less"]);
    await field(page, "Compare with").selectOption("(default)");
    await cells(page, "Input bill reported").toEqual(["$0.60", "$0.03", ""]);
  });

  it("compares a rollout's two sides, and narrows the bill to one", async () => {
    const rollout = {
      "agents/bot/agent.yaml": "rollout: { agent: next, share: 0.5 }",
      "agents/next/AGENTS.md": "Work.",
    };
    const { url, post, preview } = await serve({ ...FILES, ...rollout });
    const moved: string[] = [];
    for (const sessionKey of "abcdefghij") {
      const isMoved = (await preview({ ...CHAT, sessionKey })).builtFrom === "next";
      if (isMoved) moved.push(sessionKey);
      await call(post, { sessionKey }, isMoved ? 100_000 : 400_000);
    }
    const page = await visit(`${url}/ui/#stats`);
    const table = region(page, "Rollout from bot to next");
    await cells(table, "Builds").toEqual([`${10 - moved.length}`, `${moved.length}`, ""]);
    await cells(table, "Input bill, 1,000 calls reported").toEqual(["$1,200.00", "$300.00", "75% less"]);
    await field(page, "Side of a rollout").selectOption("bot, moved to next");
    await textOf(region(page, "Totals of the bill")).toContain(`reported$${(0.3 * moved.length).toFixed(2)}`);

    await page.goto(`${url}/ui/#sessions?key=${moved[0]}`);
    await page.getByText("Preview with this key").click();
    await textOf(region(page, "Prompt")).toContain("built from next, by a rollout");
  });

  it("says that the figures are partial while Redis is out of reach", async () => {
    const { url, post } = await serve(FILES, { redis: `redis://127.0.0.1:${await freePort()}` });
    await call(post, {}, 1000);
    const page = await visit(`${url}/ui/#stats`);
    await textOf(page.getByRole("status")).toContain("partialRedis is out of reach");
  });

  it("charts tokens and savings to scale, and gives each prefix's verdict", async () => {
    const { listen, post, service } = await openApp(undefined, { clock: () => 1_800_000_000_000 });
    const page = await visit(`${await listen()}/ui/#stats`);
    await page.getByText("No builds yet").waitFor();

    for (const mode of ["full", "full", "full", "minimal"])
      await post("/build", { agent: "assistant", mode, model: "claude-haiku-5" });
    await page.getByRole("button", { name: "Refresh" }).click();
    await eventually(() => region(page, "Prefixes").locator("summary").allTextContents()).toEqual([
      "Repays its cache",
      "Below the minimum",
    ]);

    const { modes, prefixes } = await service.stats(undefined);
    const [full, minimal, saved] = await region(page, "Tokens sent and saved")
      .locator(".track span")
      .evaluateAll((bars) => bars.map((bar) => bar.getBoundingClientRect().width));
    expect(minimal / full).toBeCloseTo(modes.minimal.tokens.total / modes.full.tokens.total, 2);
    expect(saved / full).toBeCloseTo(modes.minimal.tokensSaved / modes.full.tokens.total, 2);

    await page.getByText("Repays its cache").click();
    expect(await page.getByText(prefixes[0].reason).isVisible()).toBe(true);
  });

  it("narrows to one agent, whose hostile id stays text", async () => {
    const { listen, post } = await openApp();
    await post("/build", { agent: "coder" });
    await post("/build", { agent: { id: HOSTILE } });
    const page = await visit(`${await listen()}/ui/#stats`);
    const builds = region(page, "Totals of builds").locator(".figure").first();
    await textOf(builds).toBe("2");
    await field(page, "Agent").selectOption(HOSTILE);
    await textOf(builds).toBe("1");
    expect(await page.getByRole("rowheader").allTextContents()).toEqual([HOSTILE]);
  });
});
