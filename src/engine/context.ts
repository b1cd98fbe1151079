import type { Warning } from "../contract/replies.ts";
import type { Context } from "../contract/requests.ts";
import type { Agent } from "./agent.ts";
import { fingerprint } from "./digest.ts";
import { type Doc, docsIn, gatherFiles, sentFiles } from "./files/gather.ts";
import { broadestFirst, contextSlot } from "./files/paths.ts";
import type { Layer } from "./layer.ts";
import { type Flat, flatten } from "./scalars.ts";
import { anyReads, type Section, type Situation } from "./sections.ts";
import { pickSkills, type Skill, sentSkills, shadowed } from "./skills.ts";
import { textOrNull } from "./text.ts";
import { fileWarning, unusedFile } from "./warnings.ts";
import type { Work } from "./work.ts";

/** What the session and turn layers may say: the caller's context and the agent's own notes, after the audience gate. */
export interface SessionMatter {
  context: { files: Doc[]; skills: Skill[]; memory: string | null; environment: Flat; vars: Flat };
  private: Doc[];
  heartbeat: Doc[];
  warnings: Warning[];
}

export interface Admitted extends SessionMatter {
  /** The same for any two requests with the same audience and context, however each spells or orders it. */
  contextId: string;
}

/** A subagent with no role gets none of a child's prompt, but its words may go to the same places. */
function isChild({ role, delegated }: Situation): boolean {
  return role !== undefined || delegated === true;
}

/** The agent's own notes reach only an audience that is known to be private, and never a child. */
export function mayHearPrivate(situation: Situation): boolean {
  return situation.audience === "private" && !isChild(situation);
}

export function* admitContext(sent: Context, agent: Agent, situation: Situation, prefix: Layer): Work<Admitted> {
  const child = isChild(situation);
  const gathered = yield* gatherFiles(sentFiles(sent.files ?? [], "context.files"), contextSlot);
  const { skills, warnings: skillWarnings } = pickSkills(sentSkills(sent.skills ?? []));
  const warnings = [...gathered.warnings, ...skillWarnings];
  yield;

  const own = mayHearPrivate(situation) ? agent.private : [];
  // The caller chose to send these, so they need no more than an audience that is not known to be shared.
  let memory = textOrNull(sent.memory);
  let notes = docsIn(gathered.files, "private");
  const project = docsIn(gathered.files, "project");
  const environment = flatten(sent.environment);
  const vars = flatten(sent.vars);
  yield;
  const contextId = fingerprint([
    situation.audience,
    situation.delegated,
    project,
    notes,
    skills,
    memory,
    environment,
    vars,
  ]);
  if (child || situation.audience === "shared") {
    const why = `is private, and is withheld from ${child ? "a child" : "a shared audience"}`;
    if (memory) warnings.push({ code: "private-withheld", message: `context.memory ${why}` });
    warnings.push(...notes.map(({ path }) => fileWarning("private-withheld", path, why)));
    memory = null;
    notes = [];
  }

  const said = alreadySaid(agent, situation, prefix, own);
  const files = broadestFirst([...project, ...notes]).filter(({ path, content }) => {
    const ownPath = agent.ungated.find((file) => file.content === content)?.path;
    const twin = said.files.find((file) => file.content === content || file.path === ownPath);
    if (twin)
      warnings.push(
        fileWarning("file-duplicate", path, `has the same text as the agent's ${twin.path}, and is left out`),
      );
    return !twin;
  });
  const newSkills = skills.filter((skill) => {
    const twin = said.skills.get(skill.name);
    if (twin) warnings.push(shadowed(skill, twin));
    return !twin;
  });
  const heartbeat = docsIn(gathered.files, "heartbeat");
  const readers = [...agent.sections.session, ...agent.sections.turn];
  warnings.push(...untaken(readers, "context.files", files), ...untaken(readers, "heartbeat", heartbeat));
  if (newSkills.length > 0 && !anyReads(readers, "context.skills"))
    warnings.push({ code: "file-unused", message: "No section lists context.skills." });
  if (memory && !anyReads(readers, "context.memory"))
    warnings.push({ code: "file-unused", message: "No section takes context.memory." });

  return {
    context: { files, skills: newSkills, memory, environment, vars },
    private: own,
    heartbeat: heartbeat.length > 0 ? heartbeat : agent.heartbeat,
    contextId,
    warnings,
  };
}

/** In any mode. What only this run's mode leaves out shows in a preview's reasons. */
function untaken(sections: readonly Section[], variable: string, docs: readonly Doc[]): Warning[] {
  if (docs.length === 0 || anyReads(sections, variable)) return [];
  return docs.map(({ path }) => unusedFile(path));
}

/** The agent's files and skills that the model reads anyway. What a budget has cut is not among them. */
function alreadySaid(
  agent: Agent,
  situation: Situation,
  prefix: Layer,
  own: Doc[],
): { files: Doc[]; skills: Map<string, Skill> } {
  const view = agent.views[situation.mode];
  const has = (id: string): boolean =>
    prefix.parts.some((part) => part.id === id && part.reason === "included") &&
    agent.sections.prefix.some((section) => section.id === id && section.builtin);
  const notes = agent.sections.session.some(({ id, builtin, excluded }) => id === "private" && builtin && !excluded)
    ? own
    : [];
  const cutFiles = new Set(prefix.warnings.map(({ file }) => file));
  const whole = (["persona", "instructions", "team"] as const)
    .filter(has)
    .flatMap((slot) => view[slot])
    .filter(({ path }) => !cutFiles.has(path));
  const listsAll =
    !situation.tools.byCapability["skill-search"] && !prefix.warnings.some(({ code }) => code === "budget-skills-cut");
  const listed = listsAll ? [...view.pinnedSkills, ...view.skills] : view.pinnedSkills;
  return {
    files: [...whole, ...notes],
    skills: new Map(has("skills") ? listed.map((skill) => [skill.name, skill]) : []),
  };
}
