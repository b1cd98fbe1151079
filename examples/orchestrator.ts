/**
 * A chat and its child on Anthropic, and a heartbeat and a cron job on OpenAI.
 * With promptgate running and both vendors' keys in the environment: node examples/orchestrator.ts
 */
import Anthropic from "@anthropic-ai/sdk";
import OpenAI from "openai";
import { type BuildReply, type BuildRequest, type ConversationState, createClient } from "promptgate/client";

const gate = createClient({
  baseUrl: process.env.PROMPTGATE_URL ?? "http://127.0.0.1:8484",
  token: process.env.PROMPTGATE_TOKEN,
});
const anthropic = new Anthropic();
const openai = new OpenAI();

const TOOLS = [
  { name: "read", description: "Read a file." },
  { name: "write", description: "Write a file." },
  { name: "web_search", description: "Search the web." },
  { name: "spawn_agent", description: "Hand a task to a child agent." },
];
const SCHEMA = { type: "object" as const, properties: { input: { type: "string" } } };

type Run = Pick<BuildRequest, "sessionKey" | "role" | "parent">;

/** What an orchestrator stores for each conversation. */
interface Conversation {
  run: Run;
  messages: Anthropic.MessageParam[];
  state?: ConversationState;
}

function report(run: Run, reply: BuildReply<"anthropic" | "openai-responses">, answer: string): void {
  for (const { message } of reply.warnings) console.warn(message);
  console.log(`${run.sessionKey}: ${reply.mode}, ${reply.tokens.total} tokens: ${answer}`);
}

async function askClaude(conversation: Conversation, text: string, memory?: string): Promise<void> {
  const { run, messages } = conversation;
  const model = "claude-sonnet-5-5";
  const tools = TOOLS.map((tool) => ({ ...tool, input_schema: SCHEMA }));
  messages.push({ role: "user", content: text });

  for (let calls = 0; calls < 5; calls++) {
    const context = { memory, now: new Date().toString() };
    const request = { agent: "assistant", ...run, model, format: "anthropic", tools, context } as const;
    const step = await gate.prepare(request, messages, conversation.state);
    const { content, usage } = await anthropic.messages.create({ model, max_tokens: 1024, ...step.request });
    gate.reportUsage(step.reply, usage);
    conversation.state = step.state;
    messages.push({ role: "assistant", content });

    // A real orchestrator runs the tools here.
    const results = content.flatMap((block): Anthropic.ToolResultBlockParam[] =>
      block.type === "tool_use" ? [{ type: "tool_result", tool_use_id: block.id, content: "Not available." }] : [],
    );
    if (results.length === 0)
      return report(run, step.reply, content.flatMap((block) => (block.type === "text" ? block.text : [])).join(""));
    messages.push({ role: "user", content: results });
  }
}

async function askGpt(run: Run, text: string): Promise<void> {
  const model = "gpt-5.6-sol";
  const tools = TOOLS.map((tool) => ({ ...tool, type: "function" as const, parameters: SCHEMA, strict: false }));
  const context = { now: new Date().toString() };
  const request = { agent: "assistant", ...run, model, format: "openai-responses", tools, context } as const;
  const step = await gate.prepare(request, [{ role: "user", content: text }]);
  const { output_text, usage } = await openai.responses.create({ model, ...step.request });
  gate.reportUsage(step.reply, usage);
  report(run, step.reply, output_text);
}

// The session key is all that tells promptgate what kind of run each one is.
const chat: Conversation = { run: { sessionKey: "agent:assistant:main" }, messages: [] };
await askClaude(chat, "Help me plan a week in Lisbon.", "Travels by train.");
await askClaude(chat, "Make it five days.", "Has a meeting on Saturday.");

const child = { sessionKey: "agent:assistant:subagent:trains", role: "explorer", parent: chat.run.sessionKey };
await askClaude({ run: child, messages: [] }, "Find the train times from Lisbon to Sintra.");

await askGpt({ sessionKey: "agent:assistant:heartbeat" }, "Run your periodic check.");
await askGpt({ sessionKey: "agent:assistant:cron:briefing" }, "Write today's briefing.");

await gate.close();
console.log(`${(await gate.stats()).bill.reported.calls} calls are in the bill.`);
