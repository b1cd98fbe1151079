import type { VNode } from "preact";
import type { Client } from "../../client/index.ts";
import type { StatsReply } from "../../contract/stats.ts";
import type { Address } from "../address.ts";
import { useLoad } from "../load.ts";
import { Select } from "../parts/fields.tsx";
import { Failure } from "../parts/notice.tsx";
import { Report } from "./report.tsx";

export function StatsView({ client, address: { params, edit } }: { client: Client; address: Address }): VNode {
  const agent = params.get("agent") || undefined;
  const { value, error, loading, reload } = useLoad(() => loadStats(client, agent), [client, agent]);
  return (
    <>
      <div class="toolbar">
        <Select
          label="Agent"
          value={agent}
          blank="All agents"
          choices={value?.agents ?? []}
          onChange={(agent) => edit({ agent })}
        />
        <button type="button" onClick={reload}>
          Refresh
        </button>
      </div>
      <div class="results" aria-busy={loading}>
        {error ? <Failure title="The stats did not load." error={error} /> : value && <Report stats={value.stats} />}
      </div>
    </>
  );
}

/** The agents come from the stats and not the catalog, which has no inline ones and is shut to the read token. */
async function loadStats(client: Client, agent: string | undefined): Promise<{ agents: string[]; stats: StatsReply }> {
  const all = await client.stats();
  return { agents: Object.keys(all.agents), stats: agent ? await client.stats({ agent }) : all };
}
