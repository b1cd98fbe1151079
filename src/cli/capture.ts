import { type Command, InvalidArgumentError } from "commander";
import { addValue } from "./arguments.ts";

type CaptureFlags = { out: string; model?: string[]; binary?: string; timeout: number; json?: boolean };

const MAX_TIMEOUT_SECONDS = 3600;
const STOP_SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"];

const HELP = `
The command runs in an empty temporary workspace and home, with dummy keys, against a local mock of the
Anthropic, OpenAI and Gemini APIs. Exit code 1 means that a run gave no evidence; its manifest says why.

Examples:
  promptgate capture codex --model gpt-5.5 --model gpt-5.6-sol --out captures/codex
  promptgate capture claude --model claude-opus-5-5 --out captures/plan -- --permission-mode plan
  promptgate capture --out captures/other -- other-agent --print "Hello."`;

export function addCaptureCommand(program: Command): void {
  program
    .command("capture")
    .description("record the prompt that another agent CLI sends")
    .usage("--out DIR [options] (PRESET --model ID [-- ARG...] | -- COMMAND...)")
    .argument("<command...>", "a preset (codex, claude, agy) or any other command, then its arguments")
    .requiredOption("--out <dir>", "the folder to write, which must not exist yet")
    .option("--model <id>", "a model for the preset to run; repeat it to compare models", addValue)
    .option("--binary <path>", "the preset's executable, if it is not the one on PATH")
    .option("--timeout <seconds>", "the time limit of each run", parseSeconds, 60)
    .option("--json", "print the summary as JSON")
    .addHelpText("after", HELP)
    .action(runCapture);
}

async function runCapture(command: [string, ...string[]], flags: CaptureFlags, cli: Command): Promise<void> {
  const { capture, formatSummary, UsageError } = await import("../authoring/capture/index.ts");
  // The command is in a process group of its own, so a terminal's Ctrl-C reaches it only through us.
  const interrupt = new AbortController();
  const abort = (): void => interrupt.abort();
  for (const signal of STOP_SIGNALS) process.on(signal, abort);
  try {
    const { out, model: models = [], binary, timeout } = flags;
    const summary = await capture({
      command,
      models,
      binary,
      out,
      timeoutMs: timeout * 1000,
      signal: interrupt.signal,
    });
    process.stdout.write(flags.json ? `${JSON.stringify(summary, null, 2)}\n` : formatSummary(summary));
    if (!summary.ok) process.exitCode = 1;
  } catch (error) {
    if (error instanceof UsageError) cli.error(`error: ${error.message}`, { exitCode: 2 });
    throw error;
  } finally {
    for (const signal of STOP_SIGNALS) process.off(signal, abort);
  }
}

function parseSeconds(value: string): number {
  const seconds = Number(value);
  if (seconds > 0 && seconds <= MAX_TIMEOUT_SECONDS) return seconds;
  throw new InvalidArgumentError(`Give a number of seconds above 0 and up to ${MAX_TIMEOUT_SECONDS}.`);
}
