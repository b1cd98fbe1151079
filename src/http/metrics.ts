import { Counter, collectDefaultMetrics, Gauge, Histogram, Registry } from "@prometheus-io/client";
import { CHANGE_CAUSES } from "../contract/codes.ts";
import type { Vitals } from "../service/service.ts";
import type { Tally } from "../stats/ledger.ts";

export interface Metrics {
  contentType: string;
  /** `route` is a route's pattern, never the path that a caller asked for. */
  observe(route: string, status: number, seconds: number): void;
  scrape(vitals: Vitals): Promise<string>;
}

type Sample = [labels: Record<string, string>, value: number];

export function createMetrics(): Metrics {
  const registry = new Registry();
  const registers = [registry];
  const latency = new Histogram({
    name: "promptgate_request_duration_seconds",
    help: "Time from a request's headers to the end of its reply.",
    labelNames: ["route", "status"],
    buckets: [0.0001, 0.00025, 0.001, 0.0025, 0.01, 0.05, 0.15, 0.5, 3],
    registers,
  });
  const series = SERIES.map(({ name, help, labelNames, samples }) => {
    const settings = { name: `promptgate_${name}`, help, labelNames, registers };
    return { samples, metric: name.endsWith("_total") ? new Counter(settings) : new Gauge(settings) };
  });
  let scraped = false;

  return {
    contentType: registry.contentType,
    observe: (route, status, seconds) => latency.observe({ route, status }, seconds),
    scrape(vitals) {
      // These start timers and observers, which a process that nobody scrapes can do without.
      if (!scraped) collectDefaultMetrics({ register: registry, eventLoopMonitoringPrecision: 100 });
      scraped = true;
      for (const { metric, samples } of series) {
        metric.reset();
        for (const [labels, value] of samples(vitals)) metric.inc(labels, value);
      }
      return registry.metrics();
    },
  };
}

interface Series {
  name: string;
  help: string;
  labelNames: string[];
  samples(vitals: Vitals): Sample[];
}

/** An inline agent's id comes from a caller, so it is never a label. */
function byMode(name: string, help: string, read: (tally: Tally) => number): Series {
  const samples = ({ ledger }: Vitals): Sample[] =>
    [...ledger.agents].flatMap(([id, { tallies }]) =>
      tallies
        .filter(({ builds }) => builds > 0)
        .map((tally): Sample => [{ agent: tally.inline ? "(inline)" : id, mode: tally.mode }, read(tally)]),
    );
  return { name, help, labelNames: ["agent", "mode"], samples };
}

function single(name: string, help: string, read: (vitals: Vitals) => number): Series {
  return { name, help, labelNames: [], samples: (vitals) => [[{}, read(vitals)]] };
}

const SERIES: Series[] = [
  byMode("builds_total", "Prompts built.", (tally) => tally.builds),
  byMode("tokens_total", "Tokens in the prompts built.", (tally) => tally.tokens),
  byMode("tokens_saved_total", "Prefix tokens saved against full mode.", (tally) => tally.tokensSaved),
  byMode("memo_hits_total", "Builds whose prefix was memoized.", (tally) => tally.memoHits),
  {
    name: "prefix_changes_total",
    help: "Builds whose prefix or session text differed from the session's last, by cause.",
    labelNames: ["cause"],
    samples: ({ ledger }) =>
      CHANGE_CAUSES.map((cause) => [
        { cause },
        ledger.agents.values().reduce((sum, it) => sum + (it.changes[cause] ?? 0), 0),
      ]),
  },
  single("pins", "Pins in this process's memory.", (vitals) => vitals.pins),
  single(
    "pin_evictions_total",
    "Pins pushed out of this process's memory by newer ones.",
    (vitals) => vitals.evictions,
  ),
  {
    name: "catalog_reloads_total",
    help: "Edits to the catalog that were loaded, or refused.",
    labelNames: ["result"],
    samples: ({ reloads }) => Object.entries(reloads).map(([result, count]) => [{ result }, count]),
  },
  single("catalog_failing", "1 while the catalog on disk, or an agent in it, has a fault.", (vitals) =>
    Number(vitals.catalogFailing),
  ),
  {
    name: "agent_held_back",
    help: "1 for each agent whose files have a fault, with what is served in their place.",
    labelNames: ["agent", "serving"],
    samples: ({ heldBack }) => heldBack.map(({ agent, serving }) => [{ agent, serving }, 1]),
  },
  single(
    "degraded_calls_total",
    "Calls answered from memory because the store was out of reach.",
    (vitals) => vitals.degradedCalls,
  ),
];
