import { Counter, collectDefaultMetrics, Gauge, Histogram, Registry } from "@prometheus-io/client";
import { SERIES, type State } from "./series.ts";

export interface Metrics {
  contentType: string;
  /** `route` is a route's pattern, never the path that a caller asked for. */
  observe(route: string, status: number, seconds: number): void;
  scrape(state: State): Promise<string>;
}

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
    scrape(state) {
      // These start timers and observers, which a process that nobody scrapes can do without.
      if (!scraped) collectDefaultMetrics({ register: registry, eventLoopMonitoringPrecision: 100 });
      scraped = true;
      for (const { metric, samples } of series) {
        metric.reset();
        for (const [labels, value] of samples(state)) metric.inc(labels, value);
      }
      return registry.metrics();
    },
  };
}
