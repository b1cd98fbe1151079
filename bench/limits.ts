/** The costliest bodies that we know of, at the size limit: how long each takes, and how long it holds up others. */
import { LIMITS } from "../src/contract/limits.ts";
import { launchServer } from "../test/support/launch.ts";
import { prose } from "./support/corpus.ts";
import { send, worstStall } from "./support/observe.ts";
import { table } from "./support/report.ts";

let seed = 1;
function random(below: number): number {
  seed = (seed * 48_271) % 2_147_483_647;
  return seed % below;
}

const times = <T>(count: number, make: (index: number) => T): T[] =>
  Array.from({ length: count }, (_, index) => make(index));
const noise = (length: number, first: number, range: number): string =>
  times(length, () => String.fromCodePoint(first + random(range))).join("");
const words = (bytes: number): string => times(Math.floor(bytes / 9), () => noise(8, 97, 26)).join(" ");
const han = (bytes: number): string => times(Math.floor(bytes / 363), () => noise(120, 0x4e00, 20_000)).join("。");
const ROOM = LIMITS.bodyBytes - 60_000;
const repeat = (unit: string): string => unit.repeat(ROOM / (Buffer.byteLength(JSON.stringify(unit)) - 2));
const asFile = (content: string): object => ({ context: { files: [{ path: "AGENTS.md", content }] } });
const asAgent = (content: string): object => ({ agent: { id: "x", files: [{ path: "AGENTS.md", content }] } });
const files = (text: (bytes: number) => string): object[] =>
  times(500, (index) => ({ path: `${index}/AGENTS.md`, content: text(ROOM / 500) }));
const skills = (): object[] => times(2000, (index) => ({ name: `s${index}`, description: words(950) }));

const randomFields = (count: number): object => Object.fromEntries(times(count, () => [noise(6, 97, 26), 1]));

const BODIES: Record<string, () => object> = {
  Prose: () => asFile(prose(ROOM * 0.93)),
  "One run of `=`": () => asFile(repeat("=")),
  "Random words": () => asFile(words(ROOM)),
  "Random Chinese, in every layer": () => ({
    ...asAgent(han(ROOM / 3)),
    context: { memory: han(ROOM / 3), notes: han(ROOM / 3) },
  }),
  "Random Chinese, other text in each mode": () => ({
    agent: {
      id: "x",
      sections: ["full", "task", "minimal", "none"].map((mode) => ({ id: mode, modes: [mode], text: han(ROOM / 6) })),
    },
    context: { memory: han(ROOM / 6), notes: han(ROOM / 6) },
  }),
  Emoji: () => asFile(noise(ROOM / 4, 0x1f600, 64)),
  "Short lines with CRLF": () => asAgent(repeat("a \r\n")),
  Headings: () => asAgent(repeat("# a\n")),
  "Gated headings": () => asAgent(repeat("# a\n<!-- modes: full -->\n")),
  "Tiny paragraphs": () => asFile(times(200_000, (index) => index).join("\n\n")),
  Imports: () => asAgent(repeat("@a.md\n")),
  "Closing tags": () => asFile(repeat("</file>")),
  "Line breaks in one value": () => ({ context: { environment: { a: repeat("a\n") } } }),
  Quotes: () => asFile(repeat('"')),
  "500 files": () => ({ context: { files: files(han) } }),
  "500 files, under a budget": () => ({ context: { files: files(han) }, budget: { session: 300_000 } }),
  "2,000 skills, under a budget": () => ({ agent: { id: "x", skills: skills() }, budget: { prefix: 400_000 } }),
  "2,000 tools with schemas": () => ({
    tools: times(2000, (index) => ({ name: `t${index}`, input_schema: randomFields(90) })),
  }),
  "2,000 tools of 20 fields": () => ({
    tools: times(2000, (index) => ({ name: `t${index}`, type: "custom", ...randomFields(18) })),
  }),
  "600,000 empty objects": () => ({ tools: [{ name: "t", input_schema: times(600_000, () => ({})) }] }),
  "40,000 unknown fields": () => ({ context: { skills: times(2000, () => randomFields(20)) } }),
};

export async function limits(): Promise<void> {
  const row = table(
    "Bodies of up to 2 MiB",
    "Body",
    "Status",
    "`/build`, ms",
    "Stall, ms",
    "`/preview`, ms",
    "Stall, ms",
  );
  const server = await launchServer();
  try {
    for (const [name, fields] of Object.entries(BODIES)) {
      if (process.env.BENCH_ONLY && !name.includes(process.env.BENCH_ONLY)) continue;
      const runs = [];
      for (const route of ["build", "preview"]) {
        const body = Buffer.from(JSON.stringify({ agent: "coder", sessionKey: `${route}:${name}`, ...fields() }));
        runs.push(await worstStall(server, () => send(`${server.url}/${route}`, body)));
      }
      row(name, String(runs[0]?.result), ...runs.flatMap(({ ms, stallMs }) => [ms, stallMs]));
    }
  } finally {
    await server.stop();
  }
}
