import type { Access, Audience, Capability, Keep, LayerName, Mode, RunKind, SectionReason } from "../contract/codes.ts";
import type { SectionSettings, When } from "../contract/fields.ts";
import type { Model } from "./models.ts";
import { byCodePoint, oneLine, trimLines } from "./text.ts";
import type { ToolSet } from "./tools/filter.ts";

export type Scope = Record<string, unknown>;

export interface Body {
  render(scope: Scope): string;
  /** The variables that it reads, as far as their names are static: `agent.skills`, `tool.shell`, `tool`. */
  reads: readonly string[];
  /** The files that hold its words: its own, then its partials. Empty where the text is a user's data. */
  sources: readonly { file: string; text: string }[];
}

export interface Section {
  id: string;
  title: string | undefined;
  modes: readonly Mode[];
  layer: LayerName;
  order: number;
  keep: Keep;
  when: When;
  gap: number;
  body: Body;
  variants: ReadonlyMap<string, Body>;
  /** The package ships a section of this id, and the agent has not put its own in that place. */
  builtin: boolean;
  /** Where its gate is written. An inline section has no such place. */
  origin?: { file: string; line: number };
  /** Set where the agent has opted out. */
  excluded?: "omitted" | "builtins-off";
}

export interface Role {
  name: string;
  access: Access;
  body: Body;
}

/** What kind of run a prompt is for. It is all that a section's gate may test. */
export interface Run {
  mode: Mode;
  model: Pick<Model, "variant" | "lineage">;
  tools: ToolSet;
  plan: boolean;
  unattended: boolean;
  role: Role | undefined;
  audience: Audience;
  runKind: RunKind;
  /** Another run started this one, whether or not it gave it a role. */
  delegated?: boolean;
}

export function defineSection(id: string, settings: SectionSettings, body: Body): Section {
  return {
    id,
    title: settings.title ? oneLine(settings.title) : undefined,
    modes: settings.modes,
    layer: settings.layer ?? "prefix",
    order: settings.order ?? 500,
    keep: settings.keep ?? "normal",
    when: settings.when ?? {},
    gap: settings.gap ?? 1,
    body,
    variants: new Map(),
    builtin: false,
  };
}

export function literalBody(text: string): Body {
  return { render: () => text, reads: [], sources: [] };
}

/** A gate that its layer's memo key does not cover, or that can never open. */
export function gateFault({ layer, when }: Section, variants: readonly string[]): string | undefined {
  if (when.runKinds && layer !== "turn") return "when.runKinds needs `layer: turn`";
  if (when.audiences && layer === "prefix") return "when.audiences needs `layer: session` or `layer: turn`";
  const unknown = when.variants?.find((name) => !variants.includes(name));
  return unknown && `when.variants names "${unknown}", which is not one of ${variants.join(", ")}`;
}

export function inPromptOrder(a: Section, b: Section): number {
  return a.order - b.order || byCodePoint(a.id, b.id);
}

/** Why the section stays out, or undefined if its gate is open. */
export function closedBy(section: Section, run: Run): SectionReason | undefined {
  return section.excluded ?? (section.modes.includes(run.mode) ? unmet(section.when, run) : "mode");
}

export function unmet(when: When, run: Run): SectionReason | undefined {
  const { tools, model } = run;
  const has = (need: Capability | "*"): boolean => (need === "*" ? tools.names.length > 0 : need in tools.byCapability);
  if (when.child != null && when.child !== (run.role !== undefined)) return "child";
  if (when.plan != null && when.plan !== run.plan) return "plan";
  if (when.unattended != null && when.unattended !== run.unattended) return "unattended";
  if (when.anyTool?.some(has) === false || when.allTools?.every(has) === false) return "needs-tool";
  if (when.variants?.some((name) => model.lineage.includes(name)) === false) return "variant";
  if (when.audiences?.includes(run.audience) === false) return "audience";
  if (when.runKinds?.includes(run.runKind) === false) return "run-kind";
  return undefined;
}

/** The nearest variant's body. In the `role` section, the role's own prompt comes before what all children share. */
export function bodiesOf(section: Section, { model, role }: Run): Body[] {
  const variant = model.lineage.find((name) => section.variants.has(name));
  const body = (variant && section.variants.get(variant)) || section.body;
  return section.id === "role" && role ? [role.body, body] : [body];
}

/** Empty when the body is blank: a heading never stands alone. */
export function renderSection(section: Section, run: Run, scope: Scope): string {
  let text = "";
  for (const body of bodiesOf(section, run)) {
    const rendered = trimLines(body.render(scope));
    if (rendered) text = text ? `${text}\n\n${rendered}` : rendered;
  }
  return text && section.title ? `# ${section.title}\n\n${text}` : text;
}

/** Whether a body may read the variable at `path`, or a part of it. */
export function reads(body: Body, path: string): boolean {
  return body.reads.some((read) => isWithin(read, path) || isWithin(path, read));
}

/** It joins no strings, since builds ask this many times. */
function isWithin(path: string, outer: string): boolean {
  return path.startsWith(outer) && (path.length === outer.length || path[outer.length] === ".");
}

/** Whether any section that the agent has not opted out of may read it, in any variant. */
export function anyReads(sections: readonly Section[], path: string): boolean {
  return sections.some((section) => sectionReads(section, path));
}

export function sectionReads({ excluded, body, variants }: Section, path: string): boolean {
  return !excluded && (reads(body, path) || variants.values().some((variant) => reads(variant, path)));
}
