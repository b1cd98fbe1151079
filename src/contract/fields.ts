/** Fields that requests and catalog files have in common. */
import * as z from "zod";
import { AUDIENCES, CAPABILITIES, KEEPS, LAYERS, MODES, RUN_KINDS } from "./codes.ts";
import { LIMITS } from "./limits.ts";

const wellFormed = (text: string): string => text.toWellFormed();

/** Any text. Half a surrogate pair becomes U+FFFD here, since providers refuse a request that holds one. */
export const Text = z.string().overwrite(wellFormed);

export const Name = z.string().min(1).max(LIMITS.nameLength).overwrite(wellFormed);
export const Path = z.string().min(1).max(LIMITS.pathLength).overwrite(wellFormed);
export const SessionKey = z.string().min(1).max(LIMITS.keyLength).overwrite(wellFormed);
export const ModeField = z.enum(MODES);

export const Scalars = z
  .record(Name, z.union([Text, z.number(), z.boolean(), z.null()], "expected a string, number or boolean"))
  .meta({ maxProperties: LIMITS.scalars });
export type Scalars = z.infer<typeof Scalars>;

const Tokens = z.int().min(1).nullish();
export const Budget = z
  .strictObject({ prefix: Tokens, session: Tokens, turn: Tokens })
  .describe("The most tokens that each layer may take.");
export type Budget = z.infer<typeof Budget>;

/** Templates print a tool's name between backticks, so it may hold neither one nor a line break. */
// biome-ignore lint/suspicious/noControlCharactersInRegex: they are what the pattern refuses
const ToolName = Name.regex(/^[^\x00-\x1f\x7f-\x9f`\u2028\u2029]*$/, "holds a backtick or a control character");
const Named = z.object({ name: ToolName });
const OWN_KEYS = new Set(["name", "capability", "readOnly"]);
const VENDOR_KEYS = ["type", "description", "input_schema", "inputSchema", "parameters", "annotations"];

const ToolDefinition = z
  .looseObject({
    name: ToolName.nullish(),
    capability: z.enum(CAPABILITIES).nullish(),
    readOnly: z.boolean().nullish(),
    type: ToolName.nullish(),
    function: Named.nullish(),
    custom: Named.nullish(),
    annotations: z.object({ readOnlyHint: z.boolean().nullish() }).nullish(),
  })
  .superRefine((tool, context) => {
    if (toolName(tool) === undefined) context.addIssue({ code: "custom", path: ["name"], message: "is required" });
    // A vendor's definition may hold anything. In our own short form, an unknown field is a typing mistake.
    if (VENDOR_KEYS.some((key) => key in tool)) return;
    const keys = Object.keys(tool).filter((key) => !OWN_KEYS.has(key));
    if (keys.length > 0) context.addIssue({ code: "unrecognized_keys", keys });
  });

interface ToolNames {
  name?: string | null;
  type?: string | null;
  function?: { name: string } | null;
  custom?: { name: string } | null;
}

/** OpenAI's hosted tools, such as `{ "type": "web_search" }`, are named by their type alone. */
export function toolName({ name, type, function: fn, custom }: ToolNames): string | undefined {
  return name ?? fn?.name ?? custom?.name ?? (type && type !== "function" && type !== "custom" ? type : undefined);
}

export const Tool = z
  .union([ToolName, ToolDefinition], "expected a name or a tool definition")
  .describe("A name, `{name, capability?, readOnly?}`, or an Anthropic, OpenAI or MCP tool definition as it is.");
export type Tool = z.infer<typeof Tool>;
export const Tools = z.array(Tool).max(LIMITS.tools);

const someOf = <T extends z.ZodType>(item: T): z.ZodArray<T> => z.array(item).min(1).max(100);

export const When = z
  .strictObject({
    anyTool: someOf(z.enum([...CAPABILITIES, "*"])).nullish(),
    allTools: someOf(z.enum([...CAPABILITIES, "*"])).nullish(),
    plan: z.boolean().nullish(),
    unattended: z.boolean().nullish(),
    child: z.boolean().nullish(),
    variants: someOf(Name).nullish(),
    audiences: someOf(z.enum(AUDIENCES)).nullish(),
    runKinds: someOf(z.enum(RUN_KINDS)).nullish(),
  })
  .describe("Conditions that must all hold. `*` is any tool.");
export type When = z.infer<typeof When>;

export const SectionSettings = z.strictObject({
  title: Name.nullish(),
  modes: someOf(ModeField),
  layer: z.enum(LAYERS).nullish(),
  order: z.number().nullish(),
  keep: z.enum(KEEPS).nullish(),
  when: When.nullish(),
  gap: z.int().min(0).max(100).nullish().describe("Blank lines before the section. The default is 1."),
});
export type SectionSettings = z.infer<typeof SectionSettings>;

export const AgentSettings = z.strictObject({
  name: Name.nullish(),
  mode: ModeField.nullish(),
  tools: Tools.nullish().describe("Used when a request names none."),
  disabledTools: z.array(Name).max(LIMITS.tools).nullish().describe("Tool names or capabilities."),
  pinnedSkills: z.array(Name).max(LIMITS.skills).nullish(),
  omit: z.array(Name).max(LIMITS.sections).nullish().describe("Section ids."),
  builtins: z.boolean().nullish(),
  budget: Budget.nullish(),
  vars: Scalars.nullish(),
});
export type AgentSettings = z.infer<typeof AgentSettings>;
