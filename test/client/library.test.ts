import { execa } from "execa";
import { expect, it } from "vitest";
import { createPromptgate } from "../../src/service/index.ts";

/** Fastify is CommonJS, so it shows in `require.cache` however it was imported. */
async function loadsFastify(script: string) {
  const report = `import { createRequire } from "node:module";
    console.log(Object.keys(createRequire(import.meta.url).cache).some((path) => path.includes("fastify")));`;
  const { stdout } = await execa(process.execPath, ["--input-type=module", "--eval", `${script}\n${report}`]);
  return stdout;
}

it("the library builds, previews and reports without loading Fastify, and lets its process end", async () => {
  const script = `import { createPromptgate } from "promptgate";
    const gate = await createPromptgate({ rules: false });
    await gate.preview({ agent: "coder" });
    await gate.build({ agent: "coder", sessionKey: "a", model: "gpt-5.4" });
    console.log((await gate.stats()).modes.full.builds);`;
  expect(await loadsFastify(script)).toBe("1\nfalse");
  expect(await loadsFastify('import "fastify";')).toBe("true");
});

it.each([{ disableTools: "bash" }, { template: "./prompts" }, { maxPins: 0 }])(
  "refuses the option %j",
  async (options) => {
    await expect(createPromptgate(options)).rejects.toThrow(Object.keys(options)[0]);
  },
);
