import { fieldError, quote } from "../contract/error.ts";
import { LIMITS } from "../contract/limits.ts";
import type { InlineAgent } from "../contract/requests.ts";
import { type Agent, AgentFault, createAgent } from "./agent.ts";
import { fingerprint } from "./digest.ts";
import { type GatheredFile, gatherFiles, sentFiles } from "./files/gather.ts";
import { GATED_SLOTS } from "./files/heading-gates.ts";
import { splitBlocks } from "./files/markdown.ts";
import { agentSlot } from "./files/paths.ts";
import { defineSection, gateFault, inPromptOrder, literalBody, type Section } from "./sections.ts";
import { sentSkills } from "./skills.ts";
import type { Templates } from "./templates.ts";
import { normalizeLines } from "./text.ts";
import type { Work } from "./work.ts";

export function* createInlineAgent(inline: InlineAgent, templates: Templates): Work<Agent> {
  const { files, warnings } = yield* gatherFiles(sentFiles(inline.files ?? [], "agent.files"), agentSlot);
  yield* refuseTooManyHeadings(files);
  const sections = new Map<string, Section>();
  for (const [index, sent] of (inline.sections ?? []).entries()) {
    const section = defineSection(sent.id, sent, literalBody(normalizeLines(sent.text)));
    const fault = sections.has(sent.id)
      ? `the id ${quote(sent.id)} is used twice`
      : gateFault(section, templates.models.variants);
    if (fault) throw fieldError(`agent.sections.${index}`, fault);
    sections.set(sent.id, section);
    yield;
  }
  const parts = {
    id: inline.id,
    settings: inline,
    files,
    skills: sentSkills(inline.skills ?? []),
    scopedRules: [],
    defaultName: inline.id,
    sections: [...sections.values()],
    sectionsHash: fingerprint([...sections.values()].sort(inPromptOrder).map(essenceOf)),
    warnings,
  };
  yield;
  try {
    return yield* createAgent(parts, templates.sections, templates.cues);
  } catch (error) {
    if (!(error instanceof AgentFault)) throw error;
    const { where, message } = error;
    throw "setting" in where
      ? fieldError(`agent.${where.setting}`, message)
      : fieldError("agent.files", `${where.file}:${where.line}: ${message}`);
  }
}

function* refuseTooManyHeadings(files: readonly GatheredFile[]): Work<void> {
  let headings = 0;
  for (const { source } of files.filter(({ slot }) => GATED_SLOTS.includes(slot))) {
    headings += (yield* splitBlocks(source)).filter(({ kind }) => kind === "heading").length;
    if (headings > LIMITS.headings)
      throw fieldError("agent.files", `has more than ${LIMITS.headings} headings`, "limit-exceeded");
  }
}

/** What a section says and when, whatever the order of the lists in its gate. */
function essenceOf({ id, title, modes, layer, order, keep, when, gap, body }: Section): unknown[] {
  const conditions = Object.entries(when).flatMap(([name, value]) =>
    value == null ? [] : [value].flat().map((item) => `${name} ${item}`),
  );
  return [id, title, modes.toSorted(), layer, order, keep, conditions.sort(), gap, body.render({})];
}
