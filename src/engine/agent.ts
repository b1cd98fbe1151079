import type { LayerName, Mode } from "../contract/codes.ts";
import { quote } from "../contract/error.ts";
import type { AgentSettings, Budget } from "../contract/fields.ts";
import type { Warning } from "../contract/replies.ts";
import { fingerprint } from "./digest.ts";
import { type Doc, docsIn, type GatheredFile } from "./files/gather.ts";
import { type GatedText, gateFiles } from "./files/heading-gates.ts";
import type { Slot } from "./files/paths.ts";
import { forEachMode } from "./modes.ts";
import { type Flat, flatten } from "./scalars.ts";
import { anyReads, inPromptOrder, type Section } from "./sections.ts";
import { pickSkills, type Skill } from "./skills.ts";
import { oneLine } from "./text.ts";
import { type OfferedTool, offeredTools } from "./tools/offered.ts";
import { fileWarning, unusedFile } from "./warnings.ts";
import type { Work } from "./work.ts";

/** What an agent is made from, whether it came from a folder or in a request. */
export interface AgentParts {
  id: string;
  settings: AgentSettings;
  files: readonly GatheredFile[];
  /** In order of precedence. */
  skills: readonly Skill[];
  sections: readonly Section[];
  /** Stands for the text of `sections` in the agent's hash. */
  sectionsHash: string;
  warnings: readonly Warning[];
}

/** The `agent` variable of templates. It holds nothing private. */
export interface AgentView {
  name: string;
  vars: Flat;
  persona: Doc[];
  instructions: Doc[];
  team: Doc[];
  boundaries: Doc[];
  /** Those that are not pinned. */
  skills: Skill[];
  pinnedSkills: Skill[];
}

export interface Agent {
  id: string;
  /** Covers all that shapes its prompts. Two agents that differ only in id share their memos. */
  hash: string;
  mode: Mode | undefined;
  tools: readonly OfferedTool[] | undefined;
  disabledTools: readonly string[];
  modeTools: NonNullable<AgentSettings["modeTools"]>;
  /** Covers `tools`, `disabledTools` and `modeTools`. */
  toolsHash: string;
  pinnedSkills: readonly string[];
  budget: Budget;
  sections: Record<LayerName, readonly Section[]>;
  views: Record<Mode, AgentView>;
  private: Doc[];
  heartbeat: Doc[];
  /** The files that `views` shows, before any heading gate. */
  ungated: Doc[];
  warnings: Warning[];
}

/** A mistake that would change an agent's prompts in silence if it were let through. */
export class AgentFault extends Error {
  readonly where: { file: string; line: number } | { setting: "omit" };

  constructor(message: string, where: AgentFault["where"]) {
    super(message);
    this.where = where;
  }
}

/** `builtins: false` keeps these, because they carry what the request itself asked for. */
const ALWAYS_BUILT_IN = ["role", "plan", "unattended"];
const GATED_SLOTS: readonly Slot[] = ["persona", "instructions", "team"];

