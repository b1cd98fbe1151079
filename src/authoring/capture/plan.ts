import { PRESETS } from "./presets.ts";
import type { SetUp } from "./sandbox.ts";

/** A fault in what was asked for, found before anything runs or is written. */
export class UsageError extends Error {}

export type Target = {
  /** A preset's name or any other command, then further arguments. */
  command: [string, ...string[]];
  models: string[];
  binary?: string;
};

export type PlannedRun = { folder: string; model: string | null; args: string[] };
export type Plan = { program: string; setUp?: SetUp; runs: PlannedRun[] };

export function planRuns({ command: [name, ...args], models, binary }: Target): Plan {
  const preset = Object.hasOwn(PRESETS, name) ? PRESETS[name] : undefined;
  if (!preset) {
    if (models.length > 0 || binary !== undefined) {
      const presets = Object.keys(PRESETS).join(", ");
      throw new UsageError(`--model and --binary need a preset (${presets}), and "${name}" is not one`);
    }
    return { program: name, runs: [{ folder: "1-command", model: null, args }] };
  }

  if (models.length === 0) throw new UsageError(`the ${name} preset needs --model`);
  if (models.some((model) => !/^[^\s-]/.test(model))) throw new UsageError("--model needs a model's id");
  const runs = [...new Set(models)].map(
    (model, index): PlannedRun => ({
      // The number keeps apart ids that differ only in what a file name cannot hold.
      folder: `${index + 1}-${model.replace(/[^\w.-]+/g, "_").slice(0, 100)}`,
      model,
      args: [...preset.args(model), ...args],
    }),
  );
  return { program: binary ?? name, setUp: preset.setUp, runs };
}
