/**
 * A chat and its child on Anthropic, and a heartbeat and a cron job on OpenAI.
 * With promptgate running and both vendors' keys in the environment: node examples/orchestrator.ts
 */
import Anthropic from "@anthropic-ai/sdk";
import OpenAI from "openai";
import { type BuildRequest, type ClientReply, createClient, prepareRequest } from "promptgate/client";

const gate = createClient({
  baseUrl: process.env.PROMPTGATE_URL ?? "http://127.0.0.1:8484",
  token: process.env.PROMPTGATE_TOKEN,
});
const anthropic = new Anthropic();
const openai = new OpenAI();

const TOOLS: Record<string, string> = {
  read: "Read a file.",
  write: "Write a file.",
  web_search: "Search the web.",
  spawn_agent: "Hand a task to a child agent.",
};
const SCHEMA = { type: "object" as const, properties: { input: { type: "string" } } };

type Run = Pick<BuildRequest, "sessionKey" | "role" | "parent">;

function requestFor(run: Run, model: string): BuildRequest {
  return { agent: "assistant", model, tools: Object.keys(TOOLS), context: { now: new Date().toString() }, ...run };
}

function report(run: Run, reply: ClientReply<"anthropic" | "openai-responses">, answer: string): void {
  for (const { message } of reply.warnings) console.warn(message);
  console.log(`${run.sessionKey}: ${reply.mode}, ${reply.tokens.total} tokens: ${answer}`);
}

/** Returns the history to go on from. */
async function askClaude(run: Run, before: Anthropic.MessageParam[], text: string): Promise<Anthropic.MessageParam[]> {
  const model = "claude-sonnet-5-5";
  const reply = await gate.build({ ...requestFor(run, model), format: "anthropic" });
  const { request, history } = prepareRequest(reply, [...before, { role: "user", content: text }]);
  // The prompt speaks of these tools and no others, and their order is part of what the provider caches.
  const tools = reply.tools.map((name) => ({ name, description: TOOLS[name], input_schema: SCHEMA }));
  const { content } = await anthropic.messages.create({ model, max_tokens: 1024, tools, ...request });

  report(run, reply, content.flatMap((block) => (block.type === "text" ? block.text : [])).join(""));
  // A real orchestrator runs the tools here, and calls prepareRequest again with their results.
  const results = content.flatMap((block): Anthropic.ToolResultBlockParam[] =>
    block.type === "tool_use" ? [{ type: "tool_result", tool_use_id: block.id, content: "Not available." }] : [],
  );
  const answered: Anthropic.MessageParam[] = [...history, { role: "assistant", content }];
  return results.length > 0 ? [...answered, { role: "user", content: results }] : answered;
}

async function askGpt(run: Run, text: string): Promise<void> {
  const model = "gpt-5.6-sol";
  const reply = await gate.build({ ...requestFor(run, model), format: "openai-responses" });
  const { request } = prepareRequest(reply, [{ role: "user", content: text }]);
  const tools = reply.tools.map((name) => ({
    type: "function" as const,
    name,
    description: TOOLS[name],
    parameters: SCHEMA,
    strict: false,
  }));
  report(run, reply, (await openai.responses.create({ model, tools, ...request })).output_text);
}

// The session key is all that tells promptgate what kind of run each one is.
const chat = { sessionKey: "agent:assistant:main" };
const history = await askClaude(chat, [], "Help me plan a week in Lisbon.");
await askClaude(chat, history, "Make it five days.");

const child = { sessionKey: "agent:assistant:subagent:trains", role: "explorer", parent: chat.sessionKey };
await askClaude(child, [], "Find the train times from Lisbon to Sintra.");

await askGpt({ sessionKey: "agent:assistant:heartbeat" }, "Run your periodic check.");
await askGpt({ sessionKey: "agent:assistant:cron:briefing" }, "Write today's briefing.");
