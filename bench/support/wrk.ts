import { execFile, spawnSync } from "node:child_process";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { scratch } from "./fixtures.ts";

/** In the path or the body, these stand for one of 10,000 sessions and for a number that never repeats. */
export const SESSION = "@SESSION@";
export const UNIQUE = "@UNIQUE@";
/** In the token, this stands for one of 1,000 numbers. */
export const TENANT = "@TENANT@";

export interface Load {
  path: string;
  body?: object;
  token?: string;
}

export interface Measured {
  requests: number;
  rate: number;
  p99Ms: number;
}

/** Each run goes on counting where the last one for that server stopped. */
const sent = new Map<string, number>();

export function requireWrk(): void {
  if (spawnSync("wrk", ["--version"]).error) throw new Error("This benchmark needs wrk on the PATH.");
}

/** Gives a server the first core, as wrk gets the second. Where there is no `taskset`, the scheduler decides. */
export function pinToCore(pid: number | undefined, core: number): void {
  spawnSync("taskset", ["-acp", String(core), String(pid)]);
}

export async function wrk(url: string, { path, body, token }: Load, seconds: number): Promise<Measured> {
  const bodyFile = join(scratch({ body: body ? JSON.stringify(body) : "" }), "body");
  const script = fileURLToPath(new URL("wrk.lua", import.meta.url));
  const run = promisify(execFile)("wrk", [
    "-t1",
    "-c32",
    `-d${seconds}s`,
    "--timeout",
    "10s",
    ...(token ? ["-H", `Authorization: Bearer ${token}`] : []),
    "-s",
    script,
    url,
    "--",
    path,
    bodyFile,
    String(sent.get(url) ?? 0),
  ]);
  pinToCore(run.child.pid, 1);
  const { errors, ...measured } = JSON.parse((await run).stdout.trim().split("\n").at(-1) ?? "");
  sent.set(url, (sent.get(url) ?? 0) + measured.requests);
  if (errors > 0) throw new Error(`${errors} requests to ${path} failed.`);
  return measured;
}
