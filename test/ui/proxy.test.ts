import { it } from "vitest";
import { startServer } from "../support/server.ts";
import {
  button,
  describeInChromium,
  describeWith,
  eventually,
  field,
  prefix,
  region,
  serve,
  textOf,
  unlock,
  visit,
} from "./browser.ts";
import { NGINX, startNginx } from "./nginx.ts";

describeInChromium("the built service", () => {
  it("opens the page at the address that start-up prints", async () => {
    const { url } = await startServer();
    await prefix(await visit(url)).toContain("You are Assistant");
  });

  describeWith("nginx", NGINX, "a proxy that maps a path", () => {
    it("serves every view, and a key with a slash in it", async () => {
      const { url, service } = await serve(undefined, { token: "s3cret" });
      const key = "team/a b//../c%2F";
      await service.sessions.pin(key, "task");
      const base = await startNginx(url, "/tools/gate");
      const page = await visit(`${base}#preview?agent=coder`, { failures: ["401 /tools/gate/access"] });
      await unlock(page, "s3cret");
      await prefix(page).toContain("Coder");
      await page.getByRole("link", { name: "Sessions" }).click();
      await page.getByRole("link", { name: key }).click();
      await textOf(region(page, "Session")).toContain("Set by hand");
      await field(page, "Pin to").selectOption("minimal");
      await button(page, "Set pin").click();
      await eventually(async () => (await service.sessions.list({})).sessions).toMatchObject([
        { key, mode: "minimal" },
      ]);
      await page.getByRole("link", { name: "Stats" }).click();
      await page.getByText("No builds yet").waitFor();
      await page.getByRole("link", { name: "Preview" }).click();
      await eventually(() => page.url()).toBe(`${base}/ui/#preview?agent=coder`);
    });

    it("executes a call from /docs", async () => {
      const base = await startNginx((await serve(undefined, { token: "s3cret" })).url, "/tools/gate");
      const page = await visit(`${base}/docs`);
      await page.locator('[data-path="/healthz"]').click();
      await button(page, "Try it out").click();
      await button(page, "Execute").click();
      await textOf(page.locator(".live-responses-table")).toMatch(/200.*"status": "ok"/s);
      await textOf(page.locator(".request-url pre")).toBe(`${base}/healthz`);
    });
  });
});
