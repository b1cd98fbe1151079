/** Days of traffic, billed by a simulated cache. No provider is called, and the result is the same on any machine. */
import { createPromptgate, type StatsReply } from "../src/service/index.ts";
import { MODELS, type Model } from "./bill/provider.ts";
import { agentFiles, type Scenario, type Way, withOnePrompt, withPromptgate } from "./bill/replay.ts";
import { type Call, createTraffic, DAY, HOUR } from "./bill/traffic.ts";
import { scratch } from "./support/fixtures.ts";
import { table } from "./support/report.ts";

const SEED = Number(process.env.BENCH_SEED ?? 1);
export const START = Date.UTC(2027, 0, 4);

/** `minutes` gives each day's time between heartbeats. */
export function assistants(users: number, minutes: number[], jobs = 3): Call[] {
  const traffic = createTraffic(SEED);
  for (let user = 0; user < users; user++)
    for (const [day, every] of minutes.entries()) {
      traffic.heartbeats(user, every, day * DAY, (day + 1) * DAY);
      traffic.assistantDay(user, day, jobs);
    }
  return traffic.calls();
}

export function coding(sessions: number): Call[] {
  const traffic = createTraffic(SEED);
  for (let n = 0; n < sessions; n++) traffic.codingSession(Math.floor(n / 16) * DAY + 9 * HOUR + (n % 16) * 1800);
  return traffic.calls();
}

export const sum = (costs: number[]): number => costs.reduce((total, cost) => total + cost, 0);

export interface Row extends Scenario {
  settings?: string;
}

/** Runs a row through one fresh process's worth of promptgate. */
export async function replay(row: Row, way: Partial<Way> = {}): Promise<{ costs: number[]; stats: StatsReply }> {
  let now = START;
  const gate = await createPromptgate({ templates: scratch(agentFiles(row.settings)), rules: false, clock: () => now });
  const setTime = (at: number): void => {
    now = START + at * 1000;
  };
  const costs = await withPromptgate(row, { gates: [gate], setTime, ...way });
  const stats = await gate.stats();
  await gate.close();
  return { costs, stats };
}

export async function onePrompt(row: Row, marker: "short" | "long" = "short"): Promise<number[]> {
  const gate = await createPromptgate({ templates: scratch(agentFiles()), rules: false });
  return withOnePrompt(row, gate, marker).finally(gate.close);
}

/** With these, a heartbeat's tools and prefix stay just under Haiku 4.5's cache minimum. */
export const FEW_TOOLS = "modeTools: { minimal: [read, message, mail, calendar, reminders, weather] }";

export async function bill(): Promise<void> {
  const week = (minutes: number): number[] => Array(7).fill(minutes);
  const often = assistants(1, [4, 4, 4]);
  const usual = ["Sonnet 5.5", "Opus 4.8", "GPT-5.6"] as const;
  const rows: [string, readonly (keyof typeof MODELS)[], Omit<Row, "model">][] = [
    ["One assistant, heartbeats every 30 min", usual, { calls: assistants(1, week(30)) }],
    ["One assistant, heartbeats every 2 hours", usual, { calls: assistants(1, week(120)) }],
    ["One assistant, heartbeats every 4 min", usual, { calls: often }],
    ["The same, with six tools for heartbeats", ["Sonnet 5.5", "Haiku 4.5"], { calls: often, settings: FEW_TOOLS }],
    ["Heartbeats every 4 min, and a job every 90 min", usual, { calls: assistants(1, [4, 4, 4], 16) }],
    ["Twelve users, heartbeats every 30 min", usual, { calls: assistants(12, [30, 30]) }],
    ["Coding sessions", usual, { calls: coding(48) }],
    ["The same, new recall with each question", usual, { calls: coding(48), recall: true }],
  ];
  const print = table(
    "The input bill, where one prompt on the short lifetime is 1",
    ...["Traffic", "Model", "`auto`", "`short`", "`long`", "`auto`, no marker among the tools", "One prompt, `long`"],
    ...["`/stats` says", "Its first advice"],
  );
  for (const [name, models, traffic] of rows.filter(([name]) => name.includes(process.env.BENCH_ONLY ?? "")))
    for (const model of models) {
      const row = { ...traffic, model: MODELS[model] };
      const base = sum(await onePrompt(row));
      const ratio = (costs: number[]): string => (sum(costs) / base).toFixed(2);
      const { costs, stats } = await replay(row);
      const others: string[] = [];
      for (const way of [{ retention: "short" }, { retention: "long" }, { toolMarker: false }] as const)
        others.push(ratio((await replay(row, way)).costs));
      const { reported, withOnePrompt, advice } = stats.bill;
      const said = (reported.dollars / withOnePrompt.dollars).toFixed(2);
      const first = advice[0] ? `\`${advice[0].code}\`` : "";
      print(name, model, ratio(costs), ...others, ratio(await onePrompt(row, "long")), said, first);
    }

  const minutes = [4, 4, 30, 30, 4, 4];
  const printDay = table(
    "Heartbeats change their pace: `auto` against the better fixed retention of each day",
    "Model",
    ...minutes.map((it) => `${it} min`),
  );
  for (const model of usual) printDay(model, ...(await byDay(MODELS[model], minutes)).map((ratio) => ratio.toFixed(2)));
}

/** For each day, what `auto` cost as a multiple of the cheaper of `short` and `long`. */
export async function byDay(model: Model, minutes: number[]): Promise<number[]> {
  const calls = assistants(1, minutes);
  const days: number[][] = [];
  for (const retention of ["auto", "short", "long"] as const) {
    const { costs } = await replay({ model, calls }, { retention });
    days.push(minutes.map((_, day) => sum(costs.filter((_, n) => Math.floor((calls[n] as Call).at / DAY) === day))));
  }
  const [auto = [], short = [], long = []] = days;
  return auto.map((cost, day) => cost / Math.min(short[day] ?? 0, long[day] ?? 0));
}
