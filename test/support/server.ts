import { onTestFinished } from "vitest";
import { launchServer } from "./launch.ts";

/** A real server that lasts as long as the test. */
export async function startServer(args: string[] = [], env: Record<string, string> = {}) {
  const server = await launchServer(args, env);
  onTestFinished(async () => void (await server.stop()));
  return server;
}
