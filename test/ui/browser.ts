import type { Browser, BrowserContextOptions, Locator, Page } from "playwright-core";
import { beforeAll, describe, expect, onTestFinished } from "vitest";
import { openApp } from "../support/app.ts";
import type { Files } from "../support/catalog.ts";
import { CHROMIUM, launchChromium } from "./chromium.ts";

const PATIENCE_MS = 30_000;
let browser: Browser;

/** Where a program is missing, its tests are skipped with a notice. Under `CI=true` they run, and fail. */
export function describeWith(program: string, path: string | null | undefined, name: string, tests: () => void) {
  if (path || process.env.CI === "true") return void describe(name, tests);
  process.stderr.write(`Skipping the tests of ${name}: ${program} is not on PATH.\n`);
  describe.skip(name, tests);
}

export function describeInChromium(name: string, tests: () => void) {
  describeWith("Chromium", CHROMIUM, name, () => {
    beforeAll(async () => {
      browser = await launchChromium();
      return () => browser.close();
    });
    tests();
  });
}

interface VisitOptions extends BrowserContextOptions {
  /** Chromium logs every failed call as an error. These are the ones that the test provokes, as `401 /catalog`. */
  failures?: string[];
}

/** Opens a page. The test fails on a console error, a breach of the policy, a dialog or a request to another origin. */
export async function visit(url: string, { failures = [], ...options }: VisitOptions = {}) {
  const context = await browser.newContext({ viewport: { width: 1440, height: 900 }, ...options });
  context.setDefaultTimeout(PATIENCE_MS);
  const page = await context.newPage();
  const faults: string[] = [];

  page.on("pageerror", (error) => faults.push(error.message));
  page.on("dialog", (dialog) => faults.push(`dialog: ${dialog.message()}`));
  page.on("request", (request) => {
    if (new URL(request.url()).origin !== new URL(url).origin) faults.push(`request to ${request.url()}`);
  });
  page.on("console", (message) => {
    if (message.type() !== "error") return;
    const status = /^Failed to load resource: .*?(\d{3}|ERR_\w+)/.exec(message.text())?.[1];
    const fault = status ? `${status} ${new URL(message.location().url).pathname}` : message.text();
    if (!failures.includes(fault)) faults.push(fault);
  });
  await page.addInitScript(() =>
    addEventListener("securitypolicyviolation", (event) => console.error(`policy: ${event.violatedDirective}`)),
  );
  onTestFinished(async () => {
    await context.close();
    expect(faults).toEqual([]);
  });

  await page.goto(url);
  return page;
}

/** A service in this process, on a free port. `preview` gives what the API says, for the page to be held to. */
export async function serve(files?: Files, options = {}) {
  const { listen, post, service, app } = await openApp(files, options);
  const preview = async (request: object) => (await post("/preview", { agent: "assistant", ...request })).json();
  return { url: await listen(), preview, post, service, app };
}

export function eventually<T>(read: () => T | Promise<T>) {
  return expect.poll(read, { timeout: PATIENCE_MS, interval: 25 });
}

export function region(page: Page, name: string) {
  return page.getByRole("region", { name, exact: true });
}

export function field(page: Page, name: string) {
  return page.getByLabel(name, { exact: true }).and(page.locator("input, select, textarea"));
}

export function textOf(locator: Locator) {
  return eventually(() => locator.textContent());
}

export const prefix = (page: Page) => textOf(region(page, "prefix text"));

export function button(page: Page, name: string | RegExp) {
  return page.getByRole("button", { name, exact: true });
}

export function row(within: Page | Locator, header: string) {
  return within.getByRole("rowheader", { name: header, exact: true }).locator("..");
}

/** The cells of the row with this header. One that spans several columns is given once for each. */
export function cells(within: Page | Locator, header: string) {
  const all = row(within, header).locator("td");
  return eventually(() => all.evaluateAll((tds) => tds.flatMap((td) => Array(td.colSpan).fill(td.textContent.trim()))));
}

/** Whether the start of an element is in the window, with nothing over it. */
export function isInSight(locator: Locator) {
  return locator.evaluate((element) => {
    const { left, top } = element.getBoundingClientRect();
    return element.contains(document.elementFromPoint(left + 8, top + 8));
  });
}

export async function unlock(page: Page, token: string) {
  await field(page, "Token").fill(token);
  await page.keyboard.press("Enter");
}

/** Would load an image, run a script and close the element around it, if it were ever read as markup. */
export const HOSTILE = `</pre><img src=x onerror=alert(1)><script>alert(2)</script>&amp;"'`;
