/**
 * Keeps one rendering of a template small and short. LiquidJS's own memory limit is not enough: it does not count
 * output, and it counts a number of a range like a character of text, so a limit that lets a large file through a
 * filter also lets a range fill the heap. These limits are counts, which come out the same on every replica.
 */
import { isGeneratorObject } from "node:util/types";
import { Context, type Liquid, type Template } from "liquidjs";
import type { Scope } from "../engine/sections.ts";

/** Each turn of a loop, number of a range, tag and piece of text is a step. */
const MOST_STEPS = 300_000;
/** Of all that filters, captures and the output make. */
const MOST_CHARACTERS = 30_000_000;
/** A little more than the largest file. `split` and `replace` take many times the memory of their text. */
const LONGEST_FILTERED = 5_000_000;
/** The output may be this long, plus `OUTPUT_PER_INPUT` times the template's variables and its own text. */
const FREE_OUTPUT = 1_000_000;
const OUTPUT_PER_INPUT = 4;
/** What an item of a list takes in memory, in characters. */
const ITEM_SIZE = 8;

/** Thrown inside a tag, it reaches the caller as a `LiquidError` with that tag's place. */
export class RenderLimitError extends Error {}

/** `ownLength` is that of the template and its partials. */
export type LimitedRender = (templates: Template[], scope: Scope, ownLength: number) => string;

/** Call it once `liquid` has all its filters, and before it parses anything. */
export function limitRendering(liquid: Liquid): LimitedRender {
  // Rendering never pauses, so these belong to the one that is under way.
  let steps = 0;
  let characters = 0;
  let inFilter = false;

  function countSteps(count: number): void {
    steps += count;
    if (steps > MOST_STEPS)
      throw new RenderLimitError(`takes more than ${MOST_STEPS} steps to render; shorten its loops and ranges`);
  }

  function countCharacters(count: number): void {
    characters += count;
    checkSize(characters);
  }

  for (const [name, filter] of Object.entries(liquid.filters)) {
    if (typeof filter !== "function") continue;
    liquid.registerFilter(name, function (...values) {
      if (typeof values[0] === "string" && values[0].length > LONGEST_FILTERED)
        throw new RenderLimitError(`gives \`${name}\` more than ${LONGEST_FILTERED} characters of text`);
      inFilter = true;
      const result: unknown = filter.apply(this, values);
      inFilter = false;
      // A list can hold one long text many times at no cost, until it is printed.
      if (Array.isArray(result)) checkSize(sizeOf(result));
      return isGeneratorObject(result) ? withinTime(result, this.context) : result;
    });
  }

  // Every body goes through here: the template's, a partial's, a capture's, and a loop's at each turn.
  const renderBody = liquid.renderer.renderTemplates.bind(liquid.renderer);
  liquid.renderer.renderTemplates = function* (templates, context, output) {
    countSteps(1 + templates.length);
    const text: string = yield renderBody(templates, context, output);
    // A body that adds to another's output gives back all of that output, which is counted when it is complete.
    if (output) checkSize(text.length);
    else countCharacters(text.length);
    return text;
  };

  return (templates, scope, ownLength) => {
    steps = 0;
    characters = 0;
    inFilter = false;
    // As globals, the variables reach into `render`ed partials too.
    const context = new Context({}, liquid.options, { globals: scope, sync: true }, { liquid });
    // LiquidJS calls this before a filter makes a text, and before it makes a range.
    context.memoryLimit.use = (count) => {
      if (count > 0) (inFilter ? countCharacters : countSteps)(count);
    };
    const text: string = liquid.renderSync(templates, context);
    if (text.length > FREE_OUTPUT && text.length > FREE_OUTPUT + OUTPUT_PER_INPUT * (ownLength + sizeOf(scope)))
      throw new RenderLimitError(`makes ${text.length} characters of text, far more than it was given`);
    return text;
  };
}

/** LiquidJS looks at the time between tags, but not between the items that a filter such as `where_exp` goes through. */
function* withinTime(filtering: Generator, context: Context): Generator {
  let step = filtering.next();
  while (!step.done) {
    context.renderLimit.check();
    step = filtering.next(yield step.value);
  }
  return step.value;
}

function checkSize(size: number): void {
  if (size > MOST_CHARACTERS) throw new RenderLimitError(`makes more than ${MOST_CHARACTERS} characters of text`);
}

/** In characters. It stops counting past the limit, since lists within lists can double at each level. */
function sizeOf(value: unknown, limit = MOST_CHARACTERS): number {
  if (typeof value === "string") return value.length;
  if (typeof value !== "object" || value === null) return 0;
  let size = 0;
  for (const item of Array.isArray(value) ? value : Object.values(value)) {
    size += ITEM_SIZE + sizeOf(item, limit - size);
    if (size > limit) break;
  }
  return size;
}
