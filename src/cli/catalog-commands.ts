/** The commands that work on a catalog as a whole. */
import { type Command, Option } from "commander";
import { withVariable } from "./arguments.ts";
import { templatesFlag } from "./flags.ts";

const CHECK_HELP = `
Exit code 1 means a fault, for which the service too would refuse the catalog. Warnings do not fail.

Example:
  promptgate check --templates catalog`;

const DIFF_HELP = `
Each folder is laid over the shipped catalog. The exit code is 0 whether or not they differ.

Example:
  git worktree add ../base main && promptgate diff ../base/catalog catalog`;

const INIT_HELP = `
It writes DIR/agents/ID and nothing else, and refuses if that exists.

Examples:
  promptgate init catalog --agent helper
  promptgate init catalog --agent support --from prompt.md
  promptgate init catalog --agent repo --from ../my-repository`;

const GATES_HELP = `
It guesses which parts of the agent's files are limits, only for conversation or only for heartbeats,
and prints an entry for agent.yaml for each one that has no gate yet. No model is called.

Example:
  promptgate gates --templates catalog --agent helper --write`;

export function addCatalogCommands(program: Command): void {
  program
    .command("check")
    .description("load a catalog and hold it to its rules")
    .addOption(templatesFlag())
    .addOption(withVariable(new Option("--access <file>", "check this access file too")))
    .option("--json", "print the report as JSON")
    .addHelpText("after", CHECK_HELP)
    .action(async (flags) => (await import("./actions/check.ts")).check(flags));

  program
    .command("diff")
    .description("show which prefixes an edit changes, and how")
    .argument("<old>", "the catalog before the edit")
    .argument("<new>", "the catalog after it")
    .option("--json", "print the report as JSON")
    .addHelpText("after", DIFF_HELP)
    .action(async (before, after, flags) => (await import("./actions/diff.ts")).diff(before, after, flags));

  program
    .command("gates")
    .description("propose which modes get each part of an agent's files")
    .addOption(templatesFlag())
    .requiredOption("--agent <id>", "the agent")
    .option("--write", "add them to its agent.yaml")
    .option("--json", "print the report as JSON")
    .addHelpText("after", GATES_HELP)
    .action(async (flags) => (await import("./actions/gates.ts")).gates(flags));

  program
    .command("init")
    .description("start a catalog, or add an agent to one")
    .argument("<dir>", "the catalog's folder")
    .requiredOption("--agent <id>", "the new agent's id")
    .option("--from <path>", "one long prompt to split (- for stdin), or a workspace folder to point at")
    .option("--json", "print the report as JSON")
    .addHelpText("after", INIT_HELP)
    .action(async (dir, flags) => (await import("./actions/init.ts")).init(dir, flags));
}
