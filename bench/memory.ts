/** Whether memory levels off when nothing that callers send ever repeats, and what a pin costs. */
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { createPromptgate } from "../dist/service/index.js";
import { launchServer } from "../test/support/launch.ts";
import { prose } from "./support/corpus.ts";
import { MODEL, TOOLS } from "./support/fixtures.ts";
import { residentMb, send } from "./support/observe.ts";
import { table } from "./support/report.ts";

const KEYS = 1_000_000;
const STEP = 100_000;

async function costOfPins(): Promise<void> {
  setFlagsFromString("--expose-gc");
  const collect = runInNewContext("gc");
  const usedMb = (): number => {
    collect();
    const { heapUsed, arrayBuffers } = process.memoryUsage();
    return (heapUsed + arrayBuffers) / 1e6;
  };
  const tools = [...TOOLS, ...Array.from({ length: 20 }, (_, index) => `mcp__crm__tool_${index}`)];
  const request = (sessionKey: string) =>
    JSON.parse(JSON.stringify({ agent: "assistant", sessionKey, model: MODEL, tools }));
  await (await createPromptgate()).build(request("loads the tokenizer"));

  const before = usedMb();
  const gate = await createPromptgate();
  for (let index = 0; index < STEP; index++)
    await gate.build(request(`agent:assistant:telegram:direct:${1e9 + index}`));
  table("Pins that have each built with 30 tools", "Pins", "MB")(STEP, usedMb() - before);
  await gate.close();
}

function bodyFor(index: number, soul: string): string {
  const isNew = index % 5 === 0;
  return JSON.stringify({
    agent: isNew
      ? { id: `agent-${index}`, files: [{ path: "SOUL.md", content: `You serve team ${index}.\n\n${soul}` }] }
      : "assistant",
    sessionKey: `agent:a:${index % 2 === 0 ? "direct" : "cron"}:${index}`,
    model: index % 5 === 1 ? `model-${index}` : MODEL,
    tools: index % 5 === 2 ? [...TOOLS, { name: `sh_${index}`, capability: "shell" }] : TOOLS,
    role: index % 5 === 3 ? "explorer" : null,
    context: { environment: { cwd: `/srv/${index}` } },
  });
}

export async function memory(): Promise<void> {
  await costOfPins();
  const row = table(
    "Ever-new keys, agents, tool sets and models, with a 512 MB heap",
    "Keys",
    "Resident, MB",
    "Heap in use, MB",
  );
  const server = await launchServer([], { NODE_OPTIONS: "--max-old-space-size=512" });
  const soul = prose(2000);
  try {
    for (let sent = 0; sent < KEYS; ) {
      const until = sent + STEP;
      const caller = async (): Promise<void> => {
        while (sent < until)
          if ((await send(`${server.url}/build`, bodyFor(sent++, soul))) !== 200) throw new Error("A build failed.");
      };
      await Promise.all(Array.from({ length: 16 }, caller));
      const heap = /^nodejs_heap_size_used_bytes (\d+)/m.exec(await (await fetch(`${server.url}/metrics`)).text())?.[1];
      row(sent, residentMb(server), Number(heap) / 2 ** 20);
    }
  } finally {
    await server.stop();
  }
}
