/** Watching a server process from outside. CPU and memory are read from Linux's /proc. */
import { readFileSync } from "node:fs";
import { Agent, request } from "node:http";
import type { Launched } from "../../test/support/launch.ts";

export function residentMb({ child }: Launched): number {
  return Number(/VmRSS:\s+(\d+)/.exec(readFileSync(`/proc/${child.pid}/status`, "utf8"))?.[1]) / 1024;
}

export function cpuSeconds({ child }: Launched): number {
  const fields = readFileSync(`/proc/${child.pid}/stat`, "utf8").split(" ");
  return (Number(fields[13]) + Number(fields[14])) / 100;
}

const agent = new Agent({ keepAlive: true });

/** Resolves with the status. It drops the reply's body, so that this process adds no delay of its own. */
export function send(url: string, body: string | Buffer): Promise<number> {
  return new Promise((resolve, reject) => {
    const call = request(url, { method: "POST", agent, headers: { "content-type": "application/json" } }, (reply) => {
      reply.resume().on("end", () => resolve(reply.statusCode ?? 0));
    });
    call.on("error", reject).end(body);
  });
}

/** Sends small builds back to back while `action` runs, and gives the slowest one's time. */
export async function worstStall<T>(
  server: Launched,
  action: () => Promise<T>,
): Promise<{ result: T; ms: number; stallMs: number }> {
  const probe = (): Promise<number> => send(`${server.url}/build`, '{"agent":"coder","mode":"minimal"}');
  for (let count = 0; count < 200; count++) await probe();
  const start = performance.now();
  let ms: number | undefined;
  const running = action().finally(() => {
    ms = performance.now() - start;
  });
  running.catch(() => {});
  let stallMs = 0;
  while (ms === undefined) {
    const sent = performance.now();
    if ((await probe()) !== 200) throw new Error("A small build failed.");
    stallMs = Math.max(stallMs, performance.now() - sent);
  }
  return { result: await running, ms, stallMs };
}
