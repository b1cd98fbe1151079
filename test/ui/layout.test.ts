import { expect, it } from "vitest";
import { openApp } from "../support/app.ts";
import { button, describeInChromium, eventually, isInSight, region, row, serve, visit } from "./browser.ts";

describeInChromium("the page's layout", () => {
  it.each([320, 800, 1280])("fits every view in %i pixels, whatever the length of its data", async (width) => {
    const long = "w".repeat(200);
    const { listen, post } = await openApp({ "agents/assistant/AGENTS.md": long });
    for (const plan of [false, true])
      await post("/build", { agent: { id: long }, sessionKey: long, model: long, plan });
    const url = await listen();
    const page = await visit(`${url}/ui`, { viewport: { width, height: 700 } });
    const views = {
      [`preview?tools=${long}`]: ".layer",
      [`sessions?key=${long}`]: ".timeline",
      "stats?against=(default)": ".comparison",
    };
    for (const [address, last] of Object.entries(views)) {
      await page.goto(`${url}/ui/#${address}`);
      await page.locator(last).first().waitFor();
      await page.locator("[aria-busy=false]").waitFor();
      const spilling = await page
        .locator("html, .card")
        .evaluateAll((all) => all.filter((box) => box.scrollWidth > box.clientWidth).map((box) => box.className));
      expect(spilling, address).toEqual([]);
    }
  });

  it.each([
    [1366, 650],
    [960, 700],
  ])("has the prompt within reach in %i by %i pixels, from its first line to its last", async (width, height) => {
    const { url } = await serve();
    const page = await visit(`${url}/ui`, { viewport: { width, height } });
    const text = region(page, "prefix text");
    await text.waitFor();
    expect(await isInSight(text)).toBe(true);

    await page.evaluate(() => scrollTo(0, 2000));
    expect(await isInSight(region(page, "prefix layer").locator("header"))).toBe(true);
    await page.evaluate(() => scrollTo(0, document.body.scrollHeight));
    const end = await text.locator("pre").evaluate((pre) => pre.getBoundingClientRect().bottom);
    expect([end > 0, end < height]).toEqual([true, true]);

    if (width < 1366) await button(page, "Sections").click();
    await button(page, /unused sections/).click();
    await region(page, "Sections").evaluate((card) => card.scrollIntoView());
    await region(page, "Sections by mode").evaluate((box) => box.scrollTo(0, 300));
    expect(await isInSight(row(page, "identity"))).toBe(false);
    expect(await isInSight(page.getByRole("columnheader", { name: "minimal" }))).toBe(true);
  });

  it("shows only the sections that an agent uses, with their whole ids", async () => {
    const ids = ["01-opening", "02-how-to-answer-questions-about-berths-and-moorings"];
    const sections = ids.map((id) => [
      `agents/a/sections/${id}.md`,
      "---\nmodes: [full, task, minimal, none]\n---\nText.",
    ]);
    const { url } = await serve({ "agents/a/agent.yaml": "builtins: false", ...Object.fromEntries(sections) });
    const page = await visit(`${url}/ui/#preview?agent=a`);
    const headers = region(page, "Sections").locator("th[scope=row]");
    await eventually(() => headers.allTextContents()).toEqual(ids);
    expect(await headers.evaluateAll((all) => all.filter((th) => th.scrollWidth > th.clientWidth))).toEqual([]);
    await button(page, /unused sections/).click();
    expect(await headers.count()).toBeGreaterThan(25);
  });
});
