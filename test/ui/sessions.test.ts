import type { Page } from "playwright-core";
import { expect, it } from "vitest";
import { openApp } from "../support/app.ts";
import {
  button,
  describeInChromium,
  eventually,
  field,
  HOSTILE,
  prefix,
  region,
  serve,
  textOf,
  visit,
} from "./browser.ts";

const listed = (page: Page) =>
  eventually(() => region(page, "Pinned sessions").getByRole("rowheader").allTextContents());

describeInChromium("the sessions view", () => {
  it("finds a hostile key, says why its prompt changed, and sets and releases its pin", async () => {
    const { listen, post, service } = await openApp();
    const sessionKey = `${HOSTILE}/../?a=b#%2F +群`;
    await post("/build", { agent: "coder", sessionKey: "bystander" });
    await post("/build", { agent: "coder", sessionKey });
    await post("/build", { agent: "coder", sessionKey, tools: ["read"] });
    await post("/build", { agent: "coder", sessionKey, tools: ["read"], model: HOSTILE, plan: true });
    const page = await visit(`${await listen()}/ui/#sessions`, {
      failures: ["404 /session"],
    });
    const session = region(page, "Session");

    await field(page, "Find a key").fill("ONERROR");
    await listed(page).toEqual([sessionKey]);
    await page.getByRole("link", { name: sessionKey }).click();
    await textOf(session.locator(".key")).toBe(sessionKey);
    await eventually(() => session.locator("li strong").allTextContents()).toEqual([
      "Other restrictions",
      "Other tools",
    ]);
    await textOf(session.getByRole("listitem").first()).toContain(HOSTILE);

    await field(page, "Pin to").selectOption("minimal");
    await page.getByRole("button", { name: "Set pin" }).click();
    await textOf(session).toContain("Set by hand");
    await textOf(region(page, "Pinned sessions")).toContain("minimal");

    await page.getByRole("button", { name: "Release…" }).click();
    await page.getByRole("button", { name: "Keep it" }).click();
    expect(await service.sessions.get(sessionKey)).toMatchObject({ mode: "minimal", source: "manual" });

    await page.getByRole("button", { name: "Release…" }).click();
    await page.getByRole("button", { name: "Release pin" }).click();
    await textOf(session).toContain("This key has no pin");
    await listed(page).toEqual([]);
    expect((await service.sessions.list({})).sessions.map(({ key }) => key)).toEqual(["bystander"]);
  });

  it("finds a user among 3,000 sessions, and keeps the search through a change of view", async () => {
    const { url, service } = await serve();
    for (let n = 0; n < 3000; n++) await service.resolve({ agent: "coder", sessionKey: `agent:coder:dm:User${n}` });
    const page = await visit(`${url}/ui/#sessions`);
    await textOf(region(page, "Pinned sessions")).toContain("100 sessions of more, in no order");
    await field(page, "Find a key").fill(" user2718 ");
    await page.keyboard.press("Enter");
    await listed(page).toEqual(["agent:coder:dm:User2718"]);
    expect(await button(page, /pin/i).count()).toBe(0);

    await page.getByRole("link", { name: "Stats" }).click();
    await page.getByRole("link", { name: "Sessions" }).click();
    await listed(page).toEqual(["agent:coder:dm:User2718"]);
    expect(await field(page, "Find a key").inputValue()).toBe("user2718");
  });

  it("pins a key that no call has used only when told to twice", async () => {
    const { url, service } = await serve();
    const page = await visit(`${url}/ui/#sessions?q=fresh`, { failures: ["404 /sessions/fresh"] });
    await page.getByText("No session matches").waitFor();
    await page.getByRole("link", { name: "Open the search as a whole key" }).click();
    await field(page, "Pin to").selectOption("task");
    await button(page, "Pin this unused key…").click();
    await page.keyboard.press("Enter");
    await page.getByRole("dialog").waitFor({ state: "hidden" });
    expect((await service.sessions.list({})).sessions).toEqual([]);

    await button(page, "Pin this unused key…").click();
    await button(page, "Pin to task").click();
    await listed(page).toEqual(["fresh"]);
    await textOf(region(page, "Session")).toContain("Last usedNever");
    expect(await service.sessions.get("fresh")).toMatchObject({ mode: "task", agent: null });
  });

  it("shows when a pin expires, does not take setting it for a use, and previews with a tenant's key", async () => {
    let now = Date.parse("2027-03-01T09:00:00Z");
    const { url, post, preview } = await serve(undefined, { clock: () => (now += 1) });
    for (const sessionKey of ["b", "a", "c"]) await post("/build", { agent: "coder", tenant: "acme", sessionKey });
    now += 3_600_000;
    const page = await visit(`${url}/ui/#sessions`, { timezoneId: "UTC" });
    await page.getByText("No sessions to show").waitFor();
    await field(page, "Tenant").fill("acme");
    await page.getByRole("link", { name: "b", exact: true }).click();
    await textOf(region(page, "Session")).toContain("Last usedMar 1, 09:00:00ExpiresMar 2, 09:00:00");
    await field(page, "Pin to").selectOption("minimal");
    await button(page, "Set pin").click();
    await textOf(region(page, "Session")).toContain("Last usedMar 1, 09:00:00ExpiresMar 2, 10:00:00");
    await textOf(region(page, "Pinned sessions")).toContain("minimal");
    await listed(page).toEqual(["c", "a", "b"]);

    await button(page, "Preview with this key").click();
    await prefix(page).toBe((await preview({ agent: "coder", mode: "minimal" })).prompt.prefix);
    expect(new URL(page.url()).hash).toBe("#preview?agent=coder&tenant=acme");
  });

  it("pages through a long list, and filters it by mode and agent", async () => {
    const { listen, post, service } = await openApp();
    for (let n = 0; n < 150; n++) await service.sessions.pin(`key-${n}`, "task");
    await post("/resolve-mode", { agent: "coder", sessionKey: "chat" });
    await post("/resolve-mode", { agent: "assistant", sessionKey: "other chat" });
    const page = await visit(`${await listen()}/ui/#sessions`);
    const links = region(page, "Pinned sessions").getByRole("link");

    await page.getByRole("button", { name: "Load more" }).click();
    await eventually(() => links.count()).toBe(152);
    expect(await page.getByRole("button", { name: "Load more" }).count()).toBe(0);
    await field(page, "Mode").selectOption("full");
    await eventually(() => links.count()).toBe(2);
    await field(page, "Agent").fill("coder");
    await eventually(() => links.allTextContents()).toEqual(["chat"]);
  });
});
