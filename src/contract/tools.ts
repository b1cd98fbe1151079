/** The schema of a request's `tools`. */
import * as z from "zod";
import { CAPABILITIES } from "./codes.ts";
import { LIMITS } from "./limits.ts";
import { type Definition, isGeminiEntry, OWN_FIELDS, toolName, toolsIn } from "./tool-shapes.ts";

/** Templates print a tool's name between backticks, so it may hold neither one nor a line break. */
const ToolName = z
  .string()
  .min(1)
  .max(LIMITS.nameLength)
  .overwrite((name) => name.toWellFormed())
  // biome-ignore lint/suspicious/noControlCharactersInRegex: they are what the pattern refuses
  .regex(/^[^\x00-\x1f\x7f-\x9f`\u2028\u2029]*$/, "holds a backtick or a control character");
const Named = z.looseObject({ name: ToolName });
const Declarations = z.array(Named).max(LIMITS.tools).nullish();
const Hint = z.boolean().nullish();

const PROVIDER_FIELDS = [
  ...["type", "description", "input_schema", "inputSchema", "parameters", "parametersJsonSchema", "annotations"],
  ...["function", "custom", "toolSpec", "systemTool", "cachePoint"],
];

const ToolDefinition = z
  .looseObject({
    name: ToolName.nullish(),
    capability: z.enum(CAPABILITIES).nullish(),
    readOnly: Hint,
    type: ToolName.nullish(),
    function: Named.nullish(),
    custom: Named.nullish(),
    toolSpec: Named.nullish(),
    systemTool: Named.nullish(),
    functionDeclarations: Declarations,
    function_declarations: Declarations,
    server_label: ToolName.nullish(),
    mcp_server_name: ToolName.nullish(),
    annotations: z.looseObject({ readOnlyHint: Hint, destructiveHint: Hint }).nullish(),
  })
  .superRefine((entry: Definition, context) => {
    if (entry.type === "not_implemented" || (entry.lc && entry.type === "constructor")) {
      const message = "is a LangChain tool turned into JSON, which loses its name. Send convertToOpenAITool(tool)";
      return context.addIssue({ code: "custom", message });
    }
    if (isGeminiEntry(entry)) {
      const unknown = Object.keys(entry).filter((field) => !/^[a-z]\w{0,99}$/i.test(field));
      if (unknown.length > 0) context.addIssue({ code: "unrecognized_keys", keys: unknown });
      return;
    }
    if (toolsIn(entry).some((tool) => toolName(tool) === undefined))
      context.addIssue({ code: "custom", path: ["name"], message: "is required" });
    // A provider's definition may hold anything. In our own short form, an unknown field is a typing mistake.
    if (PROVIDER_FIELDS.some((field) => field in entry)) return;
    const keys = Object.keys(entry).filter((field) => !OWN_FIELDS.includes(field));
    if (keys.length > 0) context.addIssue({ code: "unrecognized_keys", keys });
  });

/** Any object, so that the tool types of every SDK fit. */
export type Tool = string | object;

export const Tool: z.ZodType<Tool, Tool> = z
  .union([ToolName, ToolDefinition], "expected a name or a tool definition")
  .describe(
    "A name, `{name, capability?, readOnly?}`, or a definition for Anthropic, OpenAI, Gemini, Bedrock or MCP as it is.",
  );
export const Tools = z.array(Tool).max(LIMITS.tools);
