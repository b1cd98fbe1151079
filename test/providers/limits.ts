/** What each provider refuses, written from its documentation and apart from `models.yaml`. Each throws the reason. */
import { hash } from "node:crypto";

function check(holds, reason: string) {
  if (!holds) throw new Error(reason);
}

function only(object, ...fields: string[]) {
  for (const field of Object.keys(object)) check(fields.includes(field), `unknown field ${field}`);
}

/** The values of one field, wherever it is, in the order of the request. */
export function findAll(value, field: string) {
  if (typeof value !== "object" || value === null) return [];
  return Object.entries(value).flatMap(([key, inner]) => (key === field ? [inner] : findAll(inner, field)));
}

const listOf = (content) => (typeof content === "string" ? [{ type: "text", text: content }] : (content ?? []));

function checkMarkers(markers, type: string) {
  check(markers.length <= 4, "more than 4 markers");
  for (const marker of markers) {
    only(marker, "type", "ttl");
    check(marker.type === type && [undefined, "5m", "1h"].includes(marker.ttl), "bad marker");
  }
  const long = markers.map((marker) => marker.ttl === "1h");
  check(!long.includes(false) || long.lastIndexOf(true) < long.indexOf(false), "1h after 5m");
}

/** Newer Claude models sign a thinking block with all that came before it, markers aside. */
export function signatureOf(system, messages) {
  const before = [listOf(system), messages.map(({ role, content }) => [role, listOf(content)])];
  return hash(
    "sha256",
    JSON.stringify(before, (key, value) => (key === "cache_control" ? undefined : value)),
  );
}

export function anthropic(body) {
  only(body, "model", "max_tokens", "system", "messages", "tools");
  checkMarkers(findAll([body.tools, body.system, body.messages], "cache_control"), "ephemeral");
  check(body.messages.findLast(({ role }) => role !== "system")?.role === "user", "no user message at the end");
  for (const block of body.system) only(block, "type", "text", "cache_control");
  for (const block of [...body.system, ...body.messages.flatMap(({ content }) => listOf(content))]) {
    check(block.type !== "text" || block.text.trim(), "blank text");
    check(!(block.type.endsWith("thinking") && block.cache_control), "marker on thinking");
  }
  for (const [at, { role, content }] of body.messages.entries()) {
    const [before, after] = [body.messages[at - 1]?.role, body.messages[at + 1]?.role ?? "assistant"];
    check(role !== "system" || (before === "user" && after === "assistant"), "a misplaced system message");
    check(role !== "system" || /opus-(4-8|5)|fable|(sonnet|haiku)-5-5/.test(body.model), "no system role");
    check(content.length > 0, "an empty message");
    const types = listOf(content).map(({ type }) => type);
    check(!types.includes("text") || types.lastIndexOf("tool_result") < types.indexOf("text"), "text before a result");
    for (const { signature } of listOf(content).filter(({ type }) => type === "thinking"))
      check(signature === signatureOf(body.system, body.messages.slice(0, at)), "bound to a different conversation");
  }
}

function openAi(body, list: string, lifetimes: string[]) {
  const isOpenAi = /^(gpt-\d|o\d)/.test(body.model);
  const isNew = /^gpt-(5\.[6-9]|[6-9])/.test(body.model);
  const isOpenRouter = body.model.startsWith("openrouter/");
  const takesKey = isOpenRouter || body.model.startsWith("mistral");
  const fields = isOpenAi ? ["prompt_cache_key", "prompt_cache_retention"] : takesKey ? ["prompt_cache_key"] : [];
  only(body, "model", "tools", list, ...fields, ...(isNew ? ["prompt_cache_options"] : []));
  check((body.prompt_cache_key ?? "").length <= 64, "key too long");
  check(!body.prompt_cache_retention || /^gpt-(4\.1|5|5\.[1-5])$/.test(body.model), "no 24h retention");
  const breakpoints = findAll(body, "prompt_cache_breakpoint");
  check(breakpoints.length <= (isNew ? 4 : 0), "too many breakpoints for this model");
  for (const breakpoint of breakpoints) {
    only(breakpoint, "mode", "ttl");
    check(breakpoint.mode === "explicit" && lifetimes.includes(breakpoint.ttl ?? "30m"), "bad breakpoint");
  }
  const controls = findAll(body, "cache_control");
  check(controls.length === 0 || (list === "messages" && body.model.includes("claude")), "unknown field cache_control");
  checkMarkers(controls, "ephemeral");
  return isOpenAi || isOpenRouter || controls.length > 0;
}

export function openAiChat(body) {
  const takesParts = openAi(body, "messages", ["30m"]);
  check(takesParts || typeof body.messages[0].content === "string", "the system message must be a string");
  for (const [at, { role }] of body.messages.entries()) {
    const before = body.messages[at - 1]?.role;
    check(role !== "tool" || ["assistant", "tool"].includes(before), "a result apart from its call");
    check(
      !body.model.includes("mistral") || before !== "tool" || role === "tool" || role === "assistant",
      "text after a result",
    );
  }
}

export function openAiResponses(body) {
  openAi(body, "input", ["30m", "12h"]);
  const allowed = body.input
    .flatMap((item) => (item.role === "assistant" ? [] : listOf(item.content ?? item.output)))
    .filter((part) => part.type.startsWith("input_") && part.prompt_cache_breakpoint);
  check(allowed.length === findAll(body, "prompt_cache_breakpoint").length, "breakpoint outside an input part");
}

export function gemini(body) {
  only(body, "contents", "systemInstruction", "generationConfig", "tools");
  check(body.contents.at(-1).role === "user", "no user content at the end");
  for (const { parts } of [body.systemInstruction, ...body.contents]) {
    check(!parts.some((part) => part.text === ""), "blank text");
    check(new Set(parts.map((part) => "functionResponse" in part)).size === 1, "text beside a function's response");
  }
}

export function bedrock(body, model: string) {
  only(body, "system", "messages", "toolConfig");
  const points = findAll([body.toolConfig, body.system, body.messages], "cachePoint");
  checkMarkers(points, "default");
  const takesTtl = /claude-(opus|sonnet|haiku|fable)-(4-[5-9]|5)/.test(model);
  check(points.length === 0 || takesTtl || /claude-(3-7|(opus|sonnet)-4)|nova/.test(model), "no caching");
  check(takesTtl || points.every((point) => !point.ttl), "no ttl");
  for (const [at, { role }] of body.messages.entries())
    check(role === (at % 2 ? "assistant" : "user"), "roles must alternate");
  for (const blocks of [body.system, ...body.messages.map(({ content }) => content)]) {
    for (const [at, block] of blocks.entries()) {
      check(Object.keys(block).length === 1 && block.text?.trim() !== "", "bad block");
      const before = blocks[at - 1];
      check(!block.cachePoint || (before && !before.reasoningContent && !before.document), "misplaced cache point");
    }
  }
}
