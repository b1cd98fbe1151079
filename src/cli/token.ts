import { type Command, Option } from "commander";
import { PERMISSIONS } from "../contract/codes.ts";
import { addNames } from "./arguments.ts";

export interface TokenFlags {
  name: string;
  tenant?: string;
  agents?: string[];
  can?: string[];
  json?: boolean;
}

const HELP = `
The entry goes to stdout. The token goes to stderr, and is kept nowhere.

Examples:
  promptgate token --name acme-orchestrator --tenant acme --agents 'acme-*' >> access.yaml
  promptgate token --name grafana --can read --json`;

export function addTokenCommand(program: Command): void {
  program
    .command("token")
    .description("make a token, and print its entry for the access file")
    .requiredOption("--name <name>", "what the log calls its holder")
    .option("--tenant <tenant>", "the only tenant that it opens")
    .addOption(
      new Option(
        "--agents <ids>",
        "the only agents that it opens, separated by commas; * stands for any characters",
      ).argParser(addNames),
    )
    .addOption(
      new Option(
        "--can <permissions>",
        `any of ${PERMISSIONS.join(", ")}, separated by commas (default: build)`,
      ).argParser(addNames),
    )
    .option("--json", "print the token and its entry as JSON")
    .addHelpText("after", HELP)
    .action(async (flags) => (await import("./actions/token.ts")).token(flags));
}
