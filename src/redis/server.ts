/** A connection to one server that never makes a caller wait for long: a command is answered soon, or fails. */
import { setTimeout as sleep } from "node:timers/promises";
import { CONNECT_MS, type Dialer, RETRY_MS } from "./dialer.ts";
import { OFFLINE, RedisFailure } from "./failure.ts";
import { explainSettingsFault, NOT_A_STORE } from "./settings-faults.ts";
import { splitAddress } from "./url.ts";
import { createWatchdog, type Watchdog } from "./watchdog.ts";

export interface Server {
  /** Resolves when the first attempt to connect has ended, whatever came of it. */
  tried: Promise<void>;
  isConnected(): boolean;
  send<T>(command: string[]): Promise<T>;
  close(): void;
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

interface ServerOptions {
  /** What events call this server. */
  node?: string;
  /** Called, before any command is sent, if the server turns out to be a node of a cluster. */
  onCluster?(): void;
}

/** Goes on trying to connect until it is closed. */
export function openServer(address: string, dialer: Dialer, { node, onCluster }: ServerOptions): Server {
  const { library, settings, patienceMs, causeOf, report } = dialer;
  const { host, port } = splitAddress(address);
  // The package's own timeout and reconnection do not notice a frozen server.
  const clientOptions = {
    ...settings.login,
    database: settings.database,
    RESP: 2,
    disableOfflineQueue: true,
    commandOptions: { timeout: undefined },
    socket: { ...dialer.socket, host, port },
  };
  const closing = new AbortController();
  const closed = AbortSignal.any([closing.signal, dialer.closed]);
  const firstAttempt = Promise.withResolvers<void>();
  // A command that is sent on to a new primary should wait for the connection, but no longer than for a reply.
  const triedOrOverdue = Promise.race([firstAttempt.promise, sleep(patienceMs, undefined, { ref: false })]);
  let line: Line | undefined;

  /** Other refusals show when they matter. */
  function ignoreRefusal(error: Error): void {
    if (!(error instanceof library.ErrorReply) || explainSettingsFault(error)) throw error;
  }

  function stayConnected(): Promise<Ending> {
    return new Promise((resolve) => {
      const client = dialer.createClient(clientOptions);
      const deadline = setTimeout(() => hangUp("TIMEOUT"), CONNECT_MS);
      const onClose = (): void => hangUp("CLOSED");
      const onError = (error: Error): void => hangUp(causeOf(error), explainSettingsFault(error));
      function hangUp(cause: string, explanation?: string): void {
        clearTimeout(deadline);
        closed.removeEventListener("abort", onClose);
        if (line?.client === client) line = undefined;
        resolve({ cause, explanation });
        // This rejects every command that still waits.
        if (client.isOpen) client.destroy();
      }
      async function open(): Promise<void> {
        await client.connect();
        // A server that wants a password, or is still loading its data, accepts the connection but not this.
        await client.ping();
        // Any user may ask this, but a proxy may not know the command.
        const facts = await client.sendCommand<unknown[]>(["HELLO", "2"]).catch((): unknown[] => []);
        const mode = facts[facts.indexOf("mode") + 1];
        if (mode === "sentinel") return hangUp("SENTINEL", NOT_A_STORE);
        // A user who may not run scripts on our keys gets this far too.
        await client.sendCommand(["EVAL", "return 0", "1", "promptgate:probe"]).catch(ignoreRefusal);
        if (mode === "cluster" && onCluster) return onCluster();
        clearTimeout(deadline);
        line = { client, hangUp, watchdog: createWatchdog(patienceMs, () => hangUp("TIMEOUT")) };
        report({ state: "connected", node });
        firstAttempt.resolve();
      }
      closed.addEventListener("abort", onClose);
      client.on("error", onError);
      open().catch(onError);
    });
  }

  async function keepConnecting(): Promise<void> {
    while (!closed.aborted) {
      const began = performance.now();
      const { cause, explanation } = await stayConnected();
      if (!closed.aborted) report({ state: "unreachable", cause, node }, explanation);
      firstAttempt.resolve();
      await sleep(Math.max(0, began + RETRY_MS - performance.now()), undefined, { ref: false });
    }
  }

  async function send<T>(command: string[]): Promise<T> {
    if (!line) await triedOrOverdue;
    if (!line) throw OFFLINE;
    const { client, watchdog, hangUp } = line;
    watchdog.sent();
    try {
      return await client.sendCommand<T>(command);
    } catch (error) {
      const cause = causeOf(error as Error);
      if (cause === "MOVED" || cause === "ASK") throw new RedisFailure(cause, readRedirect(error as Error, host));
      // After a failover this server is a follower, and its name leads to the new primary.
      if (cause === "READONLY") hangUp(cause);
      else if (error instanceof library.ErrorReply && cause !== "NOSCRIPT") report({ state: "refusing", cause, node });
      throw new RedisFailure(cause);
    } finally {
      watchdog.settled();
    }
  }

  void keepConnecting();
  return { tried: firstAttempt.promise, isConnected: () => line !== undefined, send, close: () => closing.abort() };
}

/** Reads `MOVED 3999 10.0.0.2:6379`. A node that names only a port means its own host. */
function readRedirect({ message }: Error, ownHost: string): RedisFailure["redirect"] {
  const [, slot, address = ""] = message.split(" ");
  const { host, port } = splitAddress(address);
  return { slot: Number(slot), address: `${host || ownHost}:${port}` };
}
