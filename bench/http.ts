/** Requests a second over HTTP, each beside a bare server that takes the same requests and sends the same bytes. */
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { type BuildRequest, createPromptgate } from "../dist/service/index.js";
import { writeEntry } from "../src/access/file.ts";
import { sha256Of } from "../src/access/grant.ts";
import { PROVIDER_FORMATS } from "../src/contract/codes.ts";
import { type Launched, launch, launchServer, postJson } from "../test/support/launch.ts";
import { launchRedis } from "../test/support/redis.ts";
import { prose } from "./support/corpus.ts";
import { MODEL, scratch, sizedCatalog, TOOLS } from "./support/fixtures.ts";
import { median, table } from "./support/report.ts";
import { type Load, type Measured, pinToCore, requireWrk, SESSION, TENANT, UNIQUE, wrk } from "./support/wrk.ts";

const WARM_UP = 20_000;
const ROUNDS = 7;

function call(agent: string | object, fields: object = {}, path = "/build"): Load {
  return {
    path,
    body: {
      agent,
      sessionKey: `agent:bench:slack:direct:${SESSION}`,
      model: MODEL,
      tools: TOOLS,
      retention: "auto",
      ...fields,
    },
  };
}

function orchestrated(scale: number, edit = (file: string) => file): Load {
  const context = {
    files: [{ path: "AGENTS.md", content: edit(prose(4096 * scale, 5000)) }],
    environment: { cwd: `/srv/work/${SESSION}`, platform: "linux", branch: "main" },
    now: `Sat 2 Jan 2027, 09:00:00.${UNIQUE}`,
    notes: `Message ${UNIQUE} arrived while you were away.`,
  };
  return call(`kb${20 * scale}`, { format: "anthropic", context, historyTokens: 5000 });
}

/** Every call has a key and a folder that were never seen, as each cron run, child and new chat does. */
function firstCall(scale: number, edit?: (file: string) => string): Load {
  const { path, body } = orchestrated(scale, edit);
  return { path, body: JSON.parse(JSON.stringify(body).replaceAll(SESSION, UNIQUE)) };
}

function inline(scale: number): Load {
  const skills = Array.from({ length: 10 * scale }, (_, index) => ({
    name: `skill-${index}`,
    description: prose(200, 900 + index).slice(0, 200),
  }));
  const files = [
    { path: "SOUL.md", content: prose(3072 * scale, 6000) },
    { path: "AGENTS.md", content: prose(9728 * scale, 7000) },
  ];
  return call({ id: "kept-elsewhere", name: "Ada", files, skills });
}

/** A token for each of 1,000 tenants. */
function accessFile(): string {
  const entries = Array.from({ length: 1000 }, (_, index) => {
    const tenant = `tenant-${String(index).padStart(3, "0")}`;
    return writeEntry({
      name: tenant,
      sha256: sha256Of(`token-of-${tenant}`),
      tenant,
      agents: ["kb*"],
      can: ["build"],
    });
  });
  return join(scratch({ "access.yaml": entries.join("") }), "access.yaml");
}

/** A server that sends what promptgate answered. */
async function imitate(kind: "floor" | "plain", gate: Launched, { path, body, token }: Load): Promise<Launched> {
  const headers: Record<string, string> = token ? { authorization: `Bearer ${token.replace(TENANT, "001")}` } : {};
  const filled = (text: string): string => text.replaceAll(SESSION, "000000001").replaceAll(UNIQUE, "1".repeat(15));
  const reply = await (body
    ? postJson(gate.url + path, JSON.parse(filled(JSON.stringify(body))), headers)
    : fetch(gate.url + filled(path)));
  const file = join(scratch({ reply: new Uint8Array(await reply.arrayBuffer()) }), "reply");
  return launch(process.execPath, [fileURLToPath(new URL(`servers/${kind}.ts`, import.meta.url)), file]);
}

/** The servers take turns, after each has seen every session. */
async function measure(servers: Launched[], load: Load): Promise<Omit<Measured, "requests">[]> {
  for (const server of servers) {
    pinToCore(server.child.pid, 0);
    for (let requests = 0, runs = 0; requests < WARM_UP && runs < 20; runs++)
      requests += (await wrk(server.url, load, 2)).requests;
  }
  const runs = servers.map((): Measured[] => []);
  for (let round = 0; round < ROUNDS; round++)
    for (const [index, server] of servers.entries()) runs[index]?.push(await wrk(server.url, load, 1));
  return runs.map((own) => ({ rate: median(own.map((it) => it.rate)), p99Ms: median(own.map((it) => it.p99Ms)) }));
}

