/** Reads a request as a provider's cache does: as a row of blocks, whatever messages they are grouped in. */
import { expect } from "vitest";

function markerOf(block) {
  return block.cache_control ?? block.prompt_cache_breakpoint ?? block.cachePoint;
}

const bare = (value) =>
  JSON.stringify(value, (field, inner) =>
    ["cache_control", "prompt_cache_breakpoint"].includes(field) ? undefined : inner,
  );

/** Each block's role, its text or else its JSON, and its marker. A string counts as one block of text. */
function blocksOf(role: string, content) {
  const blocks = [];
  for (const block of typeof content === "string" ? [{ text: content }] : (content ?? [])) {
    if (block.cachePoint) blocks.at(-1).marker = block.cachePoint;
    else blocks.push({ role, text: block.text ?? bare(block), marker: markerOf(block) });
  }
  return blocks;
}

/** An item's `id` is no part of what the model reads, and the Agents SDK's sessions drop it. */
function messageBlocks({ id, role, type, content, parts, output, cache_control, ...fields }) {
  const blocks = blocksOf(role === "developer" ? "system" : (role ?? type), content ?? parts ?? output);
  // OpenRouter and LiteLLM take a marker on the message.
  if (cache_control) blocks.at(-1).marker = cache_control;
  const sorted = Object.entries(fields).sort(([a], [b]) => a.localeCompare(b));
  return sorted.length > 0 ? [{ role: role ?? type, text: bare(sorted) }, ...blocks] : blocks;
}

export function read(body) {
  const listed = (body.tools ?? body.toolConfig?.tools ?? []).flatMap((tool) => tool.functionDeclarations ?? tool);
  const blocks = [
    ...blocksOf("system", body.system ?? body.systemInstruction?.parts),
    ...(body.messages ?? body.input ?? body.contents).flatMap(messageBlocks),
  ];
  const opening = blocks.findIndex(({ role }) => role !== "system");
  return {
    toolNames: listed.map((tool) => (tool.function ?? tool.toolSpec ?? tool).name ?? tool.server_label ?? tool.type),
    markedTools: listed.filter(markerOf).map(({ name }) => name),
    system: blocks.slice(0, opening),
    history: blocks.slice(opening),
    /** All that the cache compares. */
    row: [...listed.map(bare), ...blocks.map(({ role, text }) => `${role}: ${text}`)],
  };
}

export const textOf = (blocks) => blocks.map(({ text }) => text).join("\n\n");

export function expectEachToExtendTheLast(bodies) {
  const rows = bodies.map((body) => read(body).row);
  expect(rows.length).toBeGreaterThan(1);
  for (const [at, row] of rows.slice(1).entries()) {
    expect(row.length).toBeGreaterThan(rows[at].length);
    expect(row.slice(0, rows[at].length)).toEqual(rows[at]);
  }
}