export function* createAgent(parts: AgentParts, shared: readonly Section[]): Work<Agent> {
  const { id, settings, files } = parts;
  const sections = sectionsFor(parts, shared);
  const { skills, warnings: skillWarnings } = pickSkills(parts.skills);
  const pinned = new Set(settings.pinnedSkills);
  const warnings = [
    ...parts.warnings,
    ...skillWarnings,
    ...unread(files, skills, sections),
    ...missing(pinned, skills),
  ];

  const gated = yield* gateFiles(files.filter(({ slot }) => GATED_SLOTS.includes(slot)));
  for (const { path, fault, misplaced } of gated) {
    if (fault) throw new AgentFault(fault.message, { file: path, line: fault.line });
    const why = "a modes line gates nothing unless it stands right under a heading";
    if (misplaced) warnings.push(fileWarning("gate-misplaced", path, why, misplaced));
  }
  const docs = (slots: readonly Slot[], textOf: (file: GatedText) => string): Doc[] =>
    gated.flatMap((file) =>
      slots.includes(file.slot) && textOf(file) ? { path: file.path, content: textOf(file) } : [],
    );
  const common = {
    name: oneLine(settings.name ?? "") || oneLine(id),
    vars: flatten(settings.vars),
    boundaries: docs(["persona", "instructions"], (file) => file.boundaries),
    skills: skills.filter(({ name }) => !pinned.has(name)),
    pinnedSkills: skills.filter(({ name }) => pinned.has(name)),
  };
  const excluded = sections.map((section) => section.excluded && [section.id, section.excluded]).filter(Boolean);
  const texts = files.map(({ path, slot, content, imported, imports }) => [
    path,
    slot,
    content,
    imported,
    [...imports],
  ]);
  const tools = settings.tools ? offeredTools(settings.tools) : undefined;
  const modeTools = settings.modeTools ?? {};
  const disabledTools = settings.disabledTools ?? [];
  const inLayer = (layer: LayerName): Section[] => sections.filter((section) => section.layer === layer);
  yield;

  return {
    id,
    hash: fingerprint([common.name, common.vars, texts, skills, [...pinned].sort(), excluded, parts.sectionsHash]),
    mode: settings.mode ?? undefined,
    tools,
    disabledTools,
    modeTools,
    toolsHash: fingerprint([tools, disabledTools, modeTools]),
    pinnedSkills: [...pinned],
    budget: settings.budget ?? {},
    sections: { prefix: inLayer("prefix"), session: inLayer("session"), turn: inLayer("turn") },
    views: forEachMode((mode) => ({
      ...common,
      persona: docs(["persona"], (file) => file.byMode[mode]),
      instructions: docs(["instructions"], (file) => file.byMode[mode]),
      team: docs(["team"], (file) => file.byMode[mode]),
    })),
    private: docsIn(files, "private"),
    heartbeat: docsIn(files, "heartbeat"),
    ungated: GATED_SLOTS.flatMap((slot) => docsIn(files, slot)),
    warnings,
  };
}

/** The shared sections, with the agent's own in place of any that have the same id. */
function sectionsFor({ settings, sections: own }: AgentParts, shared: readonly Section[]): Section[] {
  const byId = new Map([...shared, ...own].map((section) => [section.id, section]));
  const omit = new Set(settings.omit);
  for (const id of omit)
    if (!byId.has(id)) throw new AgentFault(`there is no section ${quote(id)}`, { setting: "omit" });

  return [...byId.values()].sort(inPromptOrder).map((section) => {
    if (omit.has(section.id)) return { ...section, excluded: "omitted" };
    const optional = section.builtin && section.layer === "prefix" && !ALWAYS_BUILT_IN.includes(section.id);
    return optional && settings.builtins === false ? { ...section, excluded: "builtins-off" } : section;
  });
}

/** Files and skills that none of the agent's sections reads, in any mode. */
function unread(files: readonly GatheredFile[], skills: readonly Skill[], sections: readonly Section[]): Warning[] {
  const warnings = files
    .filter(({ slot }) => !anyReads(sections, GATED_SLOTS.includes(slot) ? `agent.${slot}` : slot))
    .map(({ path }) => unusedFile(path));
  if (skills.length > 0 && !anyReads(sections, "agent.skills")) {
    warnings.push({ code: "file-unused", message: `No section lists the agent's ${skills.length} skills.` });
  }
  return warnings;
}

function missing(pinned: ReadonlySet<string>, skills: readonly Skill[]): Warning[] {
  const names = new Set(skills.map((skill) => skill.name));
  return [...pinned]
    .filter((name) => !names.has(name))
    .sort()
    .map((name) => ({
      code: "pinned-skill-missing",
      message: `pinnedSkills names ${quote(name)}, which the agent does not have.`,
    }));
}
