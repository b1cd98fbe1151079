/** The frameworks' examples in the manual, as they are printed, with the package as it was last built. */
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { execa } from "execa";
import { describe, expect, it } from "vitest";
import { tempFolder } from "../support/catalog.ts";
import { startProvider } from "./provider.ts";
import { expectEachToExtendTheLast, read, textOf } from "./wire.ts";

const ROOT = fileURLToPath(new URL("../..", import.meta.url));
const HEADINGS = ["AI SDK", "LangChain", "OpenAI Agents SDK"];
const PACKAGES = ["ai", "@ai-sdk", "langchain", "@langchain", "@openai", "zod", "@types"];

function project() {
  const manual = readFileSync(join(ROOT, "docs/integrating.md"), "utf8");
  const codeUnder = (heading) => manual.split(`### ${heading}\n\n\`\`\`ts\n`)[1].split("```")[0];
  return tempFolder({
    "package.json": '{ "type": "module" }',
    "node_modules/promptgate": { link: ROOT },
    ...Object.fromEntries(PACKAGES.map((name) => [`node_modules/${name}`, { link: join(ROOT, "node_modules", name) }])),
    ...Object.fromEntries(HEADINGS.map((heading) => [`${heading}.ts`, codeUnder(heading)])),
  });
}

describe("the manual's examples", () => {
  it.each(HEADINGS)("%s runs", async (heading) => {
    const { url, accepted } = await startProvider();
    // Nothing is inherited, so no real key, address or proxy can reach an example.
    const env = {
      ANTHROPIC_BASE_URL: `${url}/v1`,
      ANTHROPIC_API_KEY: "none",
      OPENAI_BASE_URL: `${url}/v1`,
      OPENAI_API_KEY: "none",
      OPENAI_AGENTS_DISABLE_TRACING: "1",
    };
    const { stdout, stderr } = await execa(process.execPath, [`${heading}.ts`], {
      cwd: project(),
      extendEnv: false,
      env,
    });
    expect({ stdout, stderr }).toEqual({ stdout: "Done.", stderr: "" });
    expectEachToExtendTheLast(accepted);
    const { system, history } = read(accepted.at(-1));
    expect(textOf(system)).toMatch(/^You are Assistant.*Ann keeps a ketch/s);
    expect(textOf(history)).toMatch(/When can I sail.*Current time.*High water/s);
  });

  it("they pass a strict type check", async () => {
    const flags = "--noEmit --strict --skipLibCheck --module nodenext --target esnext --types node".split(" ");
    const files = HEADINGS.map((heading) => `${heading}.ts`);
    const run = execa({ cwd: project(), preferLocal: true, localDir: ROOT, reject: false });
    expect(await run`tsc ${files} ${flags}`).toMatchObject({ stdout: "", exitCode: 0 });
  });
});
