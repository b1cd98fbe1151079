/** What each adapter adds to a model call, beside the framework's own work. No call leaves the process. */
import { createAnthropic } from "@ai-sdk/anthropic";
import { ChatAnthropic } from "@langchain/anthropic";
import * as agents from "@openai/agents";
import { generateText, tool, wrapLanguageModel } from "ai";
import * as langchain from "langchain";
import OpenAI from "openai";
import * as z from "zod";
import { promptgateMiddleware as forAiSdk } from "../dist/adapters/ai-sdk/index.js";
import { promptgateMiddleware as forLangChain } from "../dist/adapters/langchain/index.js";
import { promptgateProvider } from "../dist/adapters/openai-agents/index.js";
import { createPromptgate, type Gate } from "../dist/service/index.js";
import { prose } from "./support/corpus.ts";
import { race, table } from "./support/report.ts";

const [CLAUDE, GPT] = ["claude-opus-5-5", "gpt-6.2-sol"];
const TOOLS = ["read", "write", "edit", "exec", "web_search", "ask_user"];
const schema = z.object({ path: z.string() });
const usage = { input_tokens: 1000, output_tokens: 5 };
const content = [{ type: "output_text", text: "Done.", annotations: [] }];
const FROM_ANTHROPIC = {
  id: "msg_1",
  type: "message",
  role: "assistant",
  content: [{ type: "text", text: "Done." }],
  stop_reason: "end_turn",
  usage,
};
const FROM_OPENAI = {
  id: "resp_1",
  output: [{ type: "message", id: "msg_1", role: "assistant", status: "completed", content }],
  usage,
};
const answering = (answer: object) => ({ apiKey: "none", fetch: async () => Response.json(answer) });

type Said = { role: "user" | "assistant"; content: string };
type Options = { gate: Gate; agent: string; sessionKey: string; context: { now: string } };
/** Without `options` it is the framework alone, with `instructions` as its system text. */
type Framework = (instructions: string | undefined, options?: Options) => (history: Said[]) => () => Promise<unknown>;

const FRAMEWORKS: Record<string, Framework> = {
  "AI SDK"(instructions, options) {
    const bare = createAnthropic(answering(FROM_ANTHROPIC))(CLAUDE);
    const model = options ? wrapLanguageModel({ model: bare, middleware: forAiSdk(options) }) : bare;
    const tools = Object.fromEntries(TOOLS.map((name) => [name, tool({ inputSchema: schema })]));
    return (messages) => () => generateText({ model, tools, instructions, messages });
  },

  LangChain(systemPrompt, options) {
    const agent = langchain.createAgent({
      model: new ChatAnthropic({ model: CLAUDE, apiKey: "none", clientOptions: answering(FROM_ANTHROPIC) }),
      systemPrompt,
      tools: TOOLS.map((name) => langchain.tool(() => "", { name, schema })),
      middleware: options ? [forLangChain(options)] : [],
    });
    return (messages) => () => agent.invoke({ messages });
  },

  "Agents SDK"(instructions, options) {
    const models = new agents.OpenAIProvider({ openAIClient: new OpenAI(answering(FROM_OPENAI)) });
    const modelProvider = options ? promptgateProvider(options, models) : models;
    const runner = new agents.Runner({ modelProvider, tracingDisabled: true });
    const tools = TOOLS.map((name) => agents.tool({ name, description: name, parameters: schema, execute: () => "" }));
    const agent = new agents.Agent({ name: "Assistant", model: GPT, instructions, tools });
    return (history) => {
      const input = history.map(({ role, content }) => (role === "user" ? agents.user : agents.assistant)(content));
      return () => runner.run(agent, input);
    };
  },
};

/** Notes whether each call went on from the one before, since a fresh start is not what is timed. */
function watched(gate: Gate): Gate & { continued: boolean[] } {
  const continued: boolean[] = [];
  async function prepare(...args: Parameters<Gate["prepare"]>) {
    const step = await gate.prepare(...args);
    continued.push(step.reply.continued);
    return step;
  }
  return { ...gate, prepare: prepare as Gate["prepare"], continued };
}

export async function adapters(): Promise<void> {
  agents.setTraceProcessors([]);
  const library = await createPromptgate();
  const { text } = await library.preview({ agent: "assistant", model: CLAUDE, tools: TOOLS, format: "text" });
  const row = table(
    "A continued call through an adapter and the library, with messages of 400 characters, µs a call",
    ...["Framework", "Messages", "Alone", "With the adapter", "Times as long"],
  );
  for (const [name, framework] of Object.entries(FRAMEWORKS)) {
    for (const length of [10, 1000]) {
      const words = prose(400 * (length + 1));
      const history = Array.from(
        { length: length + 1 },
        (_, at): Said => ({
          role: at % 2 ? "assistant" : "user",
          content: words.slice(at * 400, at * 400 + 400),
        }),
      );
      const gate = watched(library);
      const adapted = framework(undefined, {
        gate,
        agent: "assistant",
        sessionKey: "bench",
        context: { now: "Monday" },
      });
      await adapted(history.slice(0, -2))();
      const [alone = 0, withAdapter = 0] = await race(framework(text)(history), adapted(history));
      if (gate.continued.lastIndexOf(false) !== 0) throw new Error(`${name} started afresh.`);
      row(name, length, alone, withAdapter, withAdapter / alone);
    }
  }
  await library.close();
}
