/** The ways in which a rule can be broken. Each is a test of one trial, prepared so that it costs almost nothing. */
import { splitBlocks } from "../../engine/files/markdown.ts";
import { bodiesOf, type Run, type Section } from "../../engine/sections.ts";
import { lineAt } from "../../engine/text.ts";
import type { ToolTable } from "../../engine/tools/names.ts";
import { finish } from "../../engine/work.ts";
import type { Fault } from "../fault.ts";
import type { Outcomes } from "./outcomes.ts";
import type { Rule } from "./rule.ts";

/** What is wrong in the trial of this index, if anything. */
export type Breach = (trial: number) => Fault | undefined;

/** An agent's sections: those in force, and those that it has opted out of. */
export interface AgentOutcomes {
  present: readonly Outcomes[];
  optedOut: readonly Outcomes[];
}

export type Place = Pick<Fault, "file" | "line">;

export function breachesOf(rule: Rule, sections: AgentOutcomes, tools: ToolTable): Breach[] {
  const isSection =
    (id: string): Match =>
    (section, text) =>
      section.id === id && text !== "";
  const says =
    (phrase: string): Match =>
    (_, text) =>
      text.includes(phrase);
  return [
    ...rule.require.flatMap((id) => {
      if (sections.optedOut.some(({ section }) => section.id === id)) return [];
      const own = sections.present.find(({ section }) => section.id === id);
      const placeIn = (trial: number): Place => (own && (blankVariant(own, trial) ?? own.section.origin)) ?? rule;
      return missing(holders(sections.present, isSection(id)), placeIn, `the section ${id} is missing`);
    }),
    ...rule.requireText.flatMap((phrase) =>
      holders(sections.optedOut, says(phrase)).length > 0
        ? []
        : missing(holders(sections.present, says(phrase)), () => rule, `the text ${JSON.stringify(phrase)} is missing`),
    ),
    ...rule.forbid.flatMap((id) =>
      holders(sections.present, isSection(id)).map((it) =>
        found(it, () => it.outcomes.section.origin ?? rule, `the section ${id} appears`),
      ),
    ),
    ...rule.forbidText.flatMap((phrase) =>
      holders(sections.present, says(phrase)).map((it) =>
        found(
          it,
          (trial) => placeOf(phrase, it.outcomes, trial) ?? rule,
          `the text ${JSON.stringify(phrase)} appears in ${it.outcomes.section.id}`,
        ),
      ),
    ),
    ...(rule.check === "unique-titles" ? repeatedTitles(sections.present, rule) : []),
    ...(rule.check === "no-absent-tools" ? absentTools(sections.present, tools, rule) : []),
  ];
}

type Match = (section: Section, text: string) => boolean;

/** A section that matches in some trials. */
interface Holder {
  outcomes: Outcomes;
  holds(trial: number): boolean;
}

function holders(all: readonly Outcomes[], match: Match): Holder[] {
  return all.flatMap((outcomes) => {
    const byGroup = outcomes.texts.map((text) => match(outcomes.section, text));
    return byGroup.includes(true)
      ? { outcomes, holds: (trial: number) => byGroup[outcomes.groupOf[trial] ?? 0] === true }
      : [];
  });
}

function missing(candidates: readonly Holder[], placeIn: (trial: number) => Place, message: string): Breach {
  return (trial) => {
    if (candidates.some((it) => it.holds(trial))) return undefined;
    const { file, line } = placeIn(trial);
    return { file, line, message };
  };
}

/** Where a section's gate is open and a variant's body stands in for its own, it is that body which says nothing. */
function blankVariant({ section, samples, groupOf }: Outcomes, trial: number): Place | undefined {
  const sample = samples[(groupOf[trial] ?? 0) - 1];
  const body = sample && bodiesOf(section, sample).at(-1);
  const source = body === section.body ? undefined : body?.sources[0];
  return source && { file: source.file, line: 1 };
}

