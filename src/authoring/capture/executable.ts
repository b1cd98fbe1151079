import { createHash } from "node:crypto";
import { createReadStream } from "node:fs";
import { realpath } from "node:fs/promises";
import { resolve } from "node:path";
import { pipeline } from "node:stream/promises";
import which from "which";
import { UsageError } from "./plan.ts";
import { observe, type SetUp } from "./sandbox.ts";
import type { Limits } from "./supervise.ts";

const VERSION_TIMEOUT_MS = 10_000;

export type Executable = { path: string; realPath: string; version: string | null; sha256: string };

/** Gives an absolute path, as the command runs in another folder. Links stay, as some programs go by their name. */
export async function findExecutable(program: string): Promise<string> {
  const path = await which(program, { nothrow: true });
  if (path === null) throw new UsageError(`"${program}" is neither an executable file nor a command on PATH`);
  return resolve(path);
}

/** Even `--version` may read settings or send telemetry, so it gets the same sandbox and set-up as a run. */
export async function describeExecutable(
  path: string,
  setUp: SetUp | undefined,
  { timeoutMs, signal }: Limits,
): Promise<Executable> {
  const hash = createHash("sha256");
  await pipeline(createReadStream(path), hash);
  const limits = { timeoutMs: Math.min(timeoutMs, VERSION_TIMEOUT_MS), signal };
  const { exitCode, stdout } = await observe({ executable: path, args: ["--version"], setUp }, limits);
  const version = (exitCode === 0 && stdout.trim().split(/\r?\n/)[0]) || null;
  return { path, realPath: await realpath(path), version, sha256: hash.digest("hex") };
}
