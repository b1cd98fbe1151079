import { expect, it } from "vitest";
import { openApp } from "../support/app.ts";
import { describeInChromium, eventually, field, HOSTILE, region, textOf, visit } from "./browser.ts";

describeInChromium("the sessions view", () => {
  it("finds a hostile key, says why its prompt changed, and sets and releases its pin", async () => {
    const { listen, post, service } = await openApp();
    const sessionKey = `${HOSTILE}/../?a=b#%2F +群`;
    await post("/build", { agent: "coder", sessionKey: "bystander" });
    await post("/build", { agent: "coder", sessionKey });
    await post("/build", { agent: "coder", sessionKey, tools: ["read"] });
    await post("/build", { agent: "coder", sessionKey, tools: ["read"], model: HOSTILE, plan: true });
    const page = await visit(`${await listen()}/ui/#sessions`, {
      failures: [`404 ${new URL(`http://host/sessions/${encodeURIComponent(sessionKey)}`).pathname}`],
    });
    const listed = () => eventually(() => region(page, "Pinned sessions").getByRole("link").allTextContents());
    const session = region(page, "Session");

    await field(page, "Session key").fill("ONERROR");
    await listed().toEqual([sessionKey]);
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
    await listed().toEqual([]);
    expect((await service.sessions.list({})).sessions.map(({ key }) => key)).toEqual(["bystander"]);
  });

  it("pins a key that no call has used", async () => {
    const { listen, service } = await openApp();
    const page = await visit(`${await listen()}/ui/#sessions`, { failures: ["404 /sessions/fresh"] });
    await field(page, "Session key").fill("fresh");
    await page.keyboard.press("Enter");
    await field(page, "Pin to").selectOption("task");
    await page.getByRole("button", { name: "Set pin" }).click();
    await page.getByRole("link", { name: "fresh" }).waitFor();
    expect(await service.sessions.get("fresh")).toMatchObject({ mode: "task", agent: null });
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
