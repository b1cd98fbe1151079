/** Real processes on loopback. The benchmarks use this too, so it knows nothing of the test runner. */
import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { fileURLToPath } from "node:url";

export const CLI = fileURLToPath(new URL("../../dist/cli/main.js", import.meta.url));

export interface Launched extends AsyncDisposable {
  url: string;
  child: ChildProcess;
  output(): string;
  /** Resolves with the exit code. */
  stop(signal?: NodeJS.Signals): Promise<number | null>;
}

/** Starts a server, and waits for it to print `listening on <url>`. */
export async function launch(command: string, args: string[], env: Record<string, string> = {}): Promise<Launched> {
  const inherited = Object.fromEntries(Object.entries(process.env).filter(([name]) => !name.startsWith("PROMPTGATE_")));
  const child = spawn(command, args, { env: { ...inherited, ...env }, stdio: ["ignore", "pipe", "pipe"] });
  const exit = once(child, "close");
  let output = "";
  const url = await new Promise<string>((resolve, reject) => {
    for (const stream of [child.stdout, child.stderr]) {
      stream.on("data", (chunk) => {
        output += chunk;
        const found = /listening on (http:\/\/127\.0\.0\.1:\d+)/.exec(output)?.[1];
        if (found) resolve(found);
      });
    }
    exit.then(([code]) => reject(new Error(`exited with ${code}: ${output}`)), reject);
  });
  async function stop(signal: NodeJS.Signals = "SIGKILL") {
    child.kill(signal);
    return (await exit)[0];
  }
  return { url, child, output: () => output, stop, [Symbol.asyncDispose]: async () => void (await stop()) };
}

/** `promptgate serve` as it was last built, on a free port. */
export function launchServer(args: string[] = [], env: Record<string, string> = {}): Promise<Launched> {
  return launch(process.execPath, [CLI, "serve", "--port", "0", ...args], env);
}

export function postJson(url: string, body: unknown, headers: Record<string, string> = {}): Promise<Response> {
  return fetch(url, {
    method: "POST",
    headers: { "content-type": "application/json", ...headers },
    body: JSON.stringify(body),
  });
}
