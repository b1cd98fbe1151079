import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readlinkSync,
  renameSync,
  rmSync,
  symlinkSync,
} from "node:fs";
import { basename, join, relative } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect } from "vitest";
import { type BuildRequest, CatalogError, createPromptgate } from "../../src/service/index.ts";
import { type Files, openGate, tempFolder, writeFiles } from "../support/catalog.ts";

export const under = (folder: string, files: Files): Files =>
  Object.fromEntries(Object.entries(files).map(([path, content]) => [`${folder}/${path}`, content]));

/** The body starts on line 4, plus one for each line of `more`. */
export const section = (body: string, more = "") => `---\nmodes: [full, task]\n${more && `${more}\n`}---\n${body}\n`;

export const skill = (name: string, description = `Does ${name}.`) =>
  `---\nname: ${name}\ndescription: ${description}\n---\nSteps.\n`;

export const occurrences = (text: string, part: string) => text.split(part).length - 1;

/** A catalog with the agent `bot`, made of `files`. */
export async function openBot(files: Files, catalog: Files = {}) {
  const gate = await openGate({ ...under("agents/bot", files), ...catalog });
  const render = (request: Partial<BuildRequest> = {}) => gate.render({ agent: "bot", ...request });
  const { prefix } = await render();
  const { warnings } = gate.catalog();
  return {
    render,
    prefix,
    prefixIn: async (mode: BuildRequest["mode"]) => (await render({ mode })).prefix,
    /** The paths of the files in the full prefix, in order. */
    shown: [...prefix.matchAll(/^<file path="(.*)">$/gm)].map(([, path]) => path),
    skills: [...prefix.matchAll(/^- (.*? \(\S*skill\.md\): .*)$/gim)].map(([, line]) => line),
    warnings,
    warned: warnings.map(({ code, file }) => `${code} ${file}`).sort(),
  };
}

/** Why start-up refuses a catalog, as `path:line: cause` lines. */
export async function faultsIn(files: Files, rules = true) {
  const templates = tempFolder(files);
  const outcome = await createPromptgate({ templates, rules }).then(
    (gate) => gate.close(),
    (error) => error,
  );
  if (outcome === undefined) return [];
  expect(outcome).toBeInstanceOf(CatalogError);
  return (outcome as CatalogError).faults.map(
    ({ file, line, message }) => `${relative(templates, file)}:${line}: ${message}`,
  );
}

/** Generous, so that a loaded machine passes. */
export const eventually = <T>(read: () => T) => expect.poll(read, { timeout: 20_000, interval: 25 });

/** A library that watches a catalog in the folder `catalog` among `files`. */
export async function watching(files: Files, { catalog = "", rules = false, prepare = (_: string) => {} } = {}) {
  const folder = tempFolder(files);
  prepare(folder);
  // Files of this very moment are read again unasked, which would hide an edit that the watcher missed.
  await sleep(60);
  const gate = await openGate(undefined, { templates: join(folder, catalog), watch: true, rules });
  const prefix = async (agent = "bot") => (await gate.render({ agent })).prefix;
  return {
    gate,
    prefix,
    path: (name: string) => join(folder, name),
    write: (more: Files) => writeFiles(folder, more),
    arrives: (text: string, agent?: string) => eventually(() => prefix(agent)).toContain(text),
    refuses: (why: RegExp) => eventually(() => gate.catalog().lastError ?? "").toMatch(why),
  };
}

export function swapLink(path: string, target: string) {
  symlinkSync(target, `${path}_tmp`);
  renameSync(`${path}_tmp`, path);
}

/** Writes a volume, or its next version, in the steps that Kubernetes takes. */
export function mountConfigMap(folder: string, files: Files) {
  mkdirSync(folder, { recursive: true });
  const data = join(folder, "..data");
  const old = existsSync(data) && join(folder, readlinkSync(data));
  const version = mkdtempSync(join(folder, "..2027_01_02_"));
  writeFiles(version, files);
  swapLink(data, basename(version));
  for (const name of readdirSync(version))
    if (!existsSync(join(folder, name))) symlinkSync(`..data/${name}`, join(folder, name));
  if (old) rmSync(old, { recursive: true });
}
