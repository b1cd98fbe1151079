import type { Page } from "playwright-core";
import { expect, it } from "vitest";
import { tempFolder, writeFiles } from "../support/catalog.ts";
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

const TOOLS = "Names, or definitions as JSON";
const definition = (name: string) => ({
  name,
  description: "Takes a path, a line, and a count.",
  input_schema: { type: "object", properties: { path: { type: "string" }, line: { type: "number" } } },
});
const editor = (page: Page) => field(page, "Request as JSON");
const json = (page: Page) => eventually(async () => JSON.parse(await editor(page).inputValue()));
const faults = (page: Page) => textOf(page.getByRole("list", { name: "Faults in the JSON" }));
const chips = (page: Page) =>
  eventually(() => page.getByRole("list", { name: "Tools after the filters" }).getByRole("listitem").allTextContents());

async function paste(page: Page, request: object | string) {
  if ((await editor(page).count()) === 0) await button(page, "Edit JSON").click();
  await editor(page).fill(typeof request === "string" ? request : JSON.stringify(request, null, 2));
}

describeInChromium("the preview's request", () => {
  it("sends every control, and brings them all back from the address", async () => {
    const { url, preview } = await serve();
    const page = await visit(`${url}/ui`);
    await field(page, "Agent").selectOption("coder");
    await field(page, "Model").fill("gpt-5.6");
    await field(page, "Plan only").check();
    await field(page, "Unattended").check();
    await field(page, "The agent's own").uncheck();
    await field(page, TOOLS).fill("Bash, edit ,");
    await page.getByRole("radio", { name: "task" }).check();
    const request = { agent: "coder", model: "gpt-5.6", plan: true, unattended: true, tools: ["Bash", "edit"] };
    const { prompt } = await preview({ ...request, mode: "task" });
    await prefix(page).toBe(prompt.prefix);
    await chips(page).toEqual(["Bash", "edit plan only"]);

    const again = await visit(page.url());
    await prefix(again).toBe(prompt.prefix);
    expect(await field(again, "Model").inputValue()).toBe("gpt-5.6");
    await field(again, TOOLS).fill("");
    await prefix(again).toBe((await preview({ ...request, mode: "task", tools: [] })).prompt.prefix);
  });

  it("takes a pasted request, shows the prompt that a build gets, and keeps its text out of the address", async () => {
    const { url, post } = await serve();
    const request = {
      agent: "assistant",
      sessionKey: "agent:assistant:secret-user",
      audience: "private",
      model: "claude-sonnet-4-6",
      tools: [definition("read_file"), definition("secret_lookup")],
      context: { memory: "A secret wish.", notes: "A secret note.", files: [{ path: "AGENTS.md", content: HOSTILE }] },
      budget: { prefix: 2500 },
    };
    await post("/build", { ...request, mode: "task" });
    const { prompt, tokens } = (await post("/build", request)).json();
    const page = await visit(`${url}/ui`);
    const addresses: string[] = [];
    page.on("request", (sent) => addresses.push(sent.url()));
    await paste(page, { ...request, format: "anthropic", retention: "long" });

    for (const layer of ["prefix", "session", "turn"]) await textOf(region(page, `${layer} text`)).toBe(prompt[layer]);
    await textOf(region(page, "Prompt")).toContain("task mode, by the session's pin");
    await textOf(region(page, "tools layer")).toContain(`${tokens.tools} tokens`);
    await textOf(page.locator(".boundary").nth(1)).toContain("long lifetime");
    await textOf(page.locator(".as-sent")).toContain('"ttl": "1h"');
    expect(await field(page, "Recalled memory").inputValue()).toBe("A secret wish.");
    expect(await field(page, "prefix").inputValue()).toBe("2500");

    await page.getByRole("link", { name: "Stats" }).click();
    await page.getByRole("link", { name: "Preview" }).click();
    await page.reload();
    await textOf(region(page, "session text")).toBe(prompt.session);
    expect([...addresses, page.url()].join()).not.toContain("secret");
    await page.getByText("left out of the link: sessionKey, tools, context, budget").waitFor();

    await page.goto(`${url}/ui/#preview?agent=coder`);
    await prefix(page).toContain("Coder");
    expect(await region(page, "Prompt").textContent()).not.toContain("secret wish");
  });

  it("keeps the JSON and the controls in step, both ways", async () => {
    const { url } = await serve();
    const page = await visit(`${url}/ui`);
    const agent = { id: "inline", files: [{ path: "AGENTS.md", content: "Count the sheep." }] };
    await paste(page, `\ufeff// From the logs\r\n{"agent": ${JSON.stringify(agent)}, "context": {"now": "Noon"},}`);
    await prefix(page).toContain("Count the sheep.");

    await field(page, "Plan only").check();
    await field(page, "Notes").fill("Mind the gate.");
    await page.getByText("Budget", { exact: true }).click();
    await field(page, "prefix").fill("12,000");
    await page.getByRole("radio", { name: "task" }).check();
    const context = { now: "Noon", notes: "Mind the gate." };
    await json(page).toEqual({ agent, context, plan: true, budget: { prefix: 12_000 }, mode: "task" });
    await field(page, "prefix").fill("");
    await json(page).toEqual({ agent, context, plan: true, mode: "task" });
  });

  it("shows each fault at its control and at its line, and loses no text that is not JSON", async () => {
    const { url } = await serve();
    const page = await visit(`${url}/ui`, { failures: ["400 /preview"] });
    await paste(page, { agent: "coder", runKind: "nightly", budget: { prefix: "lots" }, sesionKey: "a" });
    await faults(page).toMatch(
      /Line 3 runKind: "nightly" is not one of.*Line 5 budget\.prefix.*Line 7 sesionKey: is not a known/,
    );
    for (const name of ["Run kind", "prefix"])
      expect(await field(page, name).getAttribute("aria-invalid")).toBe("true");
    expect(await field(page, "Model").getAttribute("aria-invalid")).toBeNull();
    await button(page, "Line 5").click();
    expect(await editor(page).evaluate((box) => box.value.slice(box.selectionStart, box.selectionEnd))).toBe('"lots"');

    await paste(page, '{\n"agent": "coder"\n"plan": true}');
    await faults(page).toBe("Line 3 not JSON: comma expected");
    expect(await field(page, "Plan only").isDisabled()).toBe(true);
    await paste(page, "[]");
    await faults(page).toContain("one JSON object");
    await button(page, "Discard the edit").click();
    await json(page).toMatchObject({ runKind: "nightly" });
  });

  it("asks for all the variables that are missing", async () => {
    const text = "Greet {{ context.vars.name }} of {{ context.vars.city }}, on {{ context.environment.os }}.";
    const { url } = await serve({ "agents/a/sections/greet.md": `---\nmodes: [full]\nlayer: session\n---\n${text}` });
    const page = await visit(`${url}/ui/#preview?agent=a`, { failures: ["422 /preview"] });
    await page.getByText("Fill in the variables").waitFor();
    expect(await region(page, "Variables").locator("label").allTextContents()).toEqual([
      "environment.os",
      "vars.city",
      "vars.name",
    ]);
    await field(page, "vars.name").fill("Zoë");
    await field(page, "vars.city").pressSequentially("Le Mans", { delay: 60 });
    await field(page, "environment.os").fill("Plan 9");
    await textOf(region(page, "session text")).toContain("Greet Zoë of Le Mans, on Plan 9.");
    expect(new URL(page.url()).hash).toBe("#preview?agent=a");
  });

  it("takes pasted tool definitions whole, and keeps them while names are edited", async () => {
    const { url } = await serve();
    const page = await visit(`${url}/ui/#preview?agent=coder&tools=`);
    const tools = [definition("grep"), definition("read_file")];
    await button(page, "Edit JSON").click();
    await field(page, TOOLS).fill(JSON.stringify(tools).slice(0, -5));
    await field(page, TOOLS).blur();
    await page.getByText("Line 1: not JSON").waitFor();
    expect(await field(page, TOOLS).inputValue()).toContain("input_schema");

    await field(page, TOOLS).fill(JSON.stringify(tools, null, 2));
    await chips(page).toEqual(["grep", "read_file"]);
    await field(page, TOOLS).fill("grep");
    await json(page).toMatchObject({ tools: [tools[0]] });
    await field(page, TOOLS).fill("grep, read_file, bash");
    await json(page).toMatchObject({ tools: [...tools, "bash"] });
  });

  it("keeps the prompt when the agent's own tools are unticked, and their capabilities when they are edited", async () => {
    const { url, preview } = await serve({
      "agents/a/agent.yaml": "tools: [{ name: scribble, capability: edit }, { name: runit, capability: shell }, read]",
    });
    const page = await visit(`${url}/ui/#preview?agent=a`);
    const own = (await preview({ agent: "a" })).prompt.prefix;
    await prefix(page).toBe(own);
    await field(page, "The agent's own").uncheck();
    expect(await field(page, TOOLS).inputValue()).toBe("read, runit, scribble");
    await page.locator("[aria-busy=false]").waitFor();
    await prefix(page).toBe(own);

    await field(page, TOOLS).fill("read, scribble");
    const edited = (await preview({ agent: "a", tools: ["read", { name: "scribble", capability: "edit" }] })).prompt
      .prefix;
    await prefix(page).toBe(edited);
    await prefix(await visit(page.url())).toBe(edited);
  });

  it("names the first agent in the link, which then outlasts a new first agent", async () => {
    const templates = tempFolder();
    const { url, service } = await serve(undefined, { templates });
    const page = await visit(`${url}/ui`);
    await prefix(page).toContain("You are Assistant");
    writeFiles(templates, { "agents/aardvark/AGENTS.md": "Dig." });
    await service.reload();
    await prefix(await visit(page.url())).toContain("You are Assistant");
  });
});
