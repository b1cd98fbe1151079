#!/usr/bin/env node
/** Commands import what they need inside their actions, so that `--help` loads no more than this folder. */
import { Command, CommanderError } from "commander";
import { VERSION } from "../contract/version.ts";
import { addCaptureCommand } from "./capture.ts";
import { addServeCommand } from "./serve.ts";

const program = new Command("promptgate")
  .description("Assembles the system prompt that each run of an LLM agent needs.")
  .version(VERSION)
  .enablePositionalOptions()
  .exitOverride();
addServeCommand(program);
addCaptureCommand(program);

try {
  await program.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? 0 : 2;
  else {
    console.error((error as Error).message);
    process.exitCode = 1;
  }
}
