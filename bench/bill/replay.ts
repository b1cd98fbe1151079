/** Sends traffic through `prepare`, or with one hand-made prompt, and has the simulated provider bill it. */
import type { ConversationState, PrepareRequest, Promptgate } from "../../src/service/index.ts";
import { type Block, createProvider, type Model, standIn } from "./provider.ts";
import type { Call } from "./traffic.ts";

const lines = (count: number, line: (n: number) => string): string =>
  Array.from({ length: count }, (_, n) => line(n)).join("\n");

/** The agent `a`, with files of the size that a personal assistant's have. */
export function agentFiles(settings = ""): Record<string, string> {
  const skills = Array.from({ length: 40 }, (_, n) => [
    `agents/a/skills/chore-${n}/SKILL.md`,
    `---\nname: chore-${n}\ndescription: Handles chore ${n} from start to end. Use it when someone asks for that chore by name, or describes it.\n---\n`,
  ]);
  return {
    "agents/a/agent.yaml": `name: Ada\n${settings}`,
    "agents/a/SOUL.md": lines(40, (n) => `Trait ${n}: speak plainly, and give the reason along with the answer.`),
    "agents/a/AGENTS.md": lines(
      160,
      (n) => `Step ${n}: read the file before you change it, and note what you changed.`,
    ),
    "agents/a/HEARTBEAT.md": CHECKLIST,
    ...Object.fromEntries(skills),
  };
}

const CHECKLIST = "- Look for unread mail.\n- Look at the calendar for the next two hours.";
const TOOL_NAMES =
  `read grep glob edit write exec web_search web_fetch memory_search message ask_user spawn_agent browser
  calendar mail contacts images notes reminders weather`.split(/\s+/);

/** Twenty definitions of about 1,500 characters each. */
function toolsFor({ format }: Model): object[] {
  const properties = Object.fromEntries(
    ["target", "options", "limit", "cursor"].map((name) => [
      name,
      { type: "string", description: `The ${name} of this call.` },
    ]),
  );
  return TOOL_NAMES.map((name) => {
    const description = lines(16, (n) => `Case ${n}: call ${name} with the target that the user named, once for each.`);
    const schema = { type: "object", properties };
    return format === "anthropic"
      ? { name, description, input_schema: schema }
      : { type: "function", name, description, parameters: schema };
  });
}

export interface Scenario {
  model: Model;
  calls: readonly Call[];
  /** Each question comes with newly recalled memory. */
  recall?: boolean;
}

export interface Way {
  /** Replicas, which take the calls in turn. */
  gates: readonly Promptgate[];
  /** Sets the time of their clock, in seconds. */
  setTime(at: number): void | Promise<void>;
  retention?: PrepareRequest["retention"];
  reportsUsage?: boolean;
  /** False bills the requests as if a marker among the tools did nothing. */
  toolMarker?: boolean;
}

function contextOf({ at }: Call, { recall }: Scenario): { now: string; memory?: string } {
  const memory = recall
    ? lines(8, (n) => `Fact ${n}, recalled at ${at}: the owner prefers short reports in the morning.`)
    : undefined;
  return { now: new Date(at * 1000).toUTCString(), memory };
}

interface Conversation {
  messages: object[];
  context?: PrepareRequest["context"];
  state?: ConversationState;
}

/** Gives what each call cost, in tokens of plain input. */
export async function withPromptgate(scenario: Scenario, way: Way): Promise<number[]> {
  const { model, calls } = scenario;
  const [provider, tools] = [createProvider(model), toolsFor(model)];
  const conversations = new Map<string, Conversation>();
  const costs: number[] = [];
  for (const [n, call] of calls.entries()) {
    const gate = way.gates[n % way.gates.length] as Promptgate;
    const it = conversations.getOrInsertComputed(call.conversation, () => ({ messages: [] }));
    it.messages.push(...messagesOf(model, call, n, it.messages.length === 0));
    if (call.isQuestion) it.context = contextOf(call, scenario);
    await way.setTime(call.at);
    const { sessionKey, role } = call;
    const request = { agent: "a", sessionKey, role, model: model.id, format: model.format, tools, context: it.context };
    const step = await gate.prepare({ ...request, retention: way.retention }, it.messages, it.state);
    it.state = step.state;
    const sent: WireRequest = step.request;
    const { cost, usage } = provider(call.at, blocksOf(sent, way.toolMarker ?? true), sent.prompt_cache_key);
    if (way.reportsUsage ?? true) await gate.reportUsage(step.reply, usage);
    costs.push(cost);
  }
  return costs;
}

