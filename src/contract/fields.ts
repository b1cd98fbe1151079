/** Fields that requests and catalog files have in common. */
import * as z from "zod";
import { AUDIENCES, CAPABILITIES, KEEPS, LAYERS, MODES, RUN_KINDS } from "./codes.ts";
import { LIMITS } from "./limits.ts";
import { Tools } from "./tools.ts";
import { toolNames } from "./typed-names.ts";

const wellFormed = (text: string): string => text.toWellFormed();

/** Any text. Half a surrogate pair becomes U+FFFD here, since providers refuse a request that holds one. */
export const Text = z.string().overwrite(wellFormed);

export const Name = z.string().min(1).max(LIMITS.nameLength).overwrite(wellFormed);
export const Path = z.string().min(1).max(LIMITS.pathLength).overwrite(wellFormed);
export const SessionKey = z.string().min(1).max(LIMITS.keyLength).overwrite(wellFormed);
export const ModeField = z.enum(MODES);

/** Such a name needs no escaping in a Redis key, a log or a metric's label, and no two of them look alike. */
export const Tenant = z
  .string()
  .max(LIMITS.tenantLength)
  .regex(
    /^[A-Za-z0-9][\w.:@|+=/-]*$/,
    "must be ASCII letters and digits, with any of _ . : @ | + = / - after the first",
  )
  .describe(
    "Whose sessions, receipts and stats these are. The default is the token's tenant, or else the default one.",
  );

export const Scalar = z.union([Text, z.number(), z.boolean(), z.null()], "expected a string, number or boolean");
/** Parsing JSON has rounded a longer number before we see it, and a rounded id names something else. */
const ExactScalar = Scalar.refine(
  (value) => typeof value !== "number" || Math.abs(value) <= Number.MAX_SAFE_INTEGER,
  "has too many digits for a number to keep; put it in quotes",
);
export const Scalars = z.record(Name, ExactScalar).meta({ maxProperties: LIMITS.scalars });
export type Scalars = z.infer<typeof Scalars>;

const Tokens = z.int().min(1).nullish();
export const Budget = z
  .strictObject({ prefix: Tokens, session: Tokens, turn: Tokens })
  .describe("The most tokens that each layer may take.");
export type Budget = z.infer<typeof Budget>;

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

export const Gates = z
  .record(Path, z.array(ModeField).max(100))
  .meta({ maxProperties: LIMITS.gates })
  .describe("The modes that get a file or a part of it, by `path` or `path#heading`.");
export type Gates = z.infer<typeof Gates>;

const ToolNames = z.array(Name).overwrite(toolNames).max(LIMITS.tools);

export const AgentSettings = z.strictObject({
  name: Name.nullish(),
  mode: ModeField.nullish(),
  tools: Tools.nullish().describe("Used when a request names none."),
  disabledTools: ToolNames.nullish().describe("Tool names or capabilities."),
  modeTools: z
    .partialRecord(ModeField, ToolNames.nullish())
    .nullish()
    .describe("For a mode, the only tool names or capabilities on offer."),
  pinnedSkills: z.array(Name).max(LIMITS.skills).nullish(),
  omit: z.array(Name).max(LIMITS.sections).nullish().describe("Section ids."),
  builtins: z.boolean().nullish(),
  budget: Budget.nullish(),
  vars: Scalars.nullish(),
  gates: Gates.nullish(),
});
export type AgentSettings = z.infer<typeof AgentSettings>;
