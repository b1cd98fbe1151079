import { expect, it } from "vitest";
import { MODES } from "../../src/contract/codes.ts";
import {
  button,
  cells,
  describeInChromium,
  eventually,
  field,
  HOSTILE,
  prefix,
  region,
  row,
  serve,
  textOf,
  visit,
} from "./browser.ts";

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
    expect(await row(page, "role").count()).toBe(0);
    await button(page, /^Show \d+ unused sections$/).click();
    await cells(page, "code-intelligence").toEqual(["needs lsp", "needs lsp", "not in mode", "not in mode"]);
    await cells(page, "role").toEqual(["only for a child", "only for a child", "only for a child", "not in mode"]);
    await field(page, "Role").selectOption("explorer");
    await cells(page, "persona").toEqual(["not for a child", "not for a child", "not in mode", "not in mode"]);
  });

  it("says which tools a section needs, and which were not recognised", async () => {
    const { url } = await serve();
    const page = await visit(`${url}/ui/#preview?agent=coder&tools=read,modify_file`);
    await cells(page, "editing").toEqual(["needs edit", "needs edit", "not in mode", "not in mode"]);
    await textOf(row(page, "editing").locator("+ tr")).toContain(
      "a tool for edit (such as edit, edit_file, apply_patch",
    );
    await textOf(page.getByRole("note")).toContain("Not recognised: modify_file.");
  });

  it("says that private files are withheld from a subagent, and not that there are none", async () => {
    const { url } = await serve({ "agents/assistant/USER.md": "Likes tea." });
    const page = await visit(`${url}/ui/#preview?runKind=subagent&audience=private`);
    await cells(page, "private").toEqual(["private, withheld", "private, withheld", "not in mode", "not in mode"]);
    await textOf(row(page, "private").locator("+ tr")).toBe(
      "Private text is withheld from a subagent or child: USER.md.",
    );
  });

  it("words a closed gate by the run as it is, which a heartbeat makes unattended", async () => {
    const section = "---\nmodes: [full, task, minimal]\nwhen: { unattended: false }\n---\nAsk first.";
    const { url } = await serve({ "sections/asking.md": section });
    const page = await visit(`${url}/ui/#preview?runKind=heartbeat`);
    await button(page, /unused sections/).click();
    await cells(page, "asking").toContain("only attended");
  });

  it("gives a heartbeat's saving against a chat, in tokens", async () => {
    const { url, preview } = await serve();
    const page = await visit(`${url}/ui/#preview?runKind=heartbeat`);
    const requests = [{}, { runKind: "heartbeat" }, { runKind: "heartbeat", mode: "full" }];
    const [chat, heartbeat, inFull] = await Promise.all(requests.map(async (it) => (await preview(it)).tokens.total));
    expect(inFull).not.toBe(chat);
    await textOf(region(page, "Tokens by mode")).toContain(`Against a chat's ${chat.toLocaleString("en-US")} tokens`);
    await textOf(page.locator(".mode-bar:has(:checked) .saving")).toContain(
      `${(chat - heartbeat).toLocaleString("en-US")} fewer`,
    );
  });

  it("does not show as lost the rules that minimal has in another place", async () => {
    const { url } = await serve();
    const page = await visit(`${url}/ui/#preview?mode=minimal&against=full`);
    await textOf(page.locator(".diff").first()).toContain("that minimal has elsewhere");
    const lost = (await page.locator(".diff del").allTextContents()).join();
    expect(lost).toContain("Put what you produce in");
    expect(lost).not.toContain("Never write as the user");
    expect((await page.locator(".diff ins").allTextContents()).join()).not.toContain("Never write as the user");
    expect(await page.locator(".diff .arrived", { hasText: "Never write as the user" }).count()).toBe(1);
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
});
