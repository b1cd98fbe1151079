import { once } from "node:events";
import { createServer } from "node:http";
import { createServer as createHttp2Server } from "node:http2";
import { json } from "node:stream/consumers";
import { onTestFinished } from "vitest";
import * as limits from "./limits.ts";

const usage = { input_tokens: 10, output_tokens: 2 };

function answer(path: string, body) {
  if (path === "/v1/messages") {
    limits.anthropic(body);
    const thinking = { type: "thinking", thinking: "Hm.", signature: limits.signatureOf(body.system, body.messages) };
    return { type: "message", role: "assistant", content: [thinking, { type: "text", text: "Done." }], usage };
  }
  if (path === "/v1/chat/completions") {
    limits.openAiChat(body);
    return { choices: [{ message: { role: "assistant", content: "Done." } }] };
  }
  if (path === "/v1/responses") {
    limits.openAiResponses(body);
    const content = [{ type: "output_text", text: "Done.", annotations: [] }];
    return { object: "response", output: [{ type: "message", role: "assistant", content }], usage };
  }
  if (path.endsWith(":generateContent")) {
    limits.gemini(body);
    return { candidates: [{ content: { role: "model", parts: [{ text: "Done." }] } }] };
  }
  limits.bedrock(body, decodeURIComponent(path));
  return { output: { message: { role: "assistant", content: [{ text: "Done." }] } } };
}

/** The five providers on loopback, for as long as the test. A request past a limit gets a 400. */
export async function startProviders({ http2 = false } = {}) {
  const accepted = [];
  const server = (http2 ? createHttp2Server : createServer)(async (request, response) => {
    const body = await json(request);
    response.setHeader("content-type", "application/json");
    try {
      const reply = answer(request.url, body);
      accepted.push(body);
      response.end(JSON.stringify(reply));
    } catch ({ message }) {
      response.writeHead(400).end(JSON.stringify({ message, error: { message } }));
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
