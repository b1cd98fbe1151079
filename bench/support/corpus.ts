import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

/** Any folder of Markdown can stand in for the project's own docs, to try text that nothing was tuned to. */
const folder = process.env.BENCH_CORPUS ?? fileURLToPath(new URL("../../docs", import.meta.url));

/** Without the paragraphs that the service would act on instead of passing on: gates, fences, imports, front matter. */
const paragraphs = readdirSync(folder, { recursive: true, encoding: "utf8" })
  .filter((path) => path.endsWith(".md"))
  .sort()
  .flatMap((path) => readFileSync(join(folder, path), "utf8").split(/\r?\n\r?\n/))
  .map((text) => text.trim())
  .filter((text) => text && text.length < 1500 && !/<!--|```|@|^---|\{\{|\{%/.test(text));

/** About `bytes` of prose. Paragraphs are numbered, so that a long text is not a short one repeated. */
export function prose(bytes: number, from = 0): string {
  const parts: string[] = [];
  for (let index = from, size = 0; size < bytes; index++) {
    const part = `${index}. ${paragraphs[index % paragraphs.length]}`;
    parts.push(part);
    size += Buffer.byteLength(part) + 2;
  }
  return parts.join("\n\n");
}
