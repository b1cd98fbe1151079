/** The flags that several commands share. */
import { InvalidArgumentError, Option } from "commander";
import { LAYERS, RUN_KINDS } from "../contract/codes.ts";
import { addNames, addValue, withVariable } from "./arguments.ts";

export interface ReportFlags {
  json?: boolean;
}

export interface CatalogFlags extends ReportFlags {
  templates?: string;
}

export const DAILY_RUNS = 100;

export type Pairs = [name: string, value: string][];

export interface RequestFlags extends CatalogFlags {
  request?: string;
  agent?: string;
  mode?: string;
  model?: string;
  tools?: string[];
  tenant?: string;
  sessionKey?: string;
  runKind?: string;
  audience?: string;
  plan?: boolean;
  unattended?: boolean;
  role?: string;
  parent?: string;
  budget?: Pairs;
  format?: string;
  retention?: string;
  known?: string;
  context?: string;
  file?: string[];
  skill?: Pairs;
  memory?: string;
  env?: Pairs;
  var?: Pairs;
  now?: string;
  notes?: string;
}

export function templatesFlag(more = ""): Option {
  return withVariable(new Option("--templates <dir>", `a catalog to lay over the shipped one${more}`));
}

export function requestFlags(): Option[] {
  const request = [
    new Option("--agent <id>", "the agent; required unless --request names one"),
    new Option("--request <file>", "a whole request as JSON, or - for stdin; other flags override it"),
    new Option("--model <id>", "a model id, as any gateway spells it"),
    new Option("--tools <names>", "tool names separated by commas; '' for none").argParser(addNames),
    new Option("--tenant <tenant>", "with --session-key, it decides the side of a rollout"),
    new Option("--session-key <key>", "gives a run kind and an audience; nothing is pinned"),
    new Option("--run-kind <kind>", RUN_KINDS.join(", ")),
    new Option("--audience <audience>", "private or shared"),
    new Option("--plan", "a run that may change nothing"),
    new Option("--unattended", "a run with nobody to ask"),
    new Option("--role <role>", "a child with this role"),
    new Option("--parent <file>", "the parent's request as JSON, to inherit from"),
    new Option("--budget <layer=tokens>", `for ${LAYERS.join(", ")}; repeatable`).argParser(addBudget),
  ];
  const context = [
    new Option("--context <file>", "the whole context as JSON; the flags below add to it"),
    new Option("--file <path>", "a project file; repeatable").argParser(addValue),
    new Option("--skill <name=text>", "a skill and its description; repeatable").argParser(addPair),
    new Option("--memory <file>", "a file of what the agent remembers"),
    new Option("--env <name=value>", "an entry of context.environment; repeatable").argParser(addPair),
    new Option("--var <name=value>", "an entry of context.vars; repeatable").argParser(addPair),
    new Option("--now <text>", "the date and time as the model should read them"),
    new Option("--notes <text>", "notes for this turn"),
  ];
  return [...request.map((flag) => flag.helpGroup("Request:")), ...context.map((flag) => flag.helpGroup("Context:"))];
}

function addPair(text: string, earlier: Pairs = []): Pairs {
  const at = text.indexOf("=");
  if (at < 1) throw new InvalidArgumentError("Give a name, then =, then its value.");
  return [...earlier, [text.slice(0, at), text.slice(at + 1)]];
}

function addBudget(text: string, earlier: Pairs = []): Pairs {
  if (LAYERS.some((layer) => new RegExp(`^${layer}=[1-9]\\d{0,8}$`).test(text))) return addPair(text, earlier);
  throw new InvalidArgumentError(`Give one of ${LAYERS.join(", ")} and a number of tokens, such as prefix=6000.`);
}