async function besideFloor(title: string, loads: Record<string, Load>, withPlain = false): Promise<void> {
  requireWrk();
  const templates = sizedCatalog(20, 80, 200, 800);
  const row = table(title, "Work", "promptgate", "Floor", "Of the floor", "p99, ms", ...(withPlain ? ["Plain"] : []));
  for (const [name, load] of Object.entries(loads)) {
    if (!name.includes(process.env.BENCH_ONLY ?? "")) continue;
    await using gate = await launchServer([
      "--templates",
      templates,
      ...(load.token ? ["--access", accessFile()] : []),
    ]);
    for (let built = 0; !load.body && built < WARM_UP;) built += (await wrk(gate.url, call("kb20"), 1)).requests;
    await using bare = await imitate("floor", gate, load);
    await using plainServer = withPlain ? await imitate("plain", gate, load) : undefined;
    const servers = [gate, bare, plainServer].filter((server) => server !== undefined);
    const [own, floor, ...plain] = (await measure(servers, load)) as [Measured, Measured];
    row(name, own.rate, floor.rate, own.rate / floor.rate, own.p99Ms, ...plain.map((it: Measured) => it.rate));
  }
}

export function warm(): Promise<void> {
  const loads = Object.fromEntries([20, 80, 800].map((kb) => [`${kb} KB`, call(`kb${kb}`)]));
  return besideFloor("Warm /build, requests a second", loads, true);
}

export function tenants(): Promise<void> {
  return besideFloor("Warm /build at 20 KB for tenants, requests a second", {
    "No token and no tenant": call("kb20"),
    "1,000 tokens in the file, one of them calling": { ...call("kb20"), token: "token-of-tenant-001" },
    "1,000 tokens, all calling in turn": { ...call("kb20"), token: `token-of-tenant-${TENANT}` },
  });
}

export function real(): Promise<void> {
  return besideFloor("The calls that orchestrators make, requests a second", {
    "`anthropic`, 4 KB project file, an environment a session, a new turn": orchestrated(1),
    "The same, ten times the size": orchestrated(10),
    "A session's first call, with that 4 KB file": firstCall(1),
    "A first call at ten times the size": firstCall(10),
    "A first call whose 4 KB file is new too": firstCall(1, (file) => `${UNIQUE}\n\n${file}`),
    "A 15 KB inline agent": inline(1),
    "A 150 KB inline agent": inline(10),
  });
}

export function routes(): Promise<void> {
  const modelFor = (format: string): string =>
    format.startsWith("openai") ? "gpt-5.6" : format === "gemini" ? "gemini-3.1-pro" : MODEL;
  return besideFloor("Other formats and routes at 20 KB, requests a second", {
    ...Object.fromEntries(
      ["text", ...PROVIDER_FORMATS].map((format) => [
        `\`${format}\``,
        call("kb20", { format, model: modelFor(format) }),
      ]),
    ),
    "A heartbeat": call("kb20", { runKind: "heartbeat" }),
    "A child": call("kb20", { role: "explorer" }),
    "`/resolve-mode`": call("kb20", {}, "/resolve-mode"),
    "`/preview`": call("kb20", {}, "/preview"),
    "`/sessions/{key}`": { path: `/sessions/agent:bench:slack:direct:${SESSION}` },
    ...Object.fromEntries(
      ["/sessions", "/sessions?q=0004242", "/stats", "/catalog", "/access", "/metrics"].map((path) => [
        `\`${path}\``,
        { path },
      ]),
    ),
  });
}

/** A receipt is one session's, so these rows have one. */
export async function continued(): Promise<void> {
  const gate = await createPromptgate({ templates: sizedCatalog(20, 200) });
  const loads: Record<string, Load> = {};
  for (const kb of [20, 200]) {
    const whole = call(`kb${kb}`, { sessionKey: "agent:bench:main", format: "anthropic", context: { memory: "Tea." } });
    const { receipt } = await gate.build(whole.body as BuildRequest);
    loads[`${kb} KB, whole`] = whole;
    loads[`${kb} KB, continued`] = { path: whole.path, body: { ...whole.body, after: receipt } };
    // With one session for all, these calls would mostly time their race to write it.
    const keyless = { ...whole.body, sessionKey: null };
    const { receipt: after } = await gate.build(keyless as BuildRequest);
    const recall = { after, context: { memory: `Recall ${UNIQUE}.` } };
    loads[`${kb} KB, continued with new recall, no session key`] = {
      path: whole.path,
      body: { ...keyless, ...recall },
    };
    const report = {
      receipt,
      usage: { input_tokens: 9, cache_read_input_tokens: 9000, cache_creation_input_tokens: 900 },
    };
    for (const count of kb === 20 ? [1, 100] : [])
      loads[`\`/usage\` with ${count}`] = { path: "/usage", body: { reports: Array(count).fill(report) } };
  }
  await gate.close();
  return besideFloor("Conversations and usage, requests a second", loads);
}

export async function redis(): Promise<void> {
  requireWrk();
  const row = table("Warm /build with Redis, requests a second", "Prompt", "Redis", "In memory", "Ratio", "p99, ms");
  const args = ["--templates", sizedCatalog(20, 80)];
  await using store = await launchRedis();
  await using withRedis = await launchServer([...args, "--redis", store.url]);
  await using inMemory = await launchServer(args);
  for (const kb of [20, 80]) {
    const [shared, alone] = (await measure([withRedis, inMemory], call(`kb${kb}`))) as [Measured, Measured];
    row(`${kb} KB`, shared.rate, alone.rate, shared.rate / alone.rate, shared.p99Ms);
  }
}
