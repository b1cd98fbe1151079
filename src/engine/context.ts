import type { Warning } from "../contract/replies.ts";
import type { Context } from "../contract/requests.ts";
import type { Agent } from "./agent.ts";
import { fingerprint } from "./digest.ts";
import { type Doc, docsIn, emptyChecklistIn, gatherFiles, sentFiles } from "./files/gather.ts";
import { broadestFirst, contextSlot } from "./files/paths.ts";
import type { Layer } from "./layer.ts";
import { type Flat, flatten } from "./scalars.ts";
import { anyReads, type Run, type Section } from "./sections.ts";
import { pickSkills, type Skill, sentSkills, shadowed } from "./skills.ts";
import { textOrNull } from "./text.ts";
import { fileWarning, unusedFile } from "./warnings.ts";
import type { Work } from "./work.ts";

/** The files and skills that a run's session and turn layers may show: the caller's, and the agent's own notes. */
export interface VisibleFiles {
  files: Doc[];
  skills: Skill[];
  private: Doc[];
  heartbeat: Doc[];
  /** The path of the run's checklist, if that asks for nothing. */
  emptyChecklist?: string;
}

/** The rest of the context that lasts from turn to turn. */
export interface VisibleValues {
  memory: string | null;
  environment: Flat;
  vars: Flat;
}

/** A part of the context, after the audience gate. */
export interface Admitted<T> {
  visible: T;
  /** The same for any two requests that send the same, however each writes or orders it. */
  id: string;
  warnings: Warning[];
}

/** A subagent with no role gets none of a child's prompt, but its words may go to the same places. */
export function isChild({ role, delegated }: Run): boolean {
  return role !== undefined || delegated === true;
}

/** The agent's own notes reach only an audience that is known to be private, and never a child. */
export function mayHearPrivate(run: Run): boolean {
  return run.audience === "private" && !isChild(run);
}

/** The caller chose to send its private text, so that needs no more than an audience that is not known to be shared. */
export function whyWithheld(run: Run): string | undefined {
  if (!isChild(run) && run.audience !== "shared") return undefined;
  return isChild(run)
    ? "is private, and is withheld from a child. Send what the child needs to know in context.notes."
    : 'is private, and is withheld from a shared audience. If one person reads this run, send audience: "private", on a key with no group: or channel: part.';
}

function sectionsAfterPrefix({ sections }: Agent): Section[] {
  return [...sections.session, ...sections.turn];
}

export function admitValues(sent: Context, agent: Agent, run: Run): Admitted<VisibleValues> {
  const visible = { memory: textOrNull(sent.memory), environment: flatten(sent.environment), vars: flatten(sent.vars) };
  const id = fingerprint(visible);
  const warnings: Warning[] = [];
  const withheld = visible.memory && whyWithheld(run);
  if (withheld) {
    warnings.push({ code: "private-withheld", message: `context.memory ${withheld}` });
    visible.memory = null;
  }
  if (visible.memory && !anyReads(sectionsAfterPrefix(agent), "context.memory"))
    warnings.push({ code: "file-unused", message: "No section takes context.memory." });
  return { visible, id, warnings };
}

export function* admitFiles(sent: Context, agent: Agent, run: Run, prefix: Layer): Work<Admitted<VisibleFiles>> {
  const gathered = yield* gatherFiles(sentFiles(sent.files ?? [], "context.files"), contextSlot);
  const { skills, warnings: skillWarnings } = pickSkills(sentSkills(sent.skills ?? []));
  const warnings = [...gathered.warnings, ...skillWarnings];
  yield;

  const own = mayHearPrivate(run) ? agent.private : [];
  const project = docsIn(gathered.files, "project");
  let notes = docsIn(gathered.files, "private");
  const id = fingerprint([run.audience, run.delegated, project, notes, skills]);
  const withheld = whyWithheld(run);
  if (withheld) {
    warnings.push(...notes.map(({ path }) => fileWarning("private-withheld", path, withheld)));
    notes = [];
  }

  const said = alreadySaid(agent, run, prefix, own);
  const isNew = ({ path, content }: Doc): boolean => {
    const ownPath = agent.ungated.find((file) => file.content === content)?.path;
    const twin = said.files.find((file) => file.content === content || file.path === ownPath);
    if (twin)
      warnings.push(
        fileWarning("file-duplicate", path, `has the same text as the agent's ${twin.path}, and is left out`),
      );
    return !twin;
  };
  const files = broadestFirst(project).filter(isNew);
  notes = broadestFirst(notes).filter(isNew);
  const newSkills = skills.filter((skill) => {
    const twin = said.skills.get(skill.name);
    if (twin) warnings.push(shadowed(skill, twin));
    return !twin;
  });
  const heartbeat = docsIn(gathered.files, "heartbeat");
  const readers = sectionsAfterPrefix(agent);
  warnings.push(
    ...untaken(readers, "context.files", files),
    ...untaken(readers, "private", notes),
    ...untaken(readers, "heartbeat", heartbeat),
  );
  if (newSkills.length > 0 && !anyReads(readers, "context.skills"))
    warnings.push({ code: "file-unused", message: "No section lists context.skills." });

  const checklist = gathered.files.some(({ slot }) => slot === "heartbeat")
    ? { heartbeat, emptyChecklist: emptyChecklistIn(gathered.files) }
    : { heartbeat: agent.heartbeat, emptyChecklist: agent.emptyChecklist };
  return { visible: { files, skills: newSkills, private: [...own, ...notes], ...checklist }, id, warnings };
}

/** Lets a caller skip a model call that has nothing to do. */
export function checklistWarnings({ runKind }: Run, { emptyChecklist }: VisibleFiles): Warning[] {
  if (runKind !== "heartbeat" || !emptyChecklist) return [];
  return [fileWarning("heartbeat-empty", emptyChecklist, "lists nothing to check, so this run can be skipped")];
}

/** In any mode. What only this run's mode leaves out shows in a preview's reasons. */
function untaken(sections: readonly Section[], variable: string, docs: readonly Doc[]): Warning[] {
  if (docs.length === 0 || anyReads(sections, variable)) return [];
  return docs.map(({ path }) => unusedFile(path));
}

/** The agent's files and skills that the model reads anyway. What a budget has cut is not among them. */
function alreadySaid(agent: Agent, run: Run, prefix: Layer, own: Doc[]): { files: Doc[]; skills: Map<string, Skill> } {
  const view = agent.views[run.mode];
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
    !run.tools.byCapability["skill-search"] && !prefix.warnings.some(({ code }) => code === "budget-skills-cut");
  const listed = listsAll ? [...view.pinnedSkills, ...view.skills] : view.pinnedSkills;
  return {
    files: [...whole, ...notes],
    skills: new Map(has("skills") ? listed.map((skill) => [skill.name, skill]) : []),
  };
}
