/** A simulated day of one agent, priced three ways. No provider is called, and the result is the same on any machine. */
import { calcPrice } from "@pydantic/genai-prices";
import { type Day, type Scenario, simulate, WAYS } from "./day/simulate.ts";

const FIVE_MINUTES = { lifetime: 300, write: 1.25 };
const SONNET = { minimum: 512, read: 0.05 };
const sonnet: Scenario = {
  model: "claude-sonnet-5-5",
  retention: "short",
  terms: { ...SONNET, ...FIVE_MINUTES },
  toolTokens: 100,
  drift: false,
};
const haiku = { ...sonnet, model: "claude-haiku-4-5", terms: { minimum: 4096, read: 0.1, ...FIVE_MINUTES } };
const gpt = { ...sonnet, model: "gpt-5.6-sol", terms: { minimum: 1024, read: 0.1, lifetime: 1800, write: 1.25 } };

const SCENARIOS: Scenario[] = [
  sonnet,
  { ...sonnet, drift: true },
  { ...sonnet, retention: "long", terms: { ...SONNET, lifetime: 3600, write: 2 } },
  { ...sonnet, toolTokens: 0 },
  haiku,
  { ...haiku, toolTokens: 0 },
  gpt,
  { ...gpt, toolTokens: 0 },
];

function rowOf({ model, terms, toolTokens, drift }: Scenario, { totals, stats }: Day): string[] {
  const perThousand = calcPrice({ input_tokens: 1000 }, model)?.input_price;
  if (!perThousand) throw new Error(`No price is known for ${model}.`);
  const costs = WAYS.map((way) => {
    const { tokens, billed } = totals[way];
    return `${Math.round(tokens / 1000).toLocaleString("en")}k, $${((billed * perThousand) / 1000).toFixed(2)}`;
  });
  const change = Math.round(100 * (totals.promptgate.billed / totals.stable.billed - 1));
  const heartbeat = stats.prefixes.find(({ mode }) => mode === "minimal");
  return [
    `${model}, ${terms.lifetime / 60} min${drift ? ", drifting" : ""}`,
    String(toolTokens),
    ...costs,
    `${change > 0 ? "+" : ""}${change}%`,
    `${heartbeat?.verdict}${heartbeat?.reason.includes("would cost less") ? "; full costs less" : ""}`,
  ];
}

export async function dayTable(): Promise<string> {
  const head = [
    "Model, cache",
    "Tokens a tool",
    "Clock in the prompt",
    "One stable prompt",
    "promptgate",
    "Cost against stable",
    "`/stats` on heartbeats",
  ];
  const rows: string[][] = [];
  for (const scenario of SCENARIOS) rows.push(rowOf(scenario, await simulate(scenario)));
  return [head, head.map(() => "---"), ...rows].map((row) => `| ${row.join(" | ")} |`).join("\n");
}

export async function day(): Promise<void> {
  console.log(`A simulated day: input tokens, and their cost.\n\n${await dayTable()}`);
}