function found(holder: Holder, placeIn: (trial: number) => Place, message: string): Breach {
  return (trial) => {
    if (!holder.holds(trial)) return undefined;
    const { file, line } = placeIn(trial);
    return { file, line, message };
  };
}

/** Where a template says `words` itself. Undefined if they came from a user's text. */
function placeOf(words: string, outcomes: Outcomes, trial: number): Place | undefined {
  const sample = outcomes.samples[(outcomes.groupOf[trial] ?? 0) - 1] as Run;
  const source = bodiesOf(outcomes.section, sample)
    .flatMap((body) => body.sources)
    .find(({ text }) => text.includes(words));
  return source && { file: source.file, line: lineAt(source.text, source.text.indexOf(words)) };
}

/** What each section's templates say in their own words, worked out once for all agents. */
function fromSources<T>(read: (text: string, tools: ToolTable) => T[]): (of: Outcomes, tools: ToolTable) => T[] {
  const known = new WeakMap<Section, T[]>();
  return ({ section, samples }, tools) =>
    known.getOrInsertComputed(section, () => {
      const sources = new Set(samples.flatMap((sample) => bodiesOf(section, sample)).flatMap((body) => body.sources));
      return [...new Set(sources.values().flatMap(({ text }) => read(text, tools)))];
    });
}

const writtenHeadings = fromSources((text) =>
  finish(splitBlocks(text)).flatMap((block) => (block.kind === "heading" ? block : [])),
);

function repeatedTitles(all: readonly Outcomes[], rule: Rule): Breach[] {
  const owners = new Map(
    all.flatMap((it) => (it.section.builtin && it.section.title ? [[it.section.title.toLowerCase(), it]] : [])),
  );
  return all.flatMap((other) => {
    const { title, origin } = other.section;
    const headings = [...(title ? [{ title, text: "" }] : []), ...writtenHeadings(other, new Map())];
    return headings.flatMap((heading) => {
      const owner = owners.get(heading.title.toLowerCase());
      if (!owner || (owner === other && heading.text === "")) return [];
      const words = heading.text.trim();
      const [first] = holders([owner], (_, text) => text !== "");
      // Past its first character, so that a section's own title is not taken for the heading in its body.
      const [second] = holders([other], (_, text) => text !== "" && text.includes(words, owner === other ? 1 : 0));
      if (!first || !second) return [];
      const placeIn = (trial: number): Place => (words ? placeOf(words, other, trial) : origin) ?? rule;
      const both = { outcomes: other, holds: (trial: number) => first.holds(trial) && second.holds(trial) };
      return found(both, placeIn, `the title "${heading.title}" appears twice`);
    });
  });
}

/** A name in backticks, before the word "tool", or of a shape that no plain word has: `web_search`, `WebFetch`. */
const TOOL_MENTION = /`([\w.-]+)`|\b(\w+) tool\b|\b([A-Za-z]+_\w+|[A-Z][a-z]+[A-Z]\w+|Bash)\b/g;

const writtenTools = fromSources((text, tools) =>
  [...text.replace(/\{\{.*?\}\}|\{%.*?%\}/gs, "{}").matchAll(TOOL_MENTION)]
    .filter(([, ...names]) => tools.has(names.join("").toLowerCase()))
    .map(([words]) => words),
);

/** Trials give their tools names of their own, so a known name that is written out is absent from all of them. */
function absentTools(all: readonly Outcomes[], tools: ToolTable, rule: Rule): Breach[] {
  return all
    .filter(({ section }) => section.builtin)
    .flatMap((outcomes) =>
      writtenTools(outcomes, tools).flatMap((words) =>
        holders([outcomes], (_, text) => text.includes(words)).map((it) =>
          found(
            it,
            (trial) => placeOf(words, outcomes, trial) ?? rule,
            `${words} is named, but that tool may be absent; print {{ tool.<capability> }}`,
          ),
        ),
      ),
    );
}
