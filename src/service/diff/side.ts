import type { Catalog } from "../../catalog/load.ts";
import { PromptgateError } from "../../contract/error.ts";
import type { Agent } from "../../engine/agent.ts";
import type { Layer } from "../../engine/layer.ts";
import { FALLBACK, scaleTokens } from "../../engine/models.ts";
import { finish } from "../../engine/work.ts";
import { render } from "../compose.ts";
import { countOf } from "../layers.ts";
import { createMemos } from "../memos.ts";
import { loadUnchecked } from "../unchecked.ts";
import type { Sighting } from "./changes.ts";
import { memoizeSection } from "./memoize.ts";

export interface Prefix extends Pick<Layer, "text" | "parts"> {
  tokens(): number | null;
  /** Where it is set, the text is empty and the tokens are null. */
  refusal?: PromptgateError;
}

/** One of the two catalogs of a diff. */
export interface Side {
  catalog: Catalog;
  rendererFor(agent: Agent): (sighting: Sighting) => Prefix;
}

export function openSide(templates: string): Side {
  const catalog = loadUnchecked(templates);
  const composer = { memos: createMemos(), disabledTools: [] };

  function prefixOf(agent: Agent, { mode, variant, request: probe }: Sighting): Prefix {
    const request = { ...probe, agent: agent.id, mode, model: variant === FALLBACK ? undefined : variant };
    const role = probe.role === undefined ? undefined : catalog.templates.roles.get(probe.role);
    const subject = { request, catalog, agent, role, key: undefined, parent: undefined, now: 0 };
    try {
      const { layers, run } = finish(render(subject, undefined, composer));
      const { text, parts } = layers.prefix;
      return { text, parts, tokens: () => scaleTokens(finish(countOf(layers.prefix)).tokens, run.model.facts) };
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
      return (sighting) => prefixOf(agent, sighting);
    },
  };
}
