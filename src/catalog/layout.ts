/** Where things are in a catalog folder, and how one folder is laid over another. */
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { listNames } from "../contract/error.ts";
import { byCodePoint, normalizeLines } from "../engine/text.ts";
import { type Footprint, listFolder, look, readText } from "./disk.ts";
import { fault } from "./fault.ts";
import type { SourceFile } from "./yaml.ts";

export const SHIPPED = fileURLToPath(new URL("../../templates", import.meta.url));

/** The shipped folder, then the operator's. */
export function rootsOf(templates: string | undefined): string[] {
  return templates === undefined || resolve(templates) === SHIPPED ? [SHIPPED] : [SHIPPED, templates];
}

/** The same path in each of `roots`, in order: the shipped folder first, the operator's last. */
export function inEach(roots: readonly string[], ...path: string[]): string[] {
  return roots.map((root) => join(root, ...path));
}

/** Dot-files are editors' swap files and Kubernetes' own. */
function visibleNames(footprint: Footprint, folder: string, isUsed?: (name: string) => boolean): string[] {
  return listFolder(footprint, folder, { isUsed }).flatMap(({ name }) => (name.startsWith(".") ? [] : name));
}

export function subfolders(footprint: Footprint, folders: readonly string[]): string[] {
  const names = folders.flatMap((folder) =>
    visibleNames(footprint, folder).filter((name) => look(footprint, join(folder, name))?.isDirectory()),
  );
  return [...new Set(names)].sort(byCodePoint);
}

function readSource(footprint: Footprint, file: string): SourceFile {
  return { file, text: normalizeLines(readText(footprint, file)).trimEnd() };
}

/** `Safety.md` is meant to replace `safety.md`, and would stand beside it. */
export function refuseOtherCase(id: string, file: string, ids: Iterable<string>): void {
  const meant = Iterator.from(ids).find((other) => other !== id && other.toLowerCase() === id.toLowerCase());
  if (meant) throw fault(file, 1, `differs from ${meant}.md only in case; give it that name to replace it, or another`);
}

/** The Markdown files of these folders by name, without the ending. A later folder's file replaces an earlier one's. */
export function markdownFiles(footprint: Footprint, folders: readonly string[]): Map<string, SourceFile> {
  const paths = new Map<string, string>();
  for (const folder of folders) {
    for (const name of visibleNames(footprint, folder).filter((it) => /\.md$/i.test(it))) {
      const [id, file] = [name.slice(0, -3), join(folder, name)];
      refuseOtherCase(id, file, paths.keys());
      paths.set(id, file);
    }
  }
  return new Map(
    [...paths].sort(([a], [b]) => byCodePoint(a, b)).map(([id, file]) => [id, readSource(footprint, file)]),
  );
}

/** `<name>.yaml` from each folder that has one. A near miss is a fault, since its settings would be ignored. */
export function yamlFiles(footprint: Footprint, folders: readonly string[], name: string): SourceFile[] {
  const pattern = new RegExp(`^${name.replace(/s$/, "")}s?\\.ya?ml(?:\\.txt)?$`, "i");
  return folders.flatMap((folder) =>
    visibleNames(footprint, folder, (found) => pattern.test(found))
      .filter((found) => pattern.test(found))
      .map((found) => {
        if (found !== `${name}.yaml`) throw fault(join(folder, found), 1, `must be named ${name}.yaml`);
        return readSource(footprint, join(folder, found));
      }),
  );
}

const FOLDERS = ["agents", "models", "partials", "roles", "sections"];
export const TABLES = ["tools", "models", "rules", "cues"];
/** What a new repository or volume holds before anyone has put a catalog in it. */
const INCIDENTAL = /^(?:readme|licen[cs]e|lost\+found)\b/i;

/** Nothing of a wrong folder would be read, and the shipped catalog would be served as if it were the operator's. */
export function refuseOtherFolder(footprint: Footprint, root: string): void {
  const names = visibleNames(footprint, root).filter((name) => !INCIDENTAL.test(name));
  if (names.includes("agent.yaml"))
    throw fault(root, 1, "is one agent's folder; give the catalog, which holds it as agents/<id>/");
  const expected = [...FOLDERS.map((name) => `${name}/`), ...TABLES.map((name) => `${name}.yaml`)];
  if (names.length > 0 && !names.some((name) => expected.includes(name) || expected.includes(`${name}/`)))
    throw fault(root, 1, `is not a catalog: it holds ${listNames(names, 3)}, but none of ${expected.join(", ")}`);
}

/** A folder or a template whose name is nearly right would be ignored, and its author would not know. */
export function refuseNearMisses(footprint: Footprint, root: string): void {
  for (const found of subfolders(footprint, [root])) {
    const meant = FOLDERS.find((name) => name === found.toLowerCase().replace(/s?$/, "s"));
    if (meant && meant !== found) throw fault(join(root, found), 1, `must be named ${meant}`);
  }
  const models = join(root, "models");
  const loose = visibleNames(footprint, models).find((name) => /\.md$/i.test(name) && !/^readme/i.test(name));
  if (loose) throw fault(join(models, loose), 1, "must be in a variant's folder, as models/<variant>/<section>.md");

  const variants = subfolders(footprint, [models]).map((name) => join("models", name));
  for (const folder of ["partials", "roles", "sections", ...variants].map((name) => join(root, name))) {
    const misnamed = visibleNames(footprint, folder).find((name) => /\.(?:markdown|mdx|liquid|txt)$/i.test(name));
    if (misnamed) throw fault(join(folder, misnamed), 1, "must end in .md");
    const [nested] = subfolders(footprint, [folder]);
    if (nested) throw fault(join(folder, nested), 1, "is a folder, and templates in it would not be read");
  }
}
