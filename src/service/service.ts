import type { CatalogError } from "../catalog/fault.ts";
import { openCatalog } from "../catalog/live.ts";
import type { CatalogReply, ResolveReply, Warning } from "../contract/replies.ts";
import type { BuildRequest } from "../contract/requests.ts";
import type { StatsReply } from "../contract/stats.ts";
import { scaleTokens } from "../engine/models.ts";
import type { Work } from "../engine/work.ts";
import { grantedRetention } from "../providers/retention.ts";
import type { SessionRecord } from "../sessions/store.ts";
import type { Vitals } from "../stats/metrics.ts";
import { reportStats } from "../stats/report.ts";
import { createSessionTextWatch } from "../stats/session-text.ts";
import { encoding } from "../tokens/encoding.ts";
import { createMeter } from "../tokens/meter.ts";
import { warnDegraded, withSession } from "./commit.ts";
import { type Built, compose, render, resolve, warningsOf } from "./compose.ts";
import { fullTokensOf, type Layers } from "./layers.ts";
import { createMemos } from "./memos.ts";
import { pace } from "./pace.ts";
import { type Previewed, preview } from "./preview.ts";
import { createSessions, type Sessions } from "./sessions.ts";
import { openStores, type StoreOptions } from "./stores.ts";
import { findSubject, type Subject } from "./subject.ts";

export interface ServiceOptions extends StoreOptions {
  /** A catalog folder to lay over the shipped one. */
  templates?: string;
  /** Load edits to that folder while running. */
  watch?: boolean;
  /** False skips `rules.yaml`, to see what a catalog renders whether or not it is right. */
  rules?: boolean;
  /** Tool names or capabilities that no run gets. */
  disableTools?: readonly string[];
  /** Milliseconds since the epoch, for the times in sessions and stats. It never reaches a prompt. */
  clock?: () => number;
  /** Called with each new revision, and with each new reason for keeping the old one. */
  onReload?(result: { revision: string } | CatalogError): void;
}

/** The product, for requests that are already validated. The library and the HTTP routes are two doors to it. */
export interface Service {
  resolve(request: BuildRequest): Promise<ResolveReply>;
  build(request: BuildRequest): Promise<Built>;
  preview(request: BuildRequest): Promise<Previewed>;
  /** A preview's text alone. */
  render(request: BuildRequest): Promise<{ layers: Layers; warnings: Warning[] }>;
  sessions: Sessions;
  stats(agent: string | undefined): Promise<StatsReply>;
  catalog(): CatalogReply;
  vitals(): Vitals;
  /** Loads the tokenizer now, so that no call has to wait for it. */
  warm(): void;
  reload(): Promise<void>;
  close(): Promise<void>;
}

export async function createService(options: ServiceOptions = {}): Promise<Service> {
  const { clock = Date.now } = options;
  const reloads = { ok: 0, failed: 0 };
  const onReload: ServiceOptions["onReload"] = (result) => {
    reloads["revision" in result ? "ok" : "failed"]++;
    options.onReload?.(result);
  };
  const live = await openCatalog({ ...options, onReload, createMeter }, pace);
  const stores = await openStores(options, clock()).catch((error) => {
    live.close();
    throw error;
  });
  const { sessions: store, stats } = stores;
  const watchSessionText = createSessionTextWatch();
  const memos = createMemos();
  const composer = { memos, disabledTools: options.disableTools ?? [] };
  let degradedCalls = 0;

  const subjectOf = (request: BuildRequest): Promise<Subject> =>
    findSubject(request, live.current, memos, store, clock());
  const onDegraded = (): number => degradedCalls++;

  async function readOnly<T extends { facts: { warnings: Warning[] } }>(
    request: BuildRequest,
    work: (subject: Subject, record: SessionRecord | undefined) => Work<T>,
  ): Promise<T> {
    const subject = await subjectOf(request);
    const slot = subject.key && (await store.peek(subject.key));
    const result = await pace(work(subject, slot?.record));
    if (slot?.degraded) warnDegraded(result.facts);
    return result;
  }

  return {
    async resolve(request) {
      const subject = await subjectOf(request);
      return (await withSession(subject, store, onDegraded, (record) => resolve(subject, record))).facts;
    },

    async build(request) {
      const subject = await subjectOf(request);
      const built = await withSession(subject, store, onDegraded, (record) => pace(compose(subject, record, composer)));
      const { facts, run, layers, delivery } = built;
      const retention = grantedRetention(delivery);
      stats.record({
        at: subject.now,
        agent: subject.agent.id,
        inline: typeof request.agent !== "string",
        mode: facts.mode,
        runKind: facts.runKind,
        model: run.model,
        retention,
        cacheKey: delivery.cacheKey,
        tokens: facts.tokens.total,
        prefixTokens: facts.tokens.prefix,
        fullTokens:
          run.mode === "full"
            ? facts.tokens.prefix
            : scaleTokens(await pace(fullTokensOf(run, memos, layers.prefix)), run.model.facts),
        withSession: watchSessionText(subject.now, run.model, retention, facts, layers.session.hash),
        memoized: layers.memoized,
        changed: facts.cache.changed,
      });
      return built;
    },

    preview: (request) => readOnly(request, (subject, record) => preview(subject, record, composer)),

    async render(request) {
      const { layers, facts } = await readOnly(request, function* (subject, record) {
        const { decision, layers } = yield* render(subject, record, composer);
        return { layers, facts: { warnings: warningsOf(subject, decision, layers) } };
      });
      return { layers, warnings: facts.warnings };
    },

    sessions: createSessions(store, clock),
    stats: async (agent) => reportStats(await stats.read(), agent),

    catalog() {
      const { revision, agents, templates } = live.current;
      return {
        revision,
        agents: [...agents.keys()],
        variants: [...templates.models.variants],
        roles: [...templates.roles.keys()],
        warnings: [...agents.values()].flatMap((agent) => agent.warnings),
        lastError: live.lastError?.message ?? null,
      };
    },

    vitals: () => ({
      ledger: stats.own,
      ...store.usage(),
      reloads,
      catalogFailing: live.lastError !== undefined,
      degradedCalls,
    }),
    warm: () => void encoding(),
    reload: live.reload,

    async close() {
      live.close();
      await stores.close();
    },
  };
}
