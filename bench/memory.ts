/** Whether memory levels off when nothing that callers send ever repeats, and what a pin costs. */
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { createPromptgate } from "../dist/service/index.js";
import { type Launched, launchServer } from "../test/support/launch.ts";
import { prose } from "./support/corpus.ts";
import { MODEL, TOOLS } from "./support/fixtures.ts";
import { residentMb, send } from "./support/observe.ts";
import { table } from "./support/report.ts";

const KEYS = 1_000_000;
const STEP = 100_000;

setFlagsFromString("--expose-gc");
const collect = runInNewContext("gc");

function usedMb(): number {
  collect();
  const { heapUsed, arrayBuffers } = process.memoryUsage();
  return (heapUsed + arrayBuffers) / 1e6;
}

async function heapMb({ url }: Launched): Promise<number> {
  return (
    Number(/^nodejs_heap_size_used_bytes (\d+)/m.exec(await (await fetch(`${url}/metrics`)).text())?.[1]) / 2 ** 20
  );
}

async function costOfPins(): Promise<void> {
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
    for (let sent = 0; sent < KEYS;) {
      const until = sent + STEP;
      const caller = async (): Promise<void> => {
        while (sent < until)
          if ((await send(`${server.url}/build`, bodyFor(sent++, soul))) !== 200) throw new Error("A build failed.");
      };
      await Promise.all(Array.from({ length: 16 }, caller));
      row(sent, residentMb(server), await heapMb(server));
    }
  } finally {
    await server.stop();
  }
}

/** Every call has a prefix of its own, with `auto` and a usage report, so all that is learnt of caches is ever new. */
export async function prefixes(): Promise<void> {
  const row = table("Ever-new prefixes through the library", "Prefixes", "Heap after a collection, MB");
  const gate = await createPromptgate();
  for (let n = 1; n <= KEYS; n++) {
    const agent = {
      id: `agent-${n}`,
      name: `Agent ${n}`,
      builtins: false,
      sections: [{ id: "all", modes: ["full" as const], text: `Serve team ${n}.` }],
    };
    const step = await gate.prepare({ agent, sessionKey: `cron:${n}`, model: MODEL, format: "anthropic" }, [
      { role: "user", content: "Hi." },
    ]);
    await gate.reportUsage(step.reply, { input_tokens: 5000 });
    if (n % (2 * STEP) === 0) row(n, usedMb());
  }
  await gate.close();
}

/** A value that is trimmed or cut could keep alive the megabyte that was around it. */
export async function padded(): Promise<void> {
  const pad = " ".repeat(2 ** 20);
  const fields: Record<string, (value: string) => object> = {
    "`environment`": (value) => ({ context: { environment: { a: value + pad } } }),
    "`vars`": (value) => ({ context: { vars: { a: value + pad } } }),
    "`memory`": (value) => ({ context: { memory: `${value}\n${pad}` } }),
    "`notes`": (value) => ({ context: { notes: `${value}\n${pad}` } }),
    "`now`": (value) => ({ context: { now: value + pad } }),
    "A skill's description": (value) => ({ context: { skills: [{ name: "a", description: value + pad }] } }),
    "A file": (value) => ({ context: { files: [{ path: "a.md", content: `${value}\n${pad}` }] } }),
    "An inline agent's file": (value) => ({
      agent: { id: "a", files: [{ path: "SOUL.md", content: `${value}\n${pad}` }] },
    }),
    "An inline agent's section": (value) => ({
      agent: { id: "a", sections: [{ id: "b", modes: ["full"], text: `${value}\n${pad}` }] },
    }),
  };
  const row = table(
    "2,000 requests with 1 MB of padding, with a 512 MB heap: the least heap in use, MB",
    "Field",
    "Requests 501 to 1,000",
    "1,501 to 2,000",
  );
  for (const [name, fieldsWith] of Object.entries(fields)) {
    if (!name.includes(process.env.BENCH_ONLY ?? "")) continue;
    await using server = await launchServer([], { NODE_OPTIONS: "--max-old-space-size=512" });
    const heaps: number[] = [];
    for (let n = 1; n <= 2000; n++) {
      const body = { agent: "coder", sessionKey: `k${n}`, ...fieldsWith(`a value that is long enough, number ${n}`) };
      if ((await send(`${server.url}/build`, JSON.stringify(body))) !== 200) throw new Error("A build failed.");
      if (n % 20 === 0) heaps.push(await heapMb(server));
    }
    row(name, Math.min(...heaps.slice(25, 50)), Math.min(...heaps.slice(75)));
  }
}
