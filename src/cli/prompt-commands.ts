/** The commands that show what one request gives. */
import { type Command, Option } from "commander";
import { FORMATS, MODES, RETENTIONS } from "../contract/codes.ts";
import { integerIn } from "./arguments.ts";
import { DAILY_RUNS, requestFlags, templatesFlag } from "./flags.ts";

const PREVIEW_HELP = `
The prompt goes to stdout, and warnings to stderr.

Examples:
  promptgate preview --agent assistant --mode task
  promptgate preview --agent coder --model gpt-5.5 --tools read,bash --plan --explain
  promptgate preview --request request.json --format anthropic`;

const COMPARE_HELP = `
Examples:
  promptgate compare --agent assistant
  promptgate compare --templates catalog --agent support --model claude-opus-5-5 --runs 48`;

export function addPromptCommands(program: Command): void {
  const preview = program
    .command("preview")
    .description("print the prompt that a request gets")
    .addOption(templatesFlag())
    .option("--mode <mode>", MODES.join(", "))
    .option("--explain", "list every section with its tokens, or why it is out")
    .option("--json", "print the reply of POST /preview")
    .addHelpText("after", PREVIEW_HELP)
    .action(async (flags) => (await import("./actions/preview.ts")).preview(flags));
  const replyFlags = [
    new Option("--format <format>", FORMATS.join(", ")),
    new Option("--retention <time>", `the provider's cache lifetime: ${RETENTIONS.join(", ")}`),
    new Option("--known <key>", "the cache key of a prefix that the caller holds"),
  ].map((flag) => flag.implies({ json: true }).helpGroup("Reply (each implies --json):"));
  for (const flag of [...requestFlags(), ...replyFlags]) preview.addOption(flag);

  const compare = program
    .command("compare")
    .description("show an agent's sections by modes, with tokens")
    .addOption(templatesFlag())
    .option("--runs <number>", "runs a day, for the daily totals", integerIn(1, 999_999_999), DAILY_RUNS)
    .option("--json", "print the report as JSON")
    .addHelpText("after", COMPARE_HELP)
    .action(async (flags) => (await import("./actions/compare.ts")).compare(flags));
  for (const flag of requestFlags()) compare.addOption(flag);
}
