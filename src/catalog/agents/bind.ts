import type { Warning } from "../../contract/replies.ts";
import { type Agent, AgentFault, createAgent } from "../../engine/agent.ts";
import { fingerprint } from "../../engine/digest.ts";
import type { Section } from "../../engine/sections.ts";
import type { Templates } from "../../engine/templates.ts";
import { mistakenNames } from "../../engine/tools/names.ts";
import type { Work } from "../../engine/work.ts";
import { fault } from "../fault.ts";
import { refuseOtherCase } from "../layout.ts";
import { parseSection } from "../section-file.ts";
import type { Shared } from "../shared.ts";
import type { AgentFolder } from "./folder.ts";

/** Joins an agent's folder to the shared templates. */
export function* bindAgent(folder: AgentFolder, { templates, compile }: Shared): Work<Agent> {
  const { id, settings, files, skills, scopedRules, warnings } = folder;
  const sharedIds = templates.sections.map((section) => section.id);
  const sections: Section[] = [];
  for (const [name, source] of folder.sections) {
    refuseOtherCase(name, source.file, sharedIds);
    sections.push(parseSection(name, source, compile, templates.models.variants));
    yield;
  }
  const sectionsHash = fingerprint([...folder.sections].map(([name, { text }]) => [name, text]));
  // A sample's name gives way to one in a persona file that is laid over it.
  const sampleName = folder.inherited.includes("agent.yaml") ? settings.value.name : undefined;
  const named = {
    settings: sampleName ? { ...settings.value, name: null } : settings.value,
    defaultName: sampleName ?? id,
  };
  try {
    const parts = { id, ...named, files, skills, scopedRules, sections, sectionsHash, warnings };
    const agent = yield* createAgent(parts, templates.sections, templates.cues);
    const all = [...agent.warnings, ...mistakenTools(agent, folder, templates)];
    return { ...agent, warnings: all.map((warning) => ({ ...warning, agent: id })) };
  } catch (error) {
    if (!(error instanceof AgentFault)) throw error;
    const { where, message } = error;
    throw "setting" in where
      ? fault(settings.file, settings.lineOf(where.setting), `${where.setting}: ${message}`)
      : fault(folder.places.get(where.file) ?? where.file, where.line, message);
  }
}

/** Each reply warns of these too, but `check` should find them before any call does. */
function mistakenTools(agent: Agent, { settings }: AgentFolder, { tools }: Templates): Warning[] {
  const lists = Object.entries({
    disabledTools: agent.disabledTools,
    modeTools: Object.values(agent.modeTools).flat(),
  });
  return lists.flatMap(([setting, entries]) =>
    mistakenNames(
      setting,
      entries.filter((entry) => entry != null),
      agent.tools ?? [],
      tools,
    ).map((warning) => ({
      ...warning,
      file: settings.file,
      line: settings.lineOf(setting),
    })),
  );
}
