import { expect, it } from "vitest";
import { openApp } from "../support/app.ts";
import { describeInChromium, eventually, visit } from "./browser.ts";
import { PLAIN_HOST } from "./chromium.ts";

describeInChromium("/docs", () => {
  it.each([
    ["with no token set", undefined, "127.0.0.1"],
    ["with a token set", "s3cret", "127.0.0.1"],
    ["over plain HTTP off localhost", "s3cret", PLAIN_HOST],
  ])("renders every operation %s", async (_, token, host) => {
    const { app, listen } = await openApp(undefined, { token });
    const page = await visit(`${(await listen()).replace("127.0.0.1", host)}/docs`);
    const operations = Object.entries(app.swagger().paths ?? {}).flatMap(([path, item]) =>
      Object.keys(item).map(() => path),
    );
    const shown = () => page.locator("[data-path]").evaluateAll((all) => all.map((it) => it.dataset.path).sort());
    await eventually(shown).toEqual(operations.sort());

    await page.locator('[data-path="/build"]').click();
    await page.locator(".opblock.is-open .body-param__example", { hasText: '"agent"' }).waitFor();
    expect(await page.locator(".errors-wrapper").count()).toBe(0);
  });
});
