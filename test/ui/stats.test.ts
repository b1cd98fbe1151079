import { expect, it } from "vitest";
import { openApp } from "../support/app.ts";
import { describeInChromium, eventually, field, HOSTILE, region, textOf, visit } from "./browser.ts";

describeInChromium("the stats view", () => {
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
    const builds = page.locator(".totals .figure").first();
    await textOf(builds).toBe("2");
    await field(page, "Agent").selectOption(HOSTILE);
    await textOf(builds).toBe("1");
    expect(await page.getByRole("rowheader").allTextContents()).toEqual([HOSTILE]);
  });
});
