/** One connection that never makes a caller wait for long: a command is answered soon, or fails. */
import { hash } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { explainSettingsFault } from "./settings-faults.ts";
import { checkUrl } from "./url.ts";
import { createWatchdog, type Watchdog } from "./watchdog.ts";

export class RedisFailure extends Error {
  /** One word, such as `ECONNREFUSED` or `OOM`. Redis's own message may quote a password or a prompt. */
  readonly code: string;

  constructor(code: string) {
    super(code);
    this.code = code;
  }
}

/** For a `catch` that can do without Redis, but should hide no other fault. */
export function tolerateFailure(error: unknown): void {
  if (!(error instanceof RedisFailure)) throw error;
}

export interface Script {
  source: string;
  sha: string;
}

export function lua(source: string): Script {
  return { source, sha: hash("sha1", source) };
}

/** Commands reject with a `RedisFailure`. One that fails for want of a reply may still be carried out. */
export interface Redis {
  send<T>(command: string[]): Promise<T>;
  /** A script is given one key, so that no atomic step spans two. */
  run<T>(script: Script, key: string, args: string[]): Promise<T>;
  close(): void;
}

export type RedisEvent = { state: "connected" } | { state: "unreachable" | "refusing"; cause: string };

export interface ConnectOptions {
  onEvent?(event: RedisEvent): void;
  patienceMs?: number;
}

interface Line {
  client: { sendCommand<T>(command: string[]): Promise<T> };
  watchdog: Watchdog;
  hangUp(cause: string): void;
}

/** Why a connection ended, or was never made. */
interface Ending {
  cause: string;
  /** Set where the settings are at fault. */
  explanation: string | undefined;
}

const PATIENCE_MS = 100;
const CONNECT_MS = 2000;
const RETRY_MS = 200;
const REPEAT_EVENT_MS = 60_000;

/**
 * Rejects if the first attempt shows that the settings are wrong. Otherwise it resolves after that attempt, whatever
 * came of it, and goes on trying until it is closed.
 */
export async function connectRedis(url: string, options: ConnectOptions = {}): Promise<Redis> {
  checkUrl(url);
  const { createClient, ErrorReply } = await import("redis");
  const { onEvent, patienceMs = PATIENCE_MS } = options;
  const offline = new RedisFailure("OFFLINE");
  const closing = new AbortController();
  let line: Line | undefined;
  let reported = { what: "", at: 0 };

  function report(event: RedisEvent): void {
    const what = JSON.stringify(event);
    const at = performance.now();
    if (closing.signal.aborted || (what === reported.what && at < reported.at + REPEAT_EVENT_MS)) return;
    reported = { what, at };
    onEvent?.(event);
  }

  function causeOf(error: NodeJS.ErrnoException): string {
    return (error instanceof ErrorReply ? /^[A-Z]+/.exec(error.message)?.[0] : error.code) ?? error.constructor.name;
  }

  function stayConnected(onReady: () => void): Promise<Ending> {
    return new Promise((resolve) => {
      // The package's own timeout and reconnection do not notice a frozen server.
      const client = createClient({
        url,
        RESP: 2,
        disableOfflineQueue: true,
        commandOptions: { timeout: undefined },
        socket: { reconnectStrategy: false, connectTimeout: CONNECT_MS },
      });
      const deadline = setTimeout(() => hangUp("TIMEOUT"), CONNECT_MS);
      const onClose = (): void => hangUp("CLOSED");
      const onError = (error: Error): void => hangUp(causeOf(error), explainSettingsFault(error));
      function hangUp(cause: string, explanation?: string): void {
        clearTimeout(deadline);
        closing.signal.removeEventListener("abort", onClose);
        if (line?.client === client) line = undefined;
        resolve({ cause, explanation });
        // This rejects every command that still waits.
        if (client.isOpen) client.destroy();
      }
      async function open(): Promise<void> {
        await client.connect();
        // A server that wants a password, or is still loading its data, accepts the connection but not this.
        await client.ping();
        // A user who may not run scripts on our keys gets this far too. Other refusals show when they matter.
        await client.sendCommand(["EVAL", "return 0", "1", "promptgate:probe"]).catch((error: Error) => {
          if (!(error instanceof ErrorReply) || explainSettingsFault(error)) throw error;
        });
        clearTimeout(deadline);
        line = { client, hangUp, watchdog: createWatchdog(patienceMs, () => hangUp("TIMEOUT")) };
        report({ state: "connected" });
        onReady();
      }
      closing.signal.addEventListener("abort", onClose);
      client.on("error", onError);
      open().catch(onError);
    });
  }

  async function keepConnecting(onStarted: () => void): Promise<void> {
    let started = false;
    function start(): void {
      started = true;
      onStarted();
    }
    while (!closing.signal.aborted) {
      const began = performance.now();
      const { cause, explanation } = await stayConnected(start);
      // Later it is an outage: a password that is changed in Redis must not stop every replica at once.
      if (explanation && !started) throw new Error(`${explanation} (${cause}).`);
      report({ state: "unreachable", cause });
      start();
      await sleep(Math.max(0, began + RETRY_MS - performance.now()), undefined, { ref: false });
    }
  }

  async function send<T>(command: string[]): Promise<T> {
    if (!line) throw offline;
    const { client, watchdog, hangUp } = line;
    watchdog.sent();
    try {
      return await client.sendCommand<T>(command);
    } catch (error) {
      const cause = causeOf(error as Error);
      // After a failover this server is a follower, and its name leads to the new primary.
      if (cause === "READONLY") hangUp(cause);
      else if (error instanceof ErrorReply && cause !== "NOSCRIPT") report({ state: "refusing", cause });
      throw new RedisFailure(cause);
    } finally {
      watchdog.settled();
    }
  }

  await new Promise<void>((resolve, reject) => void keepConnecting(resolve).catch(reject));
  return {
    send,
    run: <T>({ source, sha }: Script, key: string, args: string[]) =>
      send<T>(["EVALSHA", sha, "1", key, ...args]).catch((error: RedisFailure) => {
        if (error.code !== "NOSCRIPT") throw error;
        return send<T>(["EVAL", source, "1", key, ...args]);
      }),
    close: () => closing.abort(),
  };
}
