/** The package as a user gets it: what `npm pack` holds, with its runtime dependencies and no others. */
import { mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { execa } from "execa";
import { expect, it, onTestFinished } from "vitest";
import { tempFolder, writeFiles } from "../support/catalog.ts";
import { launch, postJson } from "../support/launch.ts";

const ROOT = fileURLToPath(new URL("../..", import.meta.url));

const PROGRAM = `
import { createPromptgate } from "promptgate";
import { createClient, prepareRequest } from "promptgate/client";

const request = { agent: "coder", model: "claude-opus-5-5", format: "anthropic" } as const;
const own = await (await createPromptgate()).build(request);
const served = await createClient({ baseUrl: process.argv[2] as string }).build(request);
// @ts-expect-error: the format types the reply
own.prompt;
// @ts-expect-error: so it does for the client
served.prompt;
const { system } = prepareRequest(served, [{ role: "user", content: "Hi" }]).request;
console.log(JSON.stringify([own.request.system, system]));
`;

async function install() {
  const project = tempFolder({ "package.json": '{ "type": "module" }', "main.ts": PROGRAM });
  const installed = join(project, "node_modules/promptgate");
  const packed = await execa({ cwd: ROOT })`npm pack --ignore-scripts --silent --pack-destination ${project}`;
  mkdirSync(installed, { recursive: true });
  await execa`tar -xzf ${join(project, packed.stdout.split("\n").at(-1))} --strip-components 1 -C ${installed}`;
  const { dependencies, bin } = JSON.parse(readFileSync(join(installed, "package.json"), "utf8"));
  for (const name of [...Object.keys(dependencies), "@types/node"])
    writeFiles(project, { [`node_modules/${name}`]: { link: join(ROOT, "node_modules", name) } });
  return { project, cli: join(installed, bin.promptgate) };
}

it("serves, previews, shows its page, and has two typed entry points", async () => {
  const { project, cli } = await install();
  const run = execa({ cwd: project, preferLocal: true, localDir: ROOT });
  const server = await launch(process.execPath, [cli, "serve", "--port", "0"]);
  onTestFinished(async () => void (await server.stop()));

  const { prompt } = await (await postJson(`${server.url}/build`, { agent: "assistant", mode: "task" })).json();
  expect((await run`node ${cli} preview --agent assistant --mode task`).stdout).toBe(prompt.prefix);

  const page = await fetch(`${server.url}/ui`);
  const assets = [...(await page.text()).matchAll(/(?:src|href)="([^"]+)"/g)].map(([, path]) => path);
  const statuses = await Promise.all(assets.map(async (path) => (await fetch(new URL(path, page.url))).status));
  expect(statuses).toEqual([200, 200, 200]);

  await run`tsc main.ts --strict --module nodenext --target es2022 --types node`;
  const [own, served] = JSON.parse((await run`node main.js ${server.url}`).stdout);
  expect(own[0].cache_control).toEqual({ type: "ephemeral" });
  expect(served).toEqual(own);
});

it("has an adapter for each framework, and makes npm install none of them", async () => {
  const { project } = await install();
  const manifest = JSON.parse(readFileSync(join(project, "node_modules/promptgate/package.json"), "utf8"));
  const peers = ["@langchain/core", "@openai/agents", "ai", "langchain"];
  expect(Object.keys(manifest.peerDependencies)).toEqual(peers);
  expect(manifest.peerDependenciesMeta).toEqual(Object.fromEntries(peers.map((name) => [name, { optional: true }])));
  expect(
    Object.keys(manifest.dependencies).filter((name) => /^(ai$|langchain|@(ai-sdk|langchain|openai)\/)/.test(name)),
  ).toEqual([]);

  for (const name of peers)
    writeFiles(project, { [`node_modules/${name}`]: { link: join(ROOT, "node_modules", name) } });
  const list = (name: string) => `console.log(...Object.keys(await import("promptgate/${name}")));`;
  const program = ["ai-sdk", "langchain", "openai-agents"].map(list).join("");
  const { stdout } = await execa({ cwd: project })`node --input-type=module --eval ${program}`;
  expect(stdout.split("\n")).toEqual(["promptgateMiddleware", "promptgateMiddleware", "promptgateProvider"]);
});