/** What a careful team does by hand: the full prompt and all tools on every run, and all that changes after the history. */
export async function withOnePrompt(scenario: Scenario, gate: Promptgate, marker: Block["marker"]): Promise<number[]> {
  const { model, calls } = scenario;
  const [provider, tools] = [createProvider(model), toolsFor(model)];
  const { prefix } = await gate.render({ agent: "a", model: model.id, tools });
  const head = [...tools.map((tool) => ({ text: JSON.stringify(tool) })), { text: prefix, marker }];
  const histories = new Map<string, Block[]>();
  return calls.map((call, n) => {
    const history = histories.getOrInsert(call.conversation, []);
    history.push({ text: standIn(`message ${n}`, call.adds) });
    const { now, memory = "" } = contextOf(call, scenario);
    if (call.isQuestion)
      history.push({ text: memory + now + (call.sessionKey.includes("heartbeat") ? CHECKLIST : "") });
    return provider(call.at, [...head, ...history.slice(0, -1), { ...(history.at(-1) as Block), marker }]).cost;
  });
}

function messagesOf({ format }: Model, { adds, isQuestion }: Call, n: number, isFirst: boolean): object[] {
  const [text, nothing, id] = [standIn(`message ${n}`, adds), standIn(`answer ${n}`, 0), `call-${n}`];
  if (isQuestion)
    return [...(isFirst ? [] : [{ role: "assistant", content: nothing }]), { role: "user", content: text }];
  if (format === "openai-responses")
    return [
      { type: "function_call", call_id: id, name: "read", arguments: nothing },
      { type: "function_call_output", call_id: id, output: text },
    ];
  return [
    { role: "assistant", content: [{ type: "tool_use", id, name: "read", input: { target: nothing } }] },
    { role: "user", content: [{ type: "tool_result", tool_use_id: id, content: text }] },
  ];
}

/** What the simulation reads of a request's tools, messages and blocks. */
interface WirePart {
  text?: string;
  arguments?: string;
  input?: { target: string };
  content?: string | WirePart[] | null;
  output?: string | WirePart[];
  cache_control?: { ttl?: string };
  prompt_cache_breakpoint?: { ttl?: string };
}

interface WireRequest extends Partial<Record<"tools" | "system" | "messages" | "input", object[]>> {
  prompt_cache_key?: string;
  prompt_cache_options?: object;
}

function blocksOf(
  { tools = [], system = [], messages = [], input, prompt_cache_options }: WireRequest,
  toolMarker: boolean,
): Block[] {
  function flatten({ cache_control, prompt_cache_breakpoint, ...part }: WirePart): Block[] {
    const inner =
      part.text ?? part.content ?? part.output ?? part.arguments ?? part.input?.target ?? JSON.stringify(part);
    const marker = cache_control ?? prompt_cache_breakpoint;
    return typeof inner === "string"
      ? [{ text: inner, marker: marker && (marker.ttl ? "long" : "short") }]
      : inner.flatMap(flatten);
  }
  const ofTools = tools.flatMap(flatten).map((block) => (toolMarker ? block : { text: block.text }));
  const blocks = [...ofTools, ...[...system, ...(input ?? messages)].flatMap(flatten)];
  // OpenAI adds a breakpoint at the end, unless it is told not to.
  if (input && !prompt_cache_options) (blocks.at(-1) as Block).marker ??= "short";
  return blocks;
}
