#!/usr/bin/env node
/** Commands import what they need inside their actions, so that `--help` loads no more than their declarations. */
import { enableCompileCache } from "node:module";
import { Command, CommanderError } from "commander";
import { VERSION } from "../contract/version.ts";
import { addCaptureCommand } from "./capture.ts";
import { addCatalogCommands } from "./catalog-commands.ts";
import { addPromptCommands } from "./prompt-commands.ts";
import { addServeCommand } from "./serve.ts";
import { addTokenCommand } from "./token.ts";

const HELP = `
Examples:
  promptgate preview --agent assistant --mode task
  promptgate init catalog --agent support --from prompt.md
  promptgate serve --templates catalog

Exit codes: 0 success, 1 a fault found or a request refused, 2 bad usage.`;

// What a command imports is compiled once, and then read from Node's cache in the temporary folder.
enableCompileCache();

const program = new Command("promptgate")
  .description("Assembles the system prompt that each run of an LLM agent needs.")
  .version(VERSION)
  .addHelpText("after", HELP)
  .enablePositionalOptions()
  .exitOverride();
addServeCommand(program);
addTokenCommand(program);
addPromptCommands(program);
addCatalogCommands(program);
addCaptureCommand(program);

// A reader such as `head` may leave early. That is no failure, and must not hide the exit code of one.
for (const stream of [process.stdout, process.stderr]) {
  stream.on("error", (error: NodeJS.ErrnoException) => {
    if (error.code !== "EPIPE") throw error;
  });
}

try {
  await program.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? 0 : 2;
  else (await import("./output/failure.ts")).fail(error as Error);
}
