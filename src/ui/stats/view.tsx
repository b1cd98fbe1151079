import type { VNode } from "preact";
import type { Client } from "../../client/index.ts";
import type { StatsQuery } from "../../contract/requests.ts";
import type { StatsReply } from "../../contract/stats.ts";
import type { Address } from "../address.ts";
import { useLoad } from "../load.ts";
import { Select } from "../parts/fields.tsx";
import { Failure } from "../parts/notice.tsx";
import { Comparison, sideOfTenant } from "./comparison.tsx";
import { Report } from "./report.tsx";
import { Rollouts, SideReport, sidesOf } from "./rollouts.tsx";

/** Stands for the default tenant in a list of tenants, none of whose names can start with a bracket. */
const DEFAULT = "(default)";

interface Loaded {
  stats: StatsReply;
  /** Those of the tenant that have builds. */
  agents: string[];
  /** Of the tenant that it is compared with. */
  other: StatsReply | undefined;
}

export function StatsView({ client, address: { params, edit } }: { client: Client; address: Address }): VNode {
  const [tenant, agent, against, sideId] = ["tenant", "agent", "against", "side"].map(
    (name) => params.get(name) || undefined,
  );
  const { value, error, loading, reload } = useLoad(
    () => loadStats(client, { tenant, agent }, against),
    [client, tenant, agent, against],
  );
  const tenants = value?.stats.tenants ?? [];
  const sides = sidesOf(value?.stats.rollouts ?? []);

  return (
    <>
      <div class="toolbar">
        {(tenants.length > 0 || tenant || against) && (
          <>
            <Select
              label="Tenant"
              value={tenant}
              blank={DEFAULT}
              choices={tenants}
              onChange={(tenant) => edit({ tenant, side: undefined })}
            />
            <Select
              label="Compare with"
              value={against}
              blank="No other tenant"
              choices={[DEFAULT, ...tenants].filter((name) => name !== (tenant ?? DEFAULT))}
              onChange={(against) => edit({ against })}
            />
          </>
        )}
        <Select
          label="Agent"
          value={agent}
          blank="All agents"
          choices={value?.agents ?? []}
          onChange={(agent) => edit({ agent, side: undefined })}
        />
        {sides.size > 0 && (
          <Select
            label="Side of a rollout"
            value={sides.has(sideId ?? "") ? sideId : undefined}
            blank="All calls"
            choices={[...sides.keys()]}
            nameOf={(id) => sides.get(id)?.name ?? id}
            onChange={(side) => edit({ side })}
          />
        )}
        <button type="button" onClick={reload}>
          Refresh
        </button>
      </div>
      <div class="results" aria-busy={loading}>
        {error ? (
          <Failure title="The stats did not load." error={error} />
        ) : (
          value && <Figures {...value} sideId={sideId} />
        )}
      </div>
    </>
  );
}

/** The agents come from the stats and not the catalog, which has no inline ones and is shut to the read token. */
async function loadStats(client: Client, { tenant, agent }: StatsQuery, against: string | undefined): Promise<Loaded> {
  const [all, ofAgent, other] = await Promise.all([
    client.stats({ tenant }),
    agent ? client.stats({ tenant, agent }) : undefined,
    against ? client.stats({ tenant: against === DEFAULT ? undefined : against, agent }) : undefined,
  ]);
  return { stats: ofAgent ?? all, agents: Object.keys(all.agents), other };
}

function Figures({ stats, other, sideId = "" }: Loaded & { sideId: string | undefined }): VNode {
  const side = sidesOf(stats.rollouts).get(sideId);
  return (
    <>
      {other && (
        <div class="comparisons">
          <Comparison
            title="Two tenants"
            note={stats.partial || other.partial ? "Partial: Redis is out of reach" : undefined}
            sides={[sideOfTenant(stats), sideOfTenant(other)]}
          />
        </div>
      )}
      {side ? (
        <>
          <h2>The bill of {side.name}</h2>
          <SideReport side={side} partial={stats.partial} />
          <Rollouts rollouts={stats.rollouts} />
        </>
      ) : (
        <Report stats={stats} />
      )}
    </>
  );
}
