/** The files and skills in a layer's scope that a budget may cut short, and how each is cut. */
import type { LayerName } from "../contract/codes.ts";
import type { Warning } from "../contract/replies.ts";
import { leadingCharacters } from "./characters.ts";
import type { Doc } from "./files/gather.ts";
import { depthOf } from "./files/paths.ts";
import type { Scope } from "./sections.ts";
import type { Skill } from "./skills.ts";
import { fileWarning } from "./warnings.ts";

export interface Cuttable {
  variable: string;
  /** In the units that it is cut by: UTF-16 units of a text, or skills of a list. */
  length: number;
  /** Leaves the first `kept` units, and a mark. */
  cut(scope: Scope, kept: number): Scope;
  warning(kept: number): Warning;
}

interface Ranked extends Cuttable {
  depth: number;
  characters: number;
}

const CUTTABLE: Record<LayerName, { files: string[]; skills: string[]; texts: string[] }> = {
  prefix: { files: ["agent.persona", "agent.instructions", "agent.team"], skills: ["agent.skills"], texts: [] },
  session: { files: ["context.files", "private"], skills: ["context.skills"], texts: ["context.memory"] },
  turn: { files: [], skills: [], texts: ["context.notes"] },
};

/** In the order of cutting: the shallowest path first, as the broadest; and of equals, the longest. */
export function listCuttables(layer: LayerName, scope: Scope, mark: string, pinned: readonly string[]): Cuttable[] {
  const { files, skills, texts } = CUTTABLE[layer];
  const shorten = (text: string, kept: number): string =>
    `${leadingCharacters(text, kept).trimEnd()}\n${mark}`.trimStart();

  const cutFiles = (variable: string): Ranked[] =>
    get<Doc[]>(scope, variable).map((doc) => ({
      ...textCuttable(variable, doc.path, doc.content),
      depth: depthOf(doc.path),
      cut(it, kept) {
        const docs = get<Doc[]>(it, variable);
        const content = shorten(doc.content, kept);
        // One bare mark stands for all the files that go: a label for each would crowd out those that stay.
        const goes = content === mark && docs.some((other) => other.content === mark);
        const at = docs.indexOf(doc);
        return set(it, variable, goes ? docs.toSpliced(at, 1) : docs.with(at, { ...doc, content }));
      },
    }));
  const cutText = (variable: string): Ranked[] => {
    const text = get<string | null>(scope, variable) ?? "";
    return [{ ...textCuttable(variable, variable, text), cut: (it, kept) => set(it, variable, shorten(text, kept)) }];
  };
  // The first of a group gives way to the mark, which gains nothing if the mark is as long.
  const worthCutting = (group: Ranked[]): Ranked[] =>
    group.sort(inCuttingOrder).filter((it, index) => index > 0 || it.characters > mark.length);

  const lists = skills.map((variable) => skillCuttable(variable, get(scope, variable), new Set(pinned)));
  return [...files.map(cutFiles), ...texts.map(cutText)]
    .flatMap(worthCutting)
    .concat(lists.filter((it) => it.length > 0))
    .sort(inCuttingOrder);
}

function inCuttingOrder(a: Ranked, b: Ranked): number {
  return a.depth - b.depth || b.characters - a.characters;
}

/** The variable that holds a layer's pinned skills, if it has any. */
export function pinnedVariable(layer: LayerName, scope: Scope, pinned: readonly string[]): string | undefined {
  const variable = layer === "prefix" ? "agent.pinnedSkills" : "context.skills";
  const names = new Set(pinned);
  return get<Skill[]>(scope, variable).some(({ name }) => names.has(name)) ? variable : undefined;
}

function textCuttable(variable: string, name: string, text: string): Omit<Ranked, "cut"> {
  return {
    variable,
    depth: 1,
    length: text.length,
    characters: text.length,
    warning: (kept) =>
      fileWarning("budget-file-cut", name, `the budget leaves ${kept} of its ${text.length} characters`),
  };
}

function skillCuttable(variable: string, skills: readonly Skill[], pinned: ReadonlySet<string>): Ranked {
  const loose = skills.filter(({ name }) => !pinned.has(name));
  return {
    variable,
    depth: 1,
    length: loose.length,
    characters: loose.reduce((sum, skill) => sum + skill.name.length + skill.description.length, 0),
    cut(scope, kept) {
      const gone = new Set(loose.slice(kept));
      return {
        ...set(
          scope,
          variable,
          skills.filter((skill) => !gone.has(skill)),
        ),
        skillsCut: gone.size,
      };
    },
    warning: (kept) => ({
      code: "budget-skills-cut",
      message: `The budget leaves out ${loose.length - kept} of ${skills.length} skills, from ${loose[kept]?.name} on.`,
    }),
  };
}

function get<T>(scope: Scope, variable: string): T {
  return variable.split(".").reduce<unknown>((holder, key) => (holder as Scope)[key], scope) as T;
}

function set(scope: Scope, variable: string, value: unknown): Scope {
  const [root = variable, field] = variable.split(".");
  return { ...scope, [root]: field ? { ...(scope[root] as Scope), [field]: value } : value };
}
