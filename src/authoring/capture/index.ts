import { mkdir } from "node:fs/promises";
import { dirname, join } from "node:path";
import { describeExecutable, findExecutable } from "./executable.ts";
import { toJson, writeFiles } from "./files.ts";
import { planRuns, type Target, UsageError } from "./plan.ts";
import { recordRun } from "./record.ts";
import { observe } from "./sandbox.ts";
import { type RecordedRun, type Summary, summarise } from "./summary.ts";
import type { Limits } from "./supervise.ts";

export { UsageError } from "./plan.ts";
export { formatSummary } from "./summary.ts";

export type CaptureOptions = Target & Limits & { out: string };

/** Runs a CLI once for each model, and writes what it sent to the new folder `out`. */
export async function capture(options: CaptureOptions): Promise<Summary> {
  const { program, setUp, runs } = planRuns(options);
  const path = await findExecutable(program);
  await createOutputFolder(options.out);
  const executable = await describeExecutable(path, setUp, options);

  const recorded: RecordedRun[] = [];
  for (const { folder, model, args } of runs) {
    const observation = await observe({ executable: path, args, setUp }, options);
    recorded.push({ folder, ...(await recordRun(join(options.out, folder), model, observation)) });
    if (observation.stoppedBy === "interrupt") break;
  }

  const summary = summarise(executable, recorded);
  await writeFiles(options.out, { "summary.json": toJson(summary) });
  return summary;
}

async function createOutputFolder(out: string): Promise<void> {
  try {
    await mkdir(dirname(out), { recursive: true });
    await mkdir(out);
  } catch (error) {
    const { code, path, message } = error as NodeJS.ErrnoException;
    const exists = code === "EEXIST" && path === out;
    throw new UsageError(exists ? `${out} exists; --out must be a new folder` : `cannot create ${out}: ${message}`);
  }
  // A vendor's text is not ours to publish, so git passes over the folder wherever it is made.
  await writeFiles(out, { ".gitignore": "*\n" });
}
