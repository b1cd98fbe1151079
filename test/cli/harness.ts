import { execa, type Options } from "execa";
import { CLI } from "../support/launch.ts";

/** The command as it was last built, with no settings from the environment. */
export async function promptgate(args: string[], options: Options = {}) {
  const { stdout, stderr, exitCode } = await execa(process.execPath, [CLI, ...args], {
    reject: false,
    stripFinalNewline: false,
    extendEnv: false,
    ...options,
  });
  return { stdout: String(stdout), stderr: String(stderr), exitCode };
}

/** Makes the command take its stdout for a terminal. */
export const AS_TERMINAL = { NODE_OPTIONS: "--import=data:text/javascript,process.stdout.isTTY=true" };

export const section = (frontMatter: string, body: string) => `---\n${frontMatter}\n---\n${body}\n`;
