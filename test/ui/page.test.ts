import { once } from "node:events";
import { createServer, request } from "node:http";
import type { AddressInfo } from "node:net";
import type { Locator, Page } from "playwright-core";
import { expect, it, onTestFinished } from "vitest";
import { openApp } from "../support/app.ts";
import { startServer } from "../support/server.ts";
import { describeInChromium, eventually, field, region, textOf, unlock, visit } from "./browser.ts";

const TOKENS = { token: "full-secret", readToken: "read-secret" };

/** Serves `target` under `prefix`, and nothing elsewhere. */
async function proxy(target: string, prefix: string) {
  const server = createServer((incoming, outgoing) => {
    const { url = "", method, headers } = incoming;
    if (!url.startsWith(`${prefix}/`)) return void outgoing.writeHead(404).end();
    const forwarded = request(target + url.slice(prefix.length), { method, headers }, (reply) =>
      reply.pipe(outgoing.writeHead(reply.statusCode ?? 502, reply.headers)),
    );
    incoming.pipe(forwarded.on("error", () => outgoing.destroy()));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}${prefix}`;
}

async function tabTo(page: Page, target: Locator) {
  for (let presses = 0; presses < 40; presses++) {
    if (await target.evaluate((element) => element === document.activeElement)) return;
    await page.keyboard.press("Tab");
  }
  throw new Error(`Tab does not reach ${target}`);
}

describeInChromium("the admin page", () => {
  it("works from the built service, behind a path prefix", async () => {
    const base = await proxy((await startServer()).url, "/tools/gate");
    const page = await visit(`${base}/ui#preview?agent=coder`);
    await textOf(region(page, "prefix text")).toContain("Coder");
    await page.getByRole("link", { name: "Sessions" }).click();
    await page.getByText("No sessions to show").waitFor();
    await page.getByRole("link", { name: "Stats" }).click();
    await page.getByText("No builds yet").waitFor();
    await page.getByRole("link", { name: "Preview" }).click();
    await eventually(() => page.url()).toBe(`${base}/ui/#preview?agent=coder`);
    await page.getByRole("link", { name: "API" }).click();
    await page.getByText("/resolve-mode", { exact: true }).waitFor();
  });

  it("asks for the token, keeps it for the tab and out of every address, and forgets it", async () => {
    const { listen } = await openApp(undefined, TOKENS);
    const page = await visit(`${await listen()}/ui`, { failures: ["401 /catalog"] });
    const addresses: string[] = [];
    page.on("request", (sent) => addresses.push(sent.url()));

    await unlock(page, "wrong");
    await textOf(page.getByRole("alert")).toContain("refused");
    await unlock(page, ` ${TOKENS.token} `);
    await region(page, "Prompt").waitFor();
    await page.reload();
    await region(page, "Prompt").waitFor();
    expect([...addresses, page.url(), JSON.stringify(await page.context().storageState())].join()).not.toContain(
      "secret",
    );

    await page.getByRole("button", { name: "Forget token" }).click();
    await field(page, "Token").waitFor();
    expect(await region(page, "Prompt").count()).toBe(0);
    expect(await page.evaluate(() => sessionStorage.length)).toBe(0);
  });

  it("opens stats and sessions to the read token, and offers it nothing that would be refused", async () => {
    const { listen, service } = await openApp(undefined, TOKENS);
    await service.sessions.pin("nightly", "task");
    const page = await visit(`${await listen()}/ui`, { failures: ["401 /catalog", "403 /catalog"] });
    await unlock(page, TOKENS.readToken);
    await page.getByText("No builds yet").waitFor();

    await page.getByRole("link", { name: "Sessions" }).click();
    await page.getByRole("link", { name: "nightly" }).click();
    await textOf(region(page, "Session")).toContain("Set by hand");
    expect(await region(page, "Session").getByRole("button").count()).toBe(0);

    await page.getByRole("link", { name: "Preview" }).click();
    await page.getByText("Previews need the full token").waitFor();
    await unlock(page, TOKENS.token);
    await region(page, "Prompt").waitFor();
  });

  it("says when the service is out of reach, and recovers", async () => {
    const { listen } = await openApp();
    const failures = ["/catalog", "/preview", "/ui/icon.svg"].map((path) => `ERR_INTERNET_DISCONNECTED ${path}`);
    const page = await visit(`${await listen()}/ui`, { failures });
    await region(page, "Prompt").waitFor();
    await page.context().setOffline(true);
    await field(page, "Agent").selectOption("coder");
    await eventually(() => page.getByRole("alert").count()).toBe(2);

    await page.context().setOffline(false);
    await page.getByRole("button", { name: "Try again" }).click();
    await textOf(region(page, "prefix text")).toContain("Coder");
    await eventually(() => page.getByRole("alert").count()).toBe(0);
  });

  it("works by keyboard alone", async () => {
    const { listen, service } = await openApp();
    await service.sessions.pin("nightly", "full");
    const page = await visit(`${await listen()}/ui`);
    await tabTo(page, page.getByRole("radio", { name: "full" }));
    await page.keyboard.press("ArrowDown");
    await textOf(region(page, "Prompt")).toContain("task mode");
    await tabTo(page, region(page, "prefix text"));
    await page.keyboard.press("End");
    await eventually(() => region(page, "prefix text").evaluate((text) => text.scrollTop)).toBeGreaterThan(0);

    for (const name of ["Sessions", "nightly"]) {
      await tabTo(page, page.getByRole("link", { name }));
      await page.keyboard.press("Enter");
    }
    await tabTo(page, field(page, "Pin to"));
    for (const key of ["ArrowDown", "Tab", "Enter"]) await page.keyboard.press(key);
    await eventually(async () => (await service.sessions.get("nightly")).mode).toBe("task");
  });

  it.each([320, 800, 1280])("fits every view in %i pixels, whatever the length of its data", async (width) => {
    const long = "w".repeat(200);
    const { listen, post } = await openApp({ "agents/assistant/AGENTS.md": long });
    for (const plan of [false, true])
      await post("/build", { agent: { id: long }, sessionKey: long, model: long, plan });
    const url = await listen();
    const page = await visit(`${url}/ui`, { viewport: { width, height: 700 } });
    const views = { [`preview?tools=${long}`]: ".layer", [`sessions?key=${long}`]: ".timeline", stats: ".prefixes" };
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

  it("follows the system's light or dark scheme", async () => {
    const { listen } = await openApp();
    const page = await visit(`${await listen()}/ui`);
    const inkIsLighter = () =>
      page.evaluate(() => {
        const { color, backgroundColor } = getComputedStyle(document.body);
        const red = (rgb: string) => Number(/\d+/.exec(rgb)?.[0]);
        return red(color) > red(backgroundColor);
      });
    expect(await inkIsLighter()).toBe(false);
    await page.emulateMedia({ colorScheme: "dark" });
    expect(await inkIsLighter()).toBe(true);
  });
});
