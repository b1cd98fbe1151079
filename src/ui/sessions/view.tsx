import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Client } from "../../client/index.ts";
import { MODES } from "../../contract/codes.ts";
import type { AccessReply } from "../../contract/replies.ts";
import { type Address, linkTo, oneOf } from "../address.ts";
import { useLoad } from "../load.ts";
import { Card, Empty } from "../parts/card.tsx";
import { Select, TextField } from "../parts/fields.tsx";
import { Failure, Notice } from "../parts/notice.tsx";
import { SessionDetail } from "./detail.tsx";
import { SessionList } from "./list.tsx";
import { useSessionPages } from "./pages.ts";

interface Props {
  client: Client;
  address: Address;
  access: AccessReply;
  onPreview(request: Record<string, unknown>): void;
}

export function SessionsView({ client, address, access, onPreview }: Props): VNode {
  const { params, edit } = address;
  const typed = (name: string): string | undefined => params.get(name)?.trim() || undefined;
  const key = params.get("key") || undefined;
  const [q, agent, tenant] = [typed("q"), typed("agent"), typed("tenant")];
  const mode = oneOf(MODES, params.get("mode"));
  const [refreshes, setRefreshes] = useState(0);
  const pages = useSessionPages(client, { q, agent, mode, tenant });
  // Only suggestions: a tenant may have pins and no builds.
  const known = useLoad(async () => (access.tenant === null ? client.stats() : undefined), [client]).value;

  function refresh(): void {
    pages.reload();
    setRefreshes(refreshes + 1);
  }

  return (
    <>
      <div class="toolbar">
        <search class="find">
          <TextField
            label="Find a key"
            type="search"
            value={q}
            placeholder="Any part of it, in any case"
            onChange={(q) => edit({ q, key: undefined })}
          />
        </search>
        {(access.tenant === null || tenant) && (
          <TextField
            label="Tenant"
            value={tenant}
            placeholder="The default one"
            suggestions={known?.tenants}
            onChange={(tenant) => edit({ tenant, key: undefined })}
          />
        )}
        <TextField label="Agent" value={agent} placeholder="Any" onChange={(agent) => edit({ agent })} />
        <Select label="Mode" value={mode} blank="Any" choices={MODES} onChange={(mode) => edit({ mode })} />
        <button type="button" onClick={refresh}>
          Refresh
        </button>
      </div>
      <div class="sessions">
        <div class="results" aria-busy={pages.loading}>
          {pages.error && <Failure title="The sessions did not load." error={pages.error} />}
          {pages.value?.partial && (
            <Notice tone="warn" title="Part of Redis is out of reach, so some sessions are missing." />
          )}
          {pages.value && !pages.error && (
            <SessionList
              listing={pages.value}
              openKey={key}
              linkFor={(key) => linkTo("sessions", params, { key })}
              onMore={pages.more}
            />
          )}
        </div>
        {key ? (
          <SessionDetail
            key={`${refreshes} ${tenant} ${key}`}
            client={client}
            sessionKey={key}
            tenant={tenant}
            can={access.can}
            onEdited={pages.reload}
            onPreview={onPreview}
          />
        ) : (
          <Card title="Session" class="session-detail unopened">
            <Empty title="No session is open">Choose one to see its pin and why its prompt changed.</Empty>
          </Card>
        )}
      </div>
    </>
  );
}
