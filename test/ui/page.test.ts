import type { Locator, Page } from "playwright-core";
import { expect, it } from "vitest";
import { sha256Of } from "../../src/access/grant.ts";
import { openApp } from "../support/app.ts";
import { tempFolder } from "../support/catalog.ts";
import { describeInChromium, eventually, field, region, textOf, unlock, visit } from "./browser.ts";

const TOKENS = { token: "full-secret", readToken: "read-secret" };

async function tabTo(page: Page, target: Locator) {
  for (let presses = 0; presses < 40; presses++) {
    if (await target.evaluate((element) => element === document.activeElement)) return;
    await page.keyboard.press("Tab");
  }
  throw new Error(`Tab does not reach ${target}`);
}

describeInChromium("the admin page", () => {
  it("asks for the token, keeps it for the tab and out of every address, and forgets it", async () => {
    const { listen } = await openApp(undefined, TOKENS);
    const page = await visit(`${await listen()}/ui`, { failures: ["401 /access"] });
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

    await field(page, "Plan only").check();
    await page.getByRole("button", { name: "Forget token" }).click();
    await field(page, "Token").waitFor();
    expect(await region(page, "Prompt").count()).toBe(0);
    expect(await page.evaluate(() => sessionStorage.length)).toBe(0);
  });

  it("opens stats and sessions to the read token, offers it nothing that would be refused, and keeps it after a typing mistake", async () => {
    const { listen, service } = await openApp(undefined, TOKENS);
    await service.sessions.pin("nightly", "task");
    const page = await visit(`${await listen()}/ui`, { failures: ["401 /access"] });
    await unlock(page, TOKENS.readToken);
    await page.getByText("No builds yet").waitFor();

    await page.getByRole("link", { name: "Sessions" }).click();
    await page.getByRole("link", { name: "nightly" }).click();
    await textOf(region(page, "Session")).toContain("Set by hand");
    expect(await region(page, "Session").getByRole("button").count()).toBe(0);

    await page.getByRole("link", { name: "Preview" }).click();
    await page.getByText("Previews need a token that can build").waitFor();
    await unlock(page, "full-secert");
    await textOf(page.getByRole("alert")).toContain("refused");
    await page.getByRole("link", { name: "Stats" }).click();
    await page.getByText("No builds yet").waitFor();
    await page.getByRole("link", { name: "Preview" }).click();
    await unlock(page, TOKENS.token);
    await region(page, "Prompt").waitFor();
  });

  it("opens to a token of the access file what its entry says, in its own tenant", async () => {
    const entry = (name: string, can: string[]) => ({ name, sha256: sha256Of(name), tenant: "acme", can });
    const folder = tempFolder({
      "access.yaml": JSON.stringify([entry("builder", ["build"]), entry("support", ["read", "pin"])]),
    });
    const { listen, service } = await openApp(undefined, { access: `${folder}/access.yaml` });
    await service.sessions.pin("theirs", "task");
    await service.sessions.pin("ours", "task", { tenant: "acme" });
    const page = await visit(`${await listen()}/ui`, { failures: ["401 /access"] });
    await unlock(page, "builder");
    await region(page, "Prompt").waitFor();
    await textOf(page.getByRole("banner")).toContain("tenant acme");

    await page.getByRole("link", { name: "Sessions" }).click();
    await page.getByText("Sessions need a token that can read").waitFor();
    await unlock(page, "support");
    await page.getByRole("link", { name: "ours" }).click();
    await page.getByRole("button", { name: "Set pin" }).waitFor();
    expect([await page.getByText("theirs").count(), await field(page, "Tenant").count()]).toEqual([0, 0]);
  });

  it("works by keyboard alone", async () => {
    const { listen, service } = await openApp();
    await service.sessions.pin("nightly", "full");
    const page = await visit(`${await listen()}/ui`);
    await tabTo(page, page.getByRole("radio", { name: "full" }));
    await page.keyboard.press("ArrowDown");
    await textOf(region(page, "Prompt")).toContain("task mode");

    for (const name of ["Sessions", "nightly"]) {
      await tabTo(page, page.getByRole("link", { name }));
      await page.keyboard.press("Enter");
    }
    await tabTo(page, field(page, "Pin to"));
    for (const key of ["ArrowDown", "Tab", "Enter"]) await page.keyboard.press(key);
    await eventually(async () => (await service.sessions.get("nightly")).mode).toBe("task");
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
