import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { openApp } from "../support/app.ts";
import { tempFolder, writeFiles } from "../support/catalog.ts";
import {
  describeInChromium,
  eventually,
  field,
  isInSight,
  prefix,
  region,
  serve,
  textOf,
  unlock,
  visit,
} from "./browser.ts";

const section = (modes: string, text: string) => ({ "sections/extra.md": `---\nmodes: [${modes}]\n---\n${text}` });
const OUTAGE = ["/access", "/catalog", "/preview", "/stats"].flatMap((path) =>
  ["ERR_CONNECTION_REFUSED", "ERR_CONNECTION_RESET", "ERR_EMPTY_RESPONSE", "ERR_CONTENT_LENGTH_MISMATCH"].map(
    (error) => `${error} ${path}`,
  ),
);

/** Stops a service, and gives a function that starts another on its port. */
async function stop({ app, url }) {
  app.server.closeAllConnections();
  await app.close();
  return async (options = {}) => {
    const next = await openApp(undefined, options);
    await next.app.listen({ host: "127.0.0.1", port: Number(new URL(url).port) });
    return { app: next.app, url };
  };
}

describeInChromium("the page, as the service changes", () => {
  it("follows edits to the catalog, and shows a broken one however far it is scrolled", async () => {
    const templates = tempFolder(section("full", "First wording."));
    const { url, service } = await serve(undefined, { templates });
    const page = await visit(`${url}/ui`, { viewport: { width: 1366, height: 650 } });
    await prefix(page).toContain("First wording.");
    await page.evaluate(() => scrollTo(0, 1500));

    writeFiles(templates, section("fool", "Second wording."));
    await service.reload();
    await textOf(page.getByRole("alert")).toMatch(/did not load.*extra\.md:2/);
    expect([await page.evaluate(() => scrollY), await isInSight(page.getByRole("alert"))]).toEqual([1500, true]);
    await prefix(page).toContain("First wording.");

    writeFiles(templates, section("full", "Third wording."));
    await service.reload();
    await prefix(page).toContain("Third wording.");
    expect(await page.getByRole("alert").count()).toBe(0);
  });

  it("follows a warning that comes and goes with the same revision", async () => {
    const templates = tempFolder({ "agents/a/AGENTS.md": "Work." });
    const { url, service } = await serve(undefined, { templates });
    const page = await visit(`${url}/ui/#preview?agent=a`);
    await prefix(page).toContain("Work.");
    const { revision } = service.catalog();

    writeFiles(templates, { "agents/a/NOTES.md": "Nothing reads this." });
    await service.reload();
    expect(service.catalog().revision).toBe(revision);
    await textOf(page.locator(".notice")).toContain("NOTES.md");
    rmSync(join(templates, "agents/a/NOTES.md"));
    await service.reload();
    await eventually(() => page.locator(".notice").count()).toBe(0);
  });

  it("names each agent that is held back, once, with what its calls get", async () => {
    const templates = tempFolder({ "agents/a/AGENTS.md": "Work.", "agents/b/AGENTS.md": "Rest." });
    const { url, service } = await serve(undefined, { templates });
    writeFiles(templates, { "agents/a/agent.yaml": "mode: fool", "agents/new/agent.yaml": "mode: fool" });
    await service.reload();
    const page = await visit(`${url}/ui/#preview?agent=a`);
    await prefix(page).toContain("Work.");
    expect(await page.getByRole("alert").allTextContents()).toEqual([
      expect.stringMatching(/^The files of a did not load\. Its last good version is served\..*agent\.yaml:1/),
      expect.stringMatching(/^The files of new did not load\. Its calls are refused\./),
    ]);
    expect(await field(page, "Agent").locator("option").allTextContents()).toContain("new (held back)");
  });

  it("follows a restart that disables tools, and recovers from an outage by itself", async () => {
    const first = await serve();
    const page = await visit(`${first.url}/ui`, { failures: OUTAGE });
    await textOf(region(page, "Sections")).toContain("shell");
    const second = await (await stop(first))({ disableTools: ["shell"] });
    await page.getByText("exec disabled").waitFor();

    const start = await stop(second);
    await field(page, "Agent").selectOption("coder");
    await eventually(() => page.getByRole("alert").count()).toBe(2);
    await start({ disableTools: ["shell"] });
    await prefix(page).toContain("Coder");
    await eventually(() => page.getByRole("alert").count()).toBe(0);
  });

  it("asks for a token again once the read token is rotated, and goes on where it was", async () => {
    const first = await serve(undefined, { token: "full", readToken: "old" });
    const page = await visit(`${first.url}/ui/#stats`, { failures: [...OUTAGE, "401 /access", "401 /stats"] });
    await unlock(page, "old");
    await page.getByText("No builds yet").waitFor();
    await (await stop(first))({ token: "full", readToken: "new" });
    await page.getByRole("heading", { name: "The service no longer takes this token" }).waitFor();
    expect(await page.locator("body").textContent()).not.toContain("Authorization");
    await unlock(page, "new");
    await page.getByText("No builds yet").waitFor();
  });
});
