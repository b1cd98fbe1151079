import { createAssembler } from "../../build/builder.ts";
import { renderText } from "../../build/preview.ts";
import type { Catalog } from "../../catalog/load.ts";
import { DEFAULT_TENANT } from "../../contract/caller.ts";
import { PromptgateError } from "../../contract/error.ts";
import type { Agent } from "../../engine/agent.ts";
import type { Layer } from "../../engine/layer.ts";
import { FALLBACK, scaleTokens } from "../../engine/models.ts";
import { finish } from "../../engine/work.ts";
import { loadUnchecked } from "../unchecked.ts";
import type { DiffCase } from "./changes.ts";
import { memoizeSection } from "./memoize.ts";

export interface Prefix extends Pick<Layer, "text" | "parts"> {
  tokens(): number | null;
  /** Where it is set, the text is empty and the tokens are null. */
  refusal?: PromptgateError;
}

/** One of the two catalogs of a diff. */
export interface Side {
  catalog: Catalog;
  rendererFor(agent: Agent): (diffCase: DiffCase) => Prefix;
}

export function openSide(templates: string): Side {
  const catalog = loadUnchecked(templates);
  const assembler = createAssembler();

  function prefixOf(agent: Agent, { mode, variant, request: probe }: DiffCase): Prefix {
    const request = { ...probe, agent: agent.id, mode, model: variant === FALLBACK ? undefined : variant };
    const role = probe.role === undefined ? undefined : catalog.templates.roles.get(probe.role);
    const call = {
      ...catalog,
      request,
      tenant: DEFAULT_TENANT,
      agent,
      role,
      key: undefined,
      parent: undefined,
      now: 0,
    };
    try {
      const { prompt, inputs } = finish(renderText(call, undefined, assembler));
      const { text, parts } = prompt.prefix;
      return {
        text,
        parts,
        tokens: () => scaleTokens(finish(assembler.createMeter()(text)).tokens, inputs.model.facts),
      };
    } catch (error) {
      if (!(error instanceof PromptgateError) || error.status !== 422) throw error;
      return { text: "", parts: [], tokens: () => null, refusal: error };
    }
  }

  return {
    catalog,
    rendererFor(whole) {
      // The later layers may need a context, which only a caller has.
      const sections = { prefix: whole.sections.prefix.map(memoizeSection), session: [], turn: [] };
      const agent = { ...whole, sections };
      return (diffCase) => prefixOf(agent, diffCase);
    },
  };
}
