/** How long a person waits on the admin page: a real server, and a headless Chromium on the same machine. */
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import type { Browser, Page } from "playwright-core";
import { createClient } from "../src/client/index.ts";
import { createPromptgate } from "../src/service/index.ts";
import { launchServer } from "../test/support/launch.ts";
import { CHROMIUM, launchChromium } from "../test/ui/chromium.ts";
import { scratch } from "./support/fixtures.ts";
import { median, table } from "./support/report.ts";

const ASSISTANT = fileURLToPath(new URL("../templates/agents/assistant", import.meta.url));
const ROUNDS = 7;

export async function page(): Promise<void> {
  if (!CHROMIUM) return console.log("The admin page was not measured: Chromium is not on PATH.");
  const catalog = scratch();
  await writeTenfoldAgent(catalog);
  const server = await launchServer(["--templates", catalog]);
  try {
    await printTable(server.url);
  } finally {
    await server.stop();
  }
}

/** The assistant, with its full prompt nine more times in its instructions. Numbers make each line distinct. */
async function writeTenfoldAgent(catalog: string): Promise<void> {
  const gate = await createPromptgate();
  const { prefix } = await gate.render({ agent: "assistant" }).finally(() => gate.close());
  const copies = Array.from({ length: 9 }, (_, copy) => prefix.replace(/(?<=.)$/gm, `${copy}`));
  const folder = join(catalog, "agents", "tenfold");
  cpSync(ASSISTANT, folder, { recursive: true });
  const instructions = join(folder, "AGENTS.md");
  writeFileSync(instructions, [readFileSync(instructions, "utf8"), ...copies].join("\n\n"));
}

async function printTable(url: string): Promise<void> {
  const browser = await launchChromium();
  try {
    const row = table("The admin page, ms", "Agent", "Tokens in full", "First preview", "A change", "A diff of modes");
    for (const agent of ["assistant", "tenfold"]) {
      const { tokens } = await createClient({ baseUrl: url, timeoutMs: 30_000 }).preview({ agent });
      const rounds: number[][] = [];
      for (let round = 0; round < ROUNDS; round++)
        rounds.push(await timeVisit(browser, `${url}/ui/#preview?agent=${agent}`));
      row(agent, tokens.total, ...[0, 1, 2].map((step) => median(rounds.map((times) => times[step] ?? 0))));
    }
  } finally {
    await browser.close();
  }
}

/** Times are taken in the page, from the navigation or the event to the frame after the result is there. */
async function timeVisit(browser: Browser, address: string): Promise<number[]> {
  const tab = await browser.newPage({ viewport: { width: 1440, height: 900 } });
  await tab.addInitScript(RECORDER);
  await tab.goto(address, { waitUntil: "commit" });
  const first = await timeOf(tab, "first");
  await tab.getByLabel("Plan only").check();
  const change = await timeOf(tab, "change");
  await tab.getByLabel("Compare with").selectOption("minimal");
  const diff = await timeOf(tab, "diff");
  await tab.close();
  return [first, change, diff];
}

/** As text, since the compiler would add calls to a function that the page cannot resolve. */
const RECORDER = `
  window.times = {};
  const awaited = new Map([["first", ".layer pre"], ["change", ".tag.removed"], ["diff", ".diff ins"]]);
  let start = 0;
  addEventListener("change", (event) => { start = event.timeStamp; }, true);
  new MutationObserver(() => {
    for (const [step, selector] of awaited) {
      if (!document.querySelector(selector)) continue;
      awaited.delete(step);
      requestAnimationFrame(() => setTimeout(() => { times[step] = performance.now() - start; }));
    }
  }).observe(document, { subtree: true, childList: true });
`;

async function timeOf(tab: Page, step: string): Promise<number> {
  const time = await tab.waitForFunction((name) => Reflect.get(window, "times")?.[name], step);
  return time.jsonValue();
}
