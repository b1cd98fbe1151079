import { addAbortListener, type EventEmitter } from "node:events";
import { execa } from "execa";
import { pidtree } from "pidtree";

const MAX_OUTPUT_CHARACTERS = 8 * 1024 * 1024;
/** How long to go on reading after the command has exited. A daemon that it started may hold its pipes for ever. */
const DRAIN_MS = 1000;

export type Command = { executable: string; args: string[]; cwd: string; env: NodeJS.ProcessEnv };
export type Limits = { timeoutMs: number; signal: AbortSignal };

export type Exit = {
  /** Null if a signal ended the command, or it could not start. */
  exitCode: number | null;
  signal: string | null;
  stoppedBy: "timeout" | "interrupt" | null;
  stdout: string;
  stderr: string;
};

/** Runs a command with no input until it exits, its time is up or it is interrupted, then ends what it started. */
export async function supervise({ executable, args, cwd, env }: Command, limits: Limits): Promise<Exit> {
  const child = execa(executable, args, {
    cwd,
    env,
    extendEnv: false,
    stdin: "ignore",
    // The command leads a process group, which still names its children after it has gone.
    detached: true,
    maxBuffer: MAX_OUTPUT_CHARACTERS,
    stripFinalNewline: false,
    reject: false,
  });
  const { pid } = child;
  if (pid === undefined) {
    const { originalMessage } = await child;
    return { exitCode: null, signal: null, stoppedBy: null, stdout: "", stderr: `${originalMessage}\n` };
  }

  const stoppedBy = await waitForEnd(child.nodeChildProcess, limits);
  // Descendants that left the group are found by their parents, so list them before any parent dies.
  const descendants = stoppedBy ? await pidtree(pid).catch(() => []) : [];
  for (const target of [-pid, ...descendants]) kill(target);

  using _drain = setTimeout(() => {
    child.stdout.destroy();
    child.stderr.destroy();
  }, DRAIN_MS);
  const { exitCode, signal, stdout, stderr } = await child;
  return { exitCode: exitCode ?? null, signal: signal ?? null, stoppedBy, stdout, stderr };
}

async function waitForEnd(child: EventEmitter, { timeoutMs, signal }: Limits): Promise<Exit["stoppedBy"]> {
  const { promise, resolve } = Promise.withResolvers<Exit["stoppedBy"]>();
  using _timer = setTimeout(() => resolve("timeout"), timeoutMs);
  using _listener = addAbortListener(signal, () => resolve("interrupt"));
  child.once("exit", () => resolve(null));
  return await promise;
}

function kill(pid: number): void {
  try {
    process.kill(pid, "SIGKILL");
  } catch {
    // It has ended already.
  }
}
