/** A Redis of one's own on loopback. The benchmarks use this too, so it knows nothing of the test runner. */
import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { RedisClient } from "redis";
import which from "which";
import { type Certificate, tlsSettings } from "./tls.ts";

export const REDIS_SERVER =
  which.sync("redis-server", { nothrow: true }) ?? which.sync("valkey-server", { nothrow: true });

/** Quicker than the package's `createClient`, which builds a class for each new port. */
const createClient = RedisClient.factory({ RESP: 2 });

export interface LaunchedRedis extends AsyncDisposable {
  url: string;
  port: number;
  /** Sends one command on a connection of its own. */
  command(...args: string[]): Promise<unknown>;
  freeze(): void;
  thaw(): void;
  /** Kills it, so that connections are refused. */
  kill(): Promise<void>;
  /** Kills it if it runs, and starts it on the same port: empty, unless it was told to persist. */
  restart(): Promise<void>;
  /** Kills it and removes its files. */
  stop(): Promise<void>;
}

export interface LaunchOptions {
  /** Makes it a Sentinel, with these lines in its file. */
  sentinel?: string[];
  /** What `command` logs in with. */
  password?: string;
  /** Its port speaks TLS alone, with this certificate. */
  tls?: Certificate;
}

export async function freePort(): Promise<number> {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await new Promise((resolve) => server.close(resolve));
  return port;
}

/** `args` are more settings, such as `["--appendonly", "yes"]`. */
export async function launchRedis(args: string[] = [], options: LaunchOptions = {}): Promise<LaunchedRedis> {
  if (!REDIS_SERVER) throw new Error("Neither redis-server nor valkey-server is on PATH.");
  const program = REDIS_SERVER;
  const port = await freePort();
  const { sentinel, password, tls } = options;
  const url = `redis${tls ? "s" : ""}://127.0.0.1:${port}`;
  const folder = mkdtempSync(join(tmpdir(), "promptgate-redis-"));
  const file = join(folder, "sentinel.conf");
  if (sentinel) writeFileSync(file, sentinel.join("\n"));
  const settings = [
    ...(sentinel ? [file, "--sentinel"] : ["--save", ""]),
    ...["--bind", "127.0.0.1", "--dir", folder],
    ...(tls ? tlsSettings(port, tls) : ["--port", String(port)]),
    ...args,
  ];
  let child: ChildProcess | undefined;
  let exit: Promise<unknown> = Promise.resolve();

  async function kill(): Promise<void> {
    child?.kill("SIGKILL");
    await exit;
  }

  async function restart(): Promise<void> {
    await kill();
    const started = spawn(program, settings, { stdio: ["ignore", "pipe", "pipe"] });
    child = started;
    exit = once(started, "close");
    let output = "";
    await new Promise<void>((resolve, reject) => {
      for (const stream of [started.stdout, started.stderr]) {
        stream.on("data", (chunk) => {
          output += chunk;
          if (/ready to accept connections|sentinel id is/i.test(output)) resolve();
        });
      }
      exit.then(() => reject(new Error(`${program} exited: ${output}`)), reject);
    });
  }

  async function command(...words: string[]): Promise<unknown> {
    const trust = tls && { tls: true, ca: readFileSync(tls.cert), checkServerIdentity: () => undefined };
    const socket = { host: "127.0.0.1", port, reconnectStrategy: false, ...trust };
    const client = createClient({ password, RESP: 2, socket });
    // A failover closes connections. The command itself rejects then.
    await client.on("error", () => {}).connect();
    try {
      return await client.sendCommand(words);
    } finally {
      client.destroy();
    }
  }

  async function stop(): Promise<void> {
    await kill();
    rmSync(folder, { recursive: true, force: true });
  }

  await restart();
  return {
    url,
    port,
    command,
    freeze: () => void child?.kill("SIGSTOP"),
    thaw: () => void child?.kill("SIGCONT"),
    kill,
    restart,
    stop,
    [Symbol.asyncDispose]: stop,
  };
}
