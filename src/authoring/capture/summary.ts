import type { Executable } from "./executable.ts";
import type { Manifest } from "./record.ts";

export type RecordedRun = Manifest & { folder: string };

export type Summary = {
  ok: boolean;
  capturedAt: string;
  executable: Executable;
  runs: Pick<RecordedRun, "folder" | "model" | "sentModel" | "ok" | "faults">[];
  /** The models of the successful runs, grouped by equal text: in the whole prompt, and in each extracted file. */
  groups: Record<string, string[][]>;
};

const PROMPT_FILES = ["base.md", "system.md", "developer.md"];

export function summarise(executable: Executable, runs: RecordedRun[]): Summary {
  const evidence = runs.filter((run) => run.ok);
  const files = new Set(evidence.flatMap((run) => Object.keys(run.sha256)));
  return {
    ok: evidence.length === runs.length,
    capturedAt: new Date().toISOString(),
    executable,
    runs: runs.map(({ folder, model, sentModel, ok, faults }) => ({ folder, model, sentModel, ok, faults })),
    groups: {
      prompt: groupModels(evidence, PROMPT_FILES),
      ...Object.fromEntries([...files].map((file) => [file, groupModels(evidence, [file])])),
    },
  };
}

/** Groups the models whose runs agree in all of these files. A run with none of them has nothing to match. */
function groupModels(runs: RecordedRun[], files: string[]): string[][] {
  const groups = new Map<string, string[]>();
  for (const { model, sentModel, folder, sha256 } of runs) {
    if (!files.some((file) => file in sha256)) continue;
    const key = files.map((file) => sha256[file]).join();
    groups.set(key, [...(groups.get(key) ?? []), model ?? sentModel ?? folder]);
  }
  return [...groups.values()];
}

export function formatSummary({ executable, runs, groups }: Summary): string {
  const lines = [`${executable.path}: ${executable.version ?? "version unknown"}`];
  for (const { ok, folder, model, sentModel, faults } of runs) {
    const alias = sentModel && sentModel !== model ? ` (sent as ${JSON.stringify(sentModel)})` : "";
    lines.push(`${ok ? "ok    " : "failed"}  ${folder}${alias}`);
    lines.push(...faults.map(({ code, message }) => `          ${code}: ${message}`));
  }
  if (runs.filter((run) => run.ok).length > 1) {
    lines.push("", "Models in the same brackets got the same text:");
    for (const [part, models] of Object.entries(groups)) {
      lines.push(`  ${part.padEnd(14)}${models.map((group) => `[${group.join(", ")}]`).join(" ")}`);
    }
  }
  return `${lines.join("\n")}\n`;
}
