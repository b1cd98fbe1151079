/** Adds an agent to a catalog folder, which need not exist yet. */
import { existsSync, lstatSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, isAbsolute, join, relative } from "node:path";
import { SHIPPED } from "../../catalog/layout.ts";
import { loadUnchecked } from "../unchecked.ts";
import type { Notice } from "./notices.ts";
import { type Plan, planPrompt, planStarter, planWorkspace } from "./plan.ts";

export type { Notice };

export type Origin =
  { kind: "nothing" } | { kind: "workspace"; path: string } | { kind: "prompt"; name: string; text: string };

export interface Created {
  folder: string;
  /** Relative to `folder`. */
  files: string[];
  notices: Notice[];
}

/** Writes all of the agent's folder or none of it, and never into one that exists. `id` must be a plain name. */
export function createAgentFolder(catalog: string, id: string, origin: Origin): Created {
  const folder = join(catalog, "agents", id);
  if (lstatSync(folder, { throwIfNoEntry: false })) throw new Error(`${folder} exists, and init overwrites nothing`);
  const { files, notices } = planFor(origin, catalog, id);

  mkdirSync(dirname(folder), { recursive: true });
  mkdirSync(folder);
  try {
    for (const [path, text] of files) {
      mkdirSync(dirname(join(folder, path)), { recursive: true });
      writeFileSync(join(folder, path), text);
    }
  } catch (error) {
    rmSync(folder, { recursive: true });
    throw error;
  }
  return { folder, files: [...files.keys()], notices };
}

function planFor(origin: Origin, catalog: string, id: string): Plan {
  const shipped = existsSync(join(SHIPPED, "agents", id));
  if (origin.kind === "nothing") return planStarter(shipped);
  if (origin.kind === "prompt") return planPrompt(origin, shipped, ownSharedSections(catalog));
  // A relative path stays one, so that catalog and workspace can move together.
  return planWorkspace(
    isAbsolute(origin.path) ? origin.path : relative(join(catalog, "agents", id), origin.path) || ".",
  );
}

function ownSharedSections(templates: string): string[] {
  if (!existsSync(join(templates, "sections"))) return [];
  return loadUnchecked(templates).templates.sections.flatMap(({ id, builtin }) => (builtin ? [] : id));
}
