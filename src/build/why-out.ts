/** Why a section is out of a preview, in more detail than a build needs. */
import type { Capability, SectionReason } from "../contract/codes.ts";
import { listNames } from "../contract/error.ts";
import type { SectionReport } from "../contract/replies.ts";
import { isChild, mayHearPrivate, whyWithheld } from "../engine/context.ts";
import { bodiesOf, reads, type Section } from "../engine/sections.ts";
import { textOrNull } from "../engine/text.ts";
import type { Inputs } from "./inputs.ts";
import type { Prompt } from "./layers.ts";

type Why = Pick<SectionReport, "reason" | "needs" | "detail">;
type Need = Capability | "*";

const NAMES_SHOWN = 4;

export function whyOut(section: Section, reason: SectionReason, inputs: Inputs, prompt: Prompt): Why {
  if (reason === "needs-tool") return missingTools(section, inputs);
  const detail = reason === "empty" && withheldFrom(section, inputs, prompt);
  return detail ? { reason: "withheld", detail } : { reason };
}

function missingTools({ when }: Section, { tools, templates }: Inputs): Why {
  const lacks = (need: Need): boolean => (need === "*" ? tools.names.length === 0 : !tools.byCapability[need]);
  const anyOf = when.anyTool?.every(lacks) ? when.anyTool : [];
  const allOf = when.allTools?.filter(lacks) ?? [];

  function inWords(need: Need): string {
    if (need === "*") return "any tool";
    const names = [...templates.tools.values()].filter((it) => it.capability === need).map((it) => it.name);
    const examples = names.length > 0 ? ` (such as ${names.slice(0, NAMES_SHOWN).join(", ")})` : "";
    return `a tool for ${need}${examples}`;
  }
  const wanted = [anyOf.map(inWords).join(" or "), ...allOf.map(inWords)].filter(Boolean);
  return { reason: "needs-tool", needs: [...new Set([...anyOf, ...allOf])], detail: `Needs ${wanted.join(", and ")}.` };
}

/** The private text that the section would have shown to another run, and why this one does not get it. */
function withheldFrom(section: Section, inputs: Inputs, { warnings }: Prompt): string | undefined {
  const shows = (variable: string): boolean => bodiesOf(section, inputs).some((body) => reads(body, variable));
  const own = mayHearPrivate(inputs) ? [] : inputs.agent.private.map(({ path }) => path);
  const sent = warnings.flatMap(({ code, file }) => (code === "private-withheld" && file) || []);
  const memory = textOrNull(inputs.context.memory) && whyWithheld(inputs) ? ["context.memory"] : [];
  const names = [...(shows("private") ? [...own, ...sent] : []), ...(shows("context.memory") ? memory : [])];
  if (names.length === 0) return undefined;

  const what = listNames(new Set(names), NAMES_SHOWN);
  if (isChild(inputs)) return `Private text is withheld from a subagent or child: ${what}.`;
  if (inputs.audience === "shared") return `Private text is withheld from a shared audience: ${what}.`;
  return `The agent's private files are withheld unless the audience is known to be private: ${what}.`;
}
