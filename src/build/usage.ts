/** `POST /usage`: what providers billed for the calls that builds were made for. */
import type { Expectation } from "../cache/reports.ts";
import { type Caller, seesAgent, tenantOf } from "../contract/caller.ts";
import { fieldError } from "../contract/error.ts";
import type { UsageRequest } from "../contract/requests.ts";
import { readUsage } from "../contract/usage.ts";
import type { Builder } from "./builder.ts";
import { threadOf } from "./caching.ts";
import { modelFor } from "./inputs.ts";
import { type Receipt, readReceipt } from "./receipt.ts";

/** One bad report refuses them all, and changes nothing. Each counts for the tenant whose receipt it has. */
export async function reportUsage(
  { tenant, reports }: UsageRequest,
  caller: Caller,
  builderFor: (tenant: string) => Builder,
): Promise<void> {
  const only = (tenant ?? caller.tenant) ? tenantOf(caller, tenant) : undefined;
  const read = reports.map((report, at) => {
    const field = `reports.${at}.receipt`;
    const receipt = readReceipt(report.receipt);
    if (!receipt) throw fieldError(field, "is not the receipt of a build");
    if (only !== undefined && receipt.call.tenant !== only)
      throw fieldError(field, "is of another tenant", "forbidden");
    if (!seesAgent(caller, receipt.call.agent)) throw fieldError(field, "is not of this token's agents", "forbidden");
    return { receipt, use: readUsage(report.usage, `reports.${at}.usage`), builder: builderFor(receipt.call.tenant) };
  });
  const priceOf = await read[0]?.builder.prices();
  for (const { receipt, use, builder } of read) {
    const expected = expectationOf(receipt, builder);
    const { agent, mode, runKind, model } = expected;
    const price = priceOf?.(model, use.plain + use.read + use.written);
    // A receipt is the caller's word, so only the catalog can say that an agent is one of its own.
    const inline = receipt.call.inline || !builder.catalog.current.agents.has(agent);
    const side = receipt.call.rollout;
    const rollout = side && !inline ? { to: side[0], moved: side[1] } : undefined;
    builder.stats.report(
      { agent, inline, rollout, mode, runKind, model: model.id ?? null },
      builder.readReport(expected, use, price),
    );
  }
}

function expectationOf({ id, call }: Receipt, { catalog, memos, clock }: Builder): Expectation {
  const { session, agent, mode, runKind, head, seen, read, earlier, prefixLifetime: prefix } = call;
  const [tokens, warm, addedSession] = call.onePrompt;
  return {
    id: `${session} ${id}`,
    thread: earlier ? undefined : threadOf(session, runKind, mode),
    // A time in the future would stop all evidence from ageing.
    at: Math.min(call.at, clock()),
    agent,
    mode,
    runKind,
    model: modelFor(call.model || undefined, catalog.current.templates, memos),
    lifetimes: { prefix, history: call.historyLifetime },
    head,
    session: call.sessionText,
    history: call.history ?? undefined,
    seen,
    read,
    sessionGap: call.sessionGap ?? Number.POSITIVE_INFINITY,
    onePrompt: { tokens, warm, session: addedSession },
    changed: call.changed ?? undefined,
    earlier: earlier
      ? { id: `${session} ${earlier[0]}`, at: earlier[1], tokens: earlier[2], lifetime: earlier[3] }
      : undefined,
  };
}
