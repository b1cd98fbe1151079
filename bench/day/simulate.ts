import { createPromptgate, type StatsReply } from "../../src/service/index.ts";
import { type Block, createProviderCache, type Terms } from "./provider-cache.ts";
import { CHAT, schedule } from "./schedule.ts";

export interface Scenario {
  model: string;
  retention: "short" | "long";
  terms: Terms;
  /** The size of each tool's schema, which comes first in a request and counts toward the minimum. */
  toolTokens: number;
  drift: boolean;
}

export const WAYS = ["clock", "stable", "promptgate"] as const;
type Way = (typeof WAYS)[number];

export interface Day {
  /** `billed` is the price in plain input tokens. */
  totals: Record<Way, { tokens: number; billed: number }>;
  stats: StatsReply;
}

const QUESTION_TOKENS = 40;
const ANSWER_TOKENS = 200;
const MIDNIGHT = Date.UTC(2027, 0, 4);

export async function simulate({ model, retention, terms, toolTokens, drift }: Scenario): Promise<Day> {
  let now = MIDNIGHT;
  const gate = await createPromptgate({ rules: false, clock: () => now });
  const full = await gate.preview({ agent: "assistant", model });
  const ways = WAYS.map((way) => ({
    way,
    bill: createProviderCache(terms),
    chat: [] as Block[],
    tokens: 0,
    billed: 0,
  }));
  const toolsOf = (names: string[]): Block => ({ id: names.join(), tokens: names.length * toolTokens });

  for (const [n, { at, request }] of schedule(drift).entries()) {
    now = MIDNIGHT + at * 1000;
    const context = { now: new Date(now).toUTCString() };
    const { tools, tokens, cache, prompt } = await gate.build({
      agent: "assistant",
      model,
      retention,
      context,
      ...request,
    });
    const question = { id: `question ${n}`, tokens: QUESTION_TOKENS };
    const turn = { id: prompt.turn, tokens: tokens.turn };
    // The agent has no session text here, so a prefix is the whole of a system prompt.
    const heads: Record<Way, [tools: Block, system: Block]> = {
      clock: [toolsOf(full.tools), { id: full.cache.key + turn.id, tokens: full.tokens.prefix + turn.tokens }],
      stable: [toolsOf(full.tools), { id: full.cache.key, tokens: full.tokens.prefix }],
      promptgate: [toolsOf(tools), { id: cache.key, tokens: tokens.prefix }],
    };

    for (const it of ways) {
      const [schemas, system] = heads[it.way];
      const history = request.sessionKey === CHAT ? it.chat : [];
      const tail = it.way === "clock" ? [] : [turn];
      const blocks = [schemas, { ...system, marked: true }, ...history, { ...question, marked: true }, ...tail];
      it.tokens += blocks.reduce((sum, block) => sum + block.tokens, 0);
      it.billed += it.bill(at, blocks);
      history.push(question, ...tail, { id: `answer ${n}`, tokens: ANSWER_TOKENS });
    }
  }

  const stats = await gate.stats();
  await gate.close();
  const totals = Object.fromEntries(ways.map(({ way, tokens, billed }) => [way, { tokens, billed }]));
  return { totals: totals as Day["totals"], stats };
}
