/**
 * The five providers on loopback. What their model does depends on the user's last message:
 *
 * - "Question": it calls `read` twice in parallel, then once more, and says "Done.". "call write" names another tool.
 * - The manual's "When can I sail?": it calls `read` once.
 * - A handoff's name: it takes the handoff.
 * - "Fail this call", anywhere in the request: the provider refuses it.
 * - Anything else: it says "Done.".
 */
import { once } from "node:events";
import { createServer } from "node:http";
import { createServer as createHttp2Server } from "node:http2";
import { json } from "node:stream/consumers";
import { onTestFinished } from "vitest";
import * as limits from "../providers/limits.ts";
import { ANSWERS } from "./answers.ts";

export const RESULT = "The tool has run.";

const pick = (body, ...fields) => Object.fromEntries(Object.entries(body).filter(([name]) => fields.includes(name)));
const CACHE_FIELDS = ["prompt_cache_key", "prompt_cache_options", "prompt_cache_retention"];
/** The checks know OpenRouter by the start of the model's id. */
const hosted = (body, path) =>
  path.startsWith("/openrouter/") ? { ...body, model: `openrouter/${body.model}` } : body;

/** A system message that only sets the effort may stand anywhere. */
const withoutSettings = (body) => ({ ...body, messages: body.messages.filter((it) => !it.output_config) });

/** Frameworks add settings of their own, so each check is given only the fields that an adapter can get wrong. */
const ROUTES = [
  [
    /\/messages/,
    "anthropic",
    (body) => limits.anthropic(pick(withoutSettings(body), "model", "system", "messages", "tools")),
  ],
  [
    /\/chat\/completions/,
    "openai-chat",
    (body, path) => limits.openAiChat(pick(hosted(body, path), "model", "messages", "tools", ...CACHE_FIELDS)),
  ],
  [
    /\/responses/,
    "openai-responses",
    (body) => limits.openAiResponses(pick(body, "model", "input", "tools", ...CACHE_FIELDS)),
  ],
  [/generateContent/i, "gemini", (body) => limits.gemini(pick(body, "contents", "systemInstruction", "tools"))],
  [/\/converse/, "bedrock", (body, path) => limits.bedrock(pick(body, "system", "messages", "toolConfig"), path)],
] as const;

function decide(body, id: number) {
  if (JSON.stringify(body).includes("Fail this call")) throw new Error("The call has failed");
  const sinceQuestion = JSON.stringify(body.messages ?? body.input ?? body.contents).split("Question");
  const work = sinceQuestion.at(-1);
  const results = work.split(RESULT).length - 1;
  const tool = /call (\w+)/.exec(work)?.[1] ?? "read";
  const [handoff, ...taken] = work.match(/transfer_to_\w+/g) ?? [];
  if (handoff && taken.length === 0) return { id, calls: [handoff] };
  if (work.includes("When can I sail?") && !work.includes("High water")) return { id, calls: ["read"] };
  if (sinceQuestion.length === 1 || results >= 3) return { id, calls: [], text: "Done." };
  return { id, calls: results === 0 ? [tool, tool] : [tool] };
}

/** It lasts as long as the test. A request that the provider would refuse gets a 400. AWS's SDK needs `http2`. */
export async function startProvider({ http2 = false } = {}) {
  const accepted = [];
  const server = (http2 ? createHttp2Server : createServer)(async (request, response) => {
    const [body, path] = [await json(request), decodeURIComponent(request.url)];
    response.setHeader("content-type", "application/json");
    try {
      const [, format, check] = ROUTES.find(([pattern]) => pattern.test(path));
      check(body, path);
      const { whole, events } = ANSWERS[format](body, decide(body, accepted.push(body)));
      if (!body.stream && !path.includes("stream")) return response.end(JSON.stringify(whole));
      response.setHeader("content-type", "text/event-stream");
      for (const event of events)
        response.write(`${event.type ? `event: ${event.type}\n` : ""}data: ${JSON.stringify(event)}\n\n`);
      response.end();
    } catch ({ message }) {
      response.writeHead(400).end(JSON.stringify({ type: "error", message, error: { type: "refused", message } }));
    }
  }).listen(0, "127.0.0.1");
  const sockets = [];
  server.on("connection", (socket) => sockets.push(socket));
  await once(server, "listening");
  onTestFinished(() => {
    server.close();
    for (const socket of sockets) socket.destroy();
  });
  return { url: `http://127.0.0.1:${server.address().port}`, accepted };
}
