import type { BuildRequest } from "../../src/service/index.ts";

export interface Run {
  /** Seconds since midnight. */
  at: number;
  request: Pick<BuildRequest, "sessionKey" | "role" | "parent">;
}

export const CHAT = "agent:assistant:main";
const HOUR = 3600;

function times(count: number, make: (n: number) => Run): Run[] {
  return Array.from({ length: count }, (_, n) => make(n));
}

/** On a 5-minute cache, heartbeats every 5 minutes sit on the edge: with `drift`, every other one is 2 seconds late. */
export function schedule(drift: boolean): Run[] {
  const sittings = [8, 12, 16, 20].map((hour) => hour * HOUR + 600);
  const chats = sittings.flatMap((start) => times(10, (n) => ({ at: start + n * 90, request: { sessionKey: CHAT } })));
  const heartbeats = times(288, (n) => ({
    at: n * 300 + (drift ? 2 * (n % 2) : 0),
    request: { sessionKey: "agent:assistant:heartbeat" },
  }));
  const jobs = times(24, (n) => ({ at: n * HOUR + 1830, request: { sessionKey: `agent:assistant:cron:${n}` } }));
  const children = times(30, (n) => ({
    at: (9 + Math.floor(n / 3)) * HOUR + 1000 + (n % 3) * 20,
    request: { sessionKey: `agent:assistant:subagent:${n}`, role: "explorer", parent: CHAT },
  }));
  return [...chats, ...heartbeats, ...jobs, ...children].sort((a, b) => a.at - b.at);
}
