import type { LayerName, Mode } from "../contract/codes.ts";
import { quote } from "../contract/error.ts";
import type { AgentSettings, Budget } from "../contract/fields.ts";
import type { Warning } from "../contract/replies.ts";
import type { Cues } from "./classify/cues.ts";
import { findName } from "./classify/identity.ts";
import { fingerprint } from "./digest.ts";
import { type Doc, docsIn, emptyChecklistIn, type GatheredFile } from "./files/gather.ts";
import { GATED_SLOTS, type GatedText, gateFiles } from "./files/heading-gates.ts";
import { folderRuledBy, type Slot } from "./files/paths.ts";
import { rulesForMinimal, type ScopedFile, type ScopedRule } from "./files/scoped-rules.ts";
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
  scopedRules: readonly ScopedFile[];
  /** What it is called if neither its settings nor its files give a name. */
  defaultName: string;
  sections: readonly Section[];
  /** Stands for the text of `sections` in the agent's hash. */
  sectionsHash: string;
  warnings: readonly Warning[];
}

/** The `agent` variable of templates. It holds nothing private. */
export interface AgentView {
  name: string;
  /** The name in its persona files, where its settings give another. */
  otherName: string | null;
  vars: Flat;
  persona: Doc[];
  instructions: Doc[];
  team: Doc[];
  boundaries: Doc[];
  /** The parts of `boundaries` that task mode lacks. */
  minimalOnly: Doc[];
  scopedRules: readonly ScopedRule[];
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
  /** The path of a checklist that asks for nothing. */
  emptyChecklist: string | undefined;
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

export function* createAgent(parts: AgentParts, shared: readonly Section[], cues: Cues): Work<Agent> {
  const { id, settings, files } = parts;
  const scopedRules = parts.scopedRules.map(({ rule }) => rule);
  const minimalRules = yield* rulesForMinimal(parts.scopedRules, cues);
  const sections = sectionsFor(parts, shared);
  const { skills, warnings: skillWarnings } = pickSkills(parts.skills);
  const pinned = new Set(settings.pinnedSkills);
  const warnings = [
    ...parts.warnings,
    ...skillWarnings,
    ...unread(parts, skills, sections),
    ...missing(pinned, skills),
  ];

  const { gated, unmatched } = yield* gateFiles(files, settings.gates ?? {}, cues);
  for (const key of unmatched)
    warnings.push({
      code: "gate-unmatched",
      message: `gates names ${quote(key)}, but no such file or heading is in the prompt.`,
    });
  for (const { path, fault, misplaced } of gated) {
    if (fault) throw new AgentFault(fault.message, { file: path, line: fault.line });
    const why = "a modes line gates nothing unless it stands right under a heading";
    if (misplaced) warnings.push(fileWarning("gate-misplaced", path, why, misplaced));
  }
  const docs = (slots: readonly Slot[], textOf: (file: GatedText) => string): Doc[] =>
    gated.flatMap((file) => {
      if (!slots.includes(file.slot) || !textOf(file)) return [];
      const folder = file.imported || /^(?:\/|\.\.\/|\w:)/.test(file.path) ? "" : folderRuledBy(file.path);
      return { path: file.path, content: textOf(file), ...(folder && { folder }) };
    });
  const persona = files.filter(({ slot, imported }) => slot === "persona" && !imported);
  const ownName = findName(
    persona.map(({ content }) => content),
    cues,
  );
  const name = oneLine(settings.name ?? "") || ownName || oneLine(parts.defaultName);
  const common = {
    name,
    otherName: ownName && ownName.toLowerCase() !== name.toLowerCase() ? ownName : null,
    vars: flatten(settings.vars),
    boundaries: docs(["persona", "instructions"], (file) => file.boundaries),
    minimalOnly: docs(["persona", "instructions"], (file) => file.minimalOnly),
    skills: skills.filter(({ name }) => !pinned.has(name)),
    pinnedSkills: skills.filter(({ name }) => pinned.has(name)),
  };
  const excluded = sections.map((section) => section.excluded && [section.id, section.excluded]).filter(Boolean);
  const tools = settings.tools ? offeredTools(settings.tools) : undefined;
  const modeTools = settings.modeTools ?? {};
  const texts = files.map(({ path, slot, source, imported, imports }) => [path, slot, source, imported, [...imports]]);
  const gates = Object.entries(settings.gates ?? {}).map(([key, modes]) => [key, modes.toSorted()].join());
  const disabledTools = settings.disabledTools ?? [];
  const inLayer = (layer: LayerName): Section[] => sections.filter((section) => section.layer === layer);
  yield;

  return {
    id,
    hash: fingerprint([
      name,
      common.vars,
      texts,
      gates.sort(),
      scopedRules,
      minimalRules,
      skills,
      [...pinned].sort(),
      excluded,
      parts.sectionsHash,
    ]),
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
      scopedRules: mode === "minimal" ? minimalRules : scopedRules,
      persona: docs(["persona"], (file) => file.byMode[mode]),
      instructions: docs(["instructions"], (file) => file.byMode[mode]),
      team: docs(["team"], (file) => file.byMode[mode]),
    })),
    private: docsIn(files, "private"),
    heartbeat: docsIn(files, "heartbeat"),
    emptyChecklist: emptyChecklistIn(files),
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
function unread({ files, scopedRules }: AgentParts, skills: readonly Skill[], sections: readonly Section[]): Warning[] {
  const warnings = files
    .filter(({ slot, content }) => content && !anyReads(sections, GATED_SLOTS.includes(slot) ? `agent.${slot}` : slot))
    .map(({ path }) => unusedFile(path));
  if (!anyReads(sections, "agent.scopedRules"))
    warnings.push(...scopedRules.map(({ rule }) => unusedFile(rule.location)));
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
