import { execFile } from "node:child_process";
import { promisify } from "node:util";
import type { Page } from "playwright-core";
import { expect, it } from "vitest";
import { MODES } from "../../src/contract/codes.ts";
import { openApp } from "../support/app.ts";
import { type Files, tempFolder, writeFiles } from "../support/catalog.ts";
import { describeInChromium, eventually, field, HOSTILE, region, textOf, unlock, visit } from "./browser.ts";
import { PLAIN_HOST } from "./chromium.ts";

async function serve(files?: Files, options = {}) {
  const { listen, post, service } = await openApp(files, options);
  const preview = async (request: object) => (await post("/preview", { agent: "assistant", ...request })).json();
  return { url: await listen(), preview, service };
}

const prefix = (page: Page) => textOf(region(page, "prefix text"));
const row = (page: Page, id: string) =>
  page.getByRole("row").filter({ has: page.getByRole("rowheader", { name: id, exact: true }) });
/** A cell that spans several modes is given once for each. */
const cells = (page: Page, id: string) =>
  eventually(() =>
    row(page, id)
      .locator("td")
      .evaluateAll((all) => all.flatMap((cell) => Array(cell.colSpan).fill(cell.textContent))),
  );

describeInChromium("the preview", () => {
  it("shows each mode's tokens and text as the API gives them", async () => {
    const { url, preview } = await serve();
    const page = await visit(`${url}/ui`);
    for (const mode of MODES) {
      const reply = await preview({ mode });
      const radio = page.getByRole("radio", { name: mode });
      await radio.check();
      await prefix(page).toBe(reply.prompt.prefix);
      const bar = page.locator(".mode-bar", { has: radio });
      expect(await bar.locator(".total").textContent()).toBe(reply.tokens.total.toLocaleString("en-US"));
      expect(
        await bar.locator(".segment").evaluateAll((all) => all.map((it) => [it.textContent, +it.style.flexGrow])),
      ).toEqual(reply.sections.filter((it) => it.included).map((it) => [it.id, it.tokens]));
    }
  });

  it("says why a section is out of each mode", async () => {
    const { url, preview } = await serve();
    const page = await visit(`${url}/ui`);
    const style = (await preview({})).sections.find((it) => it.id === "style");
    await cells(page, "style").toEqual([`${style.tokens}`, "not in mode", "not in mode", "not in mode"]);
    await cells(page, "code-intelligence").toEqual(["needs a tool", "needs a tool", "not in mode", "not in mode"]);
    await cells(page, "role").toEqual(["only for a child", "only for a child", "only for a child", "not in mode"]);
    await field(page, "Role").selectOption("explorer");
    await cells(page, "persona").toEqual(["not for a child", "not for a child", "not in mode", "not in mode"]);
  });

  it("sends every control, and brings them all back from the address", async () => {
    const { url, preview } = await serve();
    const page = await visit(`${url}/ui`);
    await field(page, "Agent").selectOption("coder");
    await field(page, "Model").fill("gpt-5.6");
    await field(page, "Plan only").check();
    await field(page, "Unattended").check();
    await field(page, "The agent's own").uncheck();
    await field(page, "Names, with commas").fill("Bash, edit ,");
    await page.getByRole("radio", { name: "task" }).check();
    const request = { agent: "coder", model: "gpt-5.6", plan: true, unattended: true, tools: ["Bash", "edit"] };
    const { prompt } = await preview({ ...request, mode: "task" });
    await prefix(page).toBe(prompt.prefix);
    expect(await page.getByRole("listitem").allTextContents()).toEqual(["Bash", "edit plan only"]);

    const again = await visit(page.url());
    await prefix(again).toBe(prompt.prefix);
    expect(await field(again, "Model").inputValue()).toBe("gpt-5.6");
    await field(again, "Names, with commas").fill("");
    await prefix(again).toBe((await preview({ ...request, mode: "task", tools: [] })).prompt.prefix);
  });

  it("marks the layers, with a cache boundary after each that is cached", async () => {
    const { url, preview } = await serve({ "agents/assistant/USER.md": "Likes tea." });
    const page = await visit(`${url}/ui/#preview?runKind=heartbeat&audience=private`);
    const outline = () =>
      eventually(() => page.locator(".layer, .boundary, .history").evaluateAll((all) => all.map((it) => it.className)));
    await outline().toEqual(["layer prefix", "boundary", "layer session", "history", "layer turn"]);
    expect(await page.getByRole("radio", { name: "minimal" }).isChecked()).toBe(true);

    await page.getByRole("radio", { name: "full" }).check();
    const { prompt } = await preview({ mode: "full", runKind: "heartbeat", audience: "private" });
    await outline().toEqual(["layer prefix", "boundary", "layer session", "boundary", "history", "layer turn"]);
    await textOf(region(page, "session text")).toBe(prompt.session);
    await textOf(region(page, "turn text")).toBe(prompt.turn);
  });

  it("compares two modes, and shows a hostile file as text in both forms", async () => {
    const { url } = await serve({
      "agents/a/agent.yaml": "builtins: false",
      "agents/a/sections/both.md": "---\nmodes: [full, task]\norder: 1\n---\nIn both.",
      "agents/a/sections/chat.md": `---\nmodes: [full]\n---\n# ${HOSTILE}`,
      "agents/a/sections/job.md": "---\nmodes: [task]\n---\nFor jobs.",
    });
    const page = await visit(`${url}/ui/#preview?agent=a`, { failures: ["422 /preview"] });
    await prefix(page).toBe(`In both.\n\n# ${HOSTILE}`);
    await field(page, "Compare with").selectOption("task");
    await textOf(page.locator(".diff ins")).toBe(`# ${HOSTILE}`);
    await textOf(page.locator(".diff del")).toBe("For jobs.");

    await page.getByRole("radio", { name: "none" }).check();
    await textOf(page.getByRole("alert")).toContain("The none mode cannot be built.");
  });

  it("shows a hostile instruction file and warning as text", async () => {
    const { url, preview } = await serve({
      "agents/a/AGENTS.md": HOSTILE,
      "agents/a/agent.yaml": "pinnedSkills: [<img src=x>]",
    });
    const page = await visit(`${url}/ui/#preview?agent=a`);
    await prefix(page).toBe((await preview({ agent: "a" })).prompt.prefix);
    await prefix(page).toContain(HOSTILE);
    await textOf(page.locator(".notice")).toContain("<img src=x>");
  });

  it("puts the service's refusal in place of the last preview", async () => {
    const { url } = await serve();
    const page = await visit(`${url}/ui`, { failures: ["404 /preview"] });
    await region(page, "Prompt").waitFor();
    await page.goto(`${url}/ui/#preview?agent=gone`);
    await textOf(page.getByRole("alert")).toContain('There is no agent "gone"');
    expect(await region(page, "Prompt").count()).toBe(0);
  });

  it("drops a slow answer to an earlier choice", async () => {
    const { url, preview } = await serve();
    const page = await visit(`${url}/ui`);
    await region(page, "Prompt").waitFor();
    let release = () => {};
    const held = new Promise<void>((resolve) => {
      release = resolve;
    });
    let answered = 0;
    page.on("requestfinished", (request) => request.postData()?.includes("explorer") && answered++);
    await page.route("**/preview", async (route) => {
      if (route.request().postData()?.includes("explorer")) await held;
      await route.continue();
    });
    await field(page, "Role").selectOption("explorer");
    await field(page, "Role").selectOption("verifier");
    const { prompt } = await preview({ role: "verifier" });
    await prefix(page).toBe(prompt.prefix);
    release();
    await eventually(() => answered).toBe(MODES.length);
    await page.waitForResponse("**/catalog");
    expect(await region(page, "prefix text").textContent()).toBe(prompt.prefix);
  });

  it("follows edits to the catalog: good, bad, good", async () => {
    const section = (modes: string, text: string) => ({ "sections/extra.md": `---\nmodes: [${modes}]\n---\n${text}` });
    const templates = tempFolder(section("full", "First wording."));
    const { url, service } = await serve(undefined, { templates });
    const page = await visit(`${url}/ui`);
    await prefix(page).toContain("First wording.");

    writeFiles(templates, section("fool", "Second wording."));
    await service.reload();
    await textOf(page.getByRole("alert")).toMatch(/did not load.*extra\.md:2/);
    await prefix(page).toContain("First wording.");

    writeFiles(templates, section("full", "Third wording."));
    await service.reload();
    await prefix(page).toContain("Third wording.");
    expect(await page.getByRole("alert").count()).toBe(0);
  });

  it("copies a curl that gives the same prompt, and holds no token", async () => {
    const { url } = await serve(undefined, { token: "s3cret" });
    const page = await visit(`${url}/ui/#preview?mode=task&tools=read,it's $HOME`, {
      permissions: ["clipboard-read", "clipboard-write"],
      failures: ["401 /catalog"],
    });
    await unlock(page, "s3cret");
    await page.getByRole("button", { name: "Copy as curl" }).click();
    await page.getByText("Copied.").waitFor();
    const command = await page.evaluate(() => navigator.clipboard.readText());
    expect(command).not.toContain("s3cret");

    const env = { PATH: process.env.PATH, PROMPTGATE_TOKEN: "s3cret" };
    const reply = JSON.parse((await promisify(execFile)("sh", ["-c", command], { env })).stdout);
    expect(reply).toMatchObject({ mode: "task", tools: ["it's $HOME", "read"] });
    await prefix(page).toBe(reply.prompt.prefix);
  });

  it("shows the curl where the browser gives no clipboard", async () => {
    const { url } = await serve(undefined, { token: "s3cret" });
    const page = await visit(`${url.replace("127.0.0.1", PLAIN_HOST)}/ui`, { failures: ["401 /catalog"] });
    await unlock(page, "s3cret");
    await page.getByRole("button", { name: "Copy as curl" }).click();
    expect(await field(page, "curl command").inputValue()).toContain(`-d '{"agent":"assistant"}'`);
  });
});
