/** The library and the client in this process, beside other prompt builders and counters. */
import * as tsx from "@vscode/prompt-tsx";
import { Dotprompt } from "dotprompt";
import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import { getEncoding } from "js-tiktoken";
import { Liquid } from "liquidjs";
import { createClient } from "../dist/client/index.js";
import { finish } from "../dist/engine/work.js";
import { createPromptgate } from "../dist/service/index.js";
import { createMeters } from "../dist/tokens/meter.js";
import { launchServer, postJson } from "../test/support/launch.ts";
import { prose } from "./support/corpus.ts";
import { MODEL, sizedCatalog, TOOLS } from "./support/fixtures.ts";
import { race, table } from "./support/report.ts";

const createMeter = createMeters();
const count = (text: string): number => finish(createMeter()(text)).tokens;
const nowAt = (index: number): string => `Sat 2 Jan 2027, 09:00:00.${index}`;
const requestFor = (kb: number, index: number) => ({
  agent: `kb${kb}`,
  sessionKey: "agent:bench:main",
  model: MODEL,
  tools: TOOLS,
  context: { now: nowAt(index) },
});

function promptTsx(prefix: string): (index: number) => Promise<unknown> {
  const h = Reflect.get(globalThis, "vscpp");
  class Prompt extends tsx.PromptElement<tsx.BasePromptElementProps & { now: string }> {
    render() {
      return h(
        Reflect.get(globalThis, "vscppf"),
        null,
        h(tsx.SystemMessage, null, prefix),
        h(tsx.UserMessage, null, `Current time: ${this.props.now}`),
      );
    }
  }
  const tokenLength = (part: { text?: string }): number => count(part.text ?? "");
  const countMessageTokens = ({ content }: { content: { text?: string }[] }): number =>
    content.reduce((sum, part) => sum + tokenLength(part), 0);
  const tokenizer = { mode: tsx.OutputMode.Raw, tokenLength, countMessageTokens };
  return (index) => tsx.renderPrompt(Prompt, { now: nowAt(index) }, { modelMaxPromptTokens: 1e6 }, tokenizer);
}

export async function library(): Promise<void> {
  const templates = sizedCatalog(20, 80, 200, 800);
  const gate = await createPromptgate({ templates });

  let row = table(
    "Library build with a changing turn, µs a call",
    "Prompt",
    "promptgate",
    "dotprompt",
    "prompt-tsx",
    "Times the faster",
  );
  for (const kb of [20, 200]) {
    const prefix = (await gate.build(requestFor(kb, 0))).prompt.prefix ?? "";
    const compiled = await new Dotprompt().compile(`{{role "system"}}${prefix}{{role "user"}}Current time: {{now}}`);
    const [own = 0, ...peers] = await race(
      (index) => gate.build(requestFor(kb, index)),
      (index) => compiled({ input: { now: nowAt(index) } }),
      promptTsx(prefix),
    );
    row(`${kb} KB`, own, ...peers, Math.min(...peers) / own);
  }

  row = table(
    "A memo miss: a new tool set on a known agent, µs a call",
    "Prompt",
    "promptgate",
    "Liquid and js-tiktoken",
    "Times faster",
  );
  const plain = getEncoding("o200k_base");
  const liquid = new Liquid();
  for (const kb of [80, 800]) {
    const template = liquid.parse(
      (await gate.build(requestFor(kb, 0))).prompt.prefix?.replaceAll("`Bash`", "`{{ shell }}`") ?? "",
    );
    const [own = 0, peer = 0] = await race(
      (index) => gate.build({ ...requestFor(kb, 0), tools: [...TOOLS, { name: `sh_${index}`, capability: "shell" }] }),
      (index) => plain.encode(liquid.renderSync(template, { shell: `sh_${index}` }), [], []),
    );
    row(`${kb} KB`, own, peer, peer / own);
  }

  row = table("Counting text that was seen before, µs a call", "Text", "promptgate", "gpt-tokenizer", "Times faster");
  for (const kb of [2, 20, 200]) {
    const bytes = Buffer.from(prose(kb * 1024));
    const [own = 0, peer = 0] = await race(
      () => count(bytes.toString()),
      () => countTokens(bytes.toString(), { disallowedSpecial: new Set() }),
    );
    row(`${kb} KB`, own, peer, peer / own);
  }
  await gate.close();

  row = table("The client, one call at a time, µs a call", "Prompt", "Client", "Bare fetch", "Times faster");
  const server = await launchServer(["--templates", templates]);
  try {
    const client = createClient({ baseUrl: server.url });
    for (const kb of [20, 200]) {
      const [own = 0, bare = 0] = await race(
        (index) => client.build(requestFor(kb, index)),
        async (index) => (await postJson(`${server.url}/build`, requestFor(kb, index))).json(),
      );
      row(`${kb} KB`, own, bare, bare / own);
    }
  } finally {
    await server.stop();
  }
}
