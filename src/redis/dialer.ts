/** What all the connections for one URL share: how they are made, and whom they tell of their state. */
import { setMaxListeners } from "node:events";
import { checkServerIdentity, type PeerCertificate } from "node:tls";
import type { RedisClient } from "redis";
import { type RedisSettings, splitAddress } from "./url.ts";

/** `node` is the address of a primary that a cluster or the Sentinels have named. */
export type RedisEvent = { node?: string } & (
  | { state: "connected" }
  | { state: "unreachable" | "refusing"; cause: string }
);

export interface ConnectOptions {
  onEvent?(event: RedisEvent): void;
  patienceMs?: number;
}

type None = Record<never, never>;

export interface Dialer {
  /** The `redis` package. It is loaded only where there is a URL. */
  library: typeof import("redis");
  /** Makes a plain client. `createClient` would build a class for each new address, which holds up the event loop. */
  createClient: ReturnType<typeof RedisClient.factory<None, None, None, 2>>;
  settings: RedisSettings;
  /** How long a command may wait for its reply. */
  patienceMs: number;
  socket: ReturnType<typeof socketOptions>;
  closed: AbortSignal;
  /** One word for an error, with nothing private in it. */
  causeOf(error: Error): string;
  /** Give an `explanation` where the settings are at fault. */
  report(event: RedisEvent, explanation?: string): void;
  /** Ends the start. Throws the first fault of the settings that was reported until now. */
  finishStart(): void;
  close(): void;
}

export const CONNECT_MS = 2000;
export const RETRY_MS = 200;
const PATIENCE_MS = 100;
const REPEAT_EVENT_MS = 60_000;

export async function createDialer(settings: RedisSettings, options: ConnectOptions): Promise<Dialer> {
  const library = await import("redis");
  const closing = new AbortController();
  // Every connection listens, and a cluster has many.
  setMaxListeners(0, closing.signal);
  const lastEvents = new Map<string | undefined, { what: string; at: number }>();
  let starting = true;
  let fault: Error | undefined;

  function report(event: RedisEvent, explanation?: string): void {
    // Later it is an outage: a password that is changed in Redis must not stop every replica at once.
    if (starting && explanation && "cause" in event) fault ??= new Error(`${explanation} (${event.cause}).`);
    const [what, at] = [JSON.stringify(event), performance.now()];
    const last = lastEvents.get(event.node);
    if (fault || closing.signal.aborted || (what === last?.what && at < last.at + REPEAT_EVENT_MS)) return;
    lastEvents.set(event.node, { what, at });
    options.onEvent?.(event);
  }

  return {
    library,
    createClient: library.RedisClient.factory({ RESP: 2 }),
    settings,
    patienceMs: options.patienceMs ?? PATIENCE_MS,
    socket: socketOptions(settings),
    closed: closing.signal,
    causeOf: (error: NodeJS.ErrnoException) =>
      (error instanceof library.ErrorReply ? /^[A-Z]+/.exec(error.message)?.[0] : error.code) ?? error.constructor.name,
    report,
    finishStart() {
      starting = false;
      if (!fault) return;
      closing.abort();
      throw fault;
    },
    close: () => closing.abort(),
  };
}

function socketOptions({ tls, addresses }: RedisSettings) {
  const plain = { reconnectStrategy: false, connectTimeout: CONNECT_MS } as const;
  const urlHosts = addresses.map((address) => splitAddress(address).host);
  /** Clusters and Sentinels often name a node by its IP address, while its certificate has the name in the URL. */
  function checkName(host: string, certificate: PeerCertificate): Error | undefined {
    const namesUrlHost = urlHosts.some((urlHost) => !checkServerIdentity(urlHost, certificate));
    return namesUrlHost ? undefined : checkServerIdentity(host, certificate);
  }
  return tls ? { ...plain, tls: true as const, checkServerIdentity: checkName } : plain;
}
