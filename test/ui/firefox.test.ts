/** Playwright drives only its own build of Firefox. Puppeteer drives the one that people have. */
import { launch, type Page } from "puppeteer-core";
import { expect, it, onTestFinished } from "vitest";
import which from "which";
import { describeWith, eventually, serve } from "./browser.ts";
import { PLAIN_HOST } from "./chromium.ts";

const FIREFOX = which.sync("firefox-esr", { nothrow: true }) ?? which.sync("firefox", { nothrow: true });

async function openFirefox() {
  const browser = await launch({
    browser: "firefox",
    executablePath: FIREFOX ?? "firefox",
    defaultViewport: { width: 1366, height: 768 },
    timeout: 60_000,
    // It looks up no name, and so reaches no host, but for the one that stands for loopback.
    extraPrefsFirefox: {
      "network.dns.localDomains": PLAIN_HOST,
      "network.dns.disabled": true,
      "network.proxy.type": 0,
    },
  });
  onTestFinished(() => browser.close());
  return browser.newPage();
}

const textIn = (page: Page, label: string) =>
  eventually(() => page.evaluate((name) => document.querySelector(`[aria-label="${name}"]`)?.textContent ?? "", label));
const click = (page: Page, text: string) =>
  page.locator(`::-p-xpath(//*[self::a or self::button][.="${text}"])`).click();

describeWith("Firefox", FIREFOX, "the page in Firefox", () => {
  it("does the three jobs, over plain HTTP and with a token", { timeout: 180_000 }, async () => {
    const { url, service } = await serve(undefined, { token: "s3cret" });
    const request = { agent: "assistant", sessionKey: "agent:assistant:dm:Ann", model: "claude-sonnet-4-6" };
    const { facts } = await service.build(request);
    await service.reportUsage({ reports: [{ receipt: facts.receipt, usage: { input_tokens: 100_000 } }] });

    const page = await openFirefox();
    const faults: unknown[] = [];
    page.on("pageerror", (error) => faults.push(error));
    await page.goto(url.replace("127.0.0.1", PLAIN_HOST));
    await page.evaluate(() => addEventListener("securitypolicyviolation", (it) => reportError(it.violatedDirective)));
    await page.locator("input[type=password]").fill("s3cret");
    await page.keyboard.press("Enter");
    await textIn(page, "prefix text").toContain("You are Assistant");

    await click(page, "Edit JSON");
    await page
      .locator("textarea[aria-label='Request as JSON']")
      .fill(JSON.stringify({ ...request, context: { notes: "Mind the gate." } }));
    await textIn(page, "turn text").toContain("Mind the gate.");
    await click(page, "Copy as curl");
    const selected = () =>
      page.evaluate(({ value, selectionStart, selectionEnd } = document.activeElement) =>
        value?.slice(selectionStart, selectionEnd),
      );
    await eventually(selected).toMatch(/^curl .*Mind the gate\."}}'$/s);
    expect(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth)).toBe(true);

    await click(page, "Sessions");
    await page.locator("input[type=search]").fill("ann");
    await click(page, request.sessionKey);
    await click(page, "Release…");
    await click(page, "Release pin");
    await textIn(page, "Session").toContain("This key has no pin");

    await click(page, "Stats");
    await textIn(page, "Totals of the bill").toContain("$0.30");
    expect(faults).toEqual([]);
  });
});
