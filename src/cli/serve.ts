import { type Command, InvalidArgumentError, Option } from "commander";
import { DEFAULTS } from "../contract/limits.ts";
import { addNames, integerIn, withVariable } from "./arguments.ts";
import { templatesFlag } from "./flags.ts";

interface ServeFlags {
  port: number;
  host: string;
  templates?: string;
  redis?: string;
  access?: string;
  disableTools?: string[];
  maxPins: number;
  tenantPins: number;
  maxTenants: number;
  pinTtl: number;
  logLevel: string;
}

const HELP = `
Environment:
  PROMPTGATE_TOKEN       a bearer token that opens everything; off loopback, it or --access is needed
  PROMPTGATE_READ_TOKEN  opens only GET on /stats, /metrics and /sessions

Examples:
  promptgate serve --templates ./catalog
  promptgate serve --host 0.0.0.0 --access access.yaml
  PROMPTGATE_TOKEN=$(openssl rand -hex 32) promptgate serve --host 0.0.0.0`;

export function addServeCommand(program: Command): void {
  const flags = [
    new Option("--port <number>", "the port to listen on; 0 picks a free one")
      .argParser(integerIn(0, 65_535))
      .default(DEFAULTS.port),
    new Option("--host <address>", "the address to listen on").default(DEFAULTS.host),
    templatesFlag("; edits load while it runs"),
    // It has no parser here, because commander would print a value that one refused, password and all.
    new Option(
      "--redis <url>",
      "share sessions and stats through Redis or Valkey: redis://…, rediss://… or redis+sentinel://…",
    ),
    new Option("--access <file>", "a list of tokens and what each opens; edits load while it runs"),
    new Option("--disable-tools <names>", "tools or capabilities that no run gets, separated by commas").argParser(
      addNames,
    ),
    new Option("--max-pins <number>", "pins kept for chats, and as many again for background keys")
      .argParser(integerIn(1, 10_000_000))
      .default(DEFAULTS.maxPins),
    new Option("--tenant-pins <number>", "the same for each named tenant")
      .argParser(integerIn(1, 10_000_000))
      .default(DEFAULTS.tenantPins),
    new Option("--max-tenants <number>", "named tenants that may be in use at once")
      .argParser(integerIn(0, 100_000))
      .default(DEFAULTS.maxTenants),
    new Option("--pin-ttl <time>", "how long an unused pin lasts: seconds, or 30m, 24h, 7d")
      .argParser(seconds)
      .default(DEFAULTS.pinTtlSeconds, "24h"),
    new Option("--log-level <level>", "debug adds a line for each request")
      .choices(["trace", "debug", "info", "warn", "error", "fatal", "silent"])
      .default("info"),
  ];
  const command = program.command("serve").description("run the HTTP service").addHelpText("after", HELP);
  for (const flag of flags) command.addOption(withVariable(flag));

  command.action(async ({ pinTtl, ...rest }: ServeFlags) => {
    const { serve, unsafeSetting } = await import("../http/server.ts");
    const { PROMPTGATE_TOKEN: token, PROMPTGATE_READ_TOKEN: readToken } = process.env;
    const options = { ...rest, pinTtlSeconds: pinTtl, token: token?.trim(), readToken: readToken?.trim() };
    const unsafe = unsafeSetting(options);
    if (unsafe) command.error(`error: ${unsafe}`, { exitCode: 2 });
    await serve(options);
  });
}

const UNIT_SECONDS: Record<string, number> = { ms: 0.001, s: 1, m: 60, h: 3600, d: 86_400 };

function seconds(text: string): number {
  const [, amount, unit = "s"] = /^(\d{1,9}(?:\.\d+)?)(ms|s|m|h|d)?$/.exec(text) ?? [];
  const result = Number(amount) * (UNIT_SECONDS[unit] ?? 0);
  if (result > 0) return result;
  throw new InvalidArgumentError("Give seconds, or a time such as 30m, 24h or 7d.");
}
