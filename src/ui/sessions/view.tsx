import type { TargetedSubmitEvent, VNode } from "preact";
import { useState } from "preact/hooks";
import type { Client } from "../../client/index.ts";
import { MODES } from "../../contract/codes.ts";
import { LIMITS } from "../../contract/limits.ts";
import { type Address, linkTo, oneOf } from "../address.ts";
import { Card, Empty } from "../parts/card.tsx";
import { Select, TextField } from "../parts/fields.tsx";
import { Failure, Notice } from "../parts/notice.tsx";
import { SessionDetail } from "./detail.tsx";
import { SessionList } from "./list.tsx";
import { useSessionPages } from "./pages.ts";

export function SessionsView(props: { client: Client; address: Address; mayEdit: boolean }): VNode {
  const { client, mayEdit } = props;
  const { params, edit } = props.address;
  const key = params.get("key") || undefined;
  const agent = params.get("agent") ?? undefined;
  const mode = oneOf(MODES, params.get("mode"));
  const [search, setSearch] = useState("");
  const [refreshes, setRefreshes] = useState(0);
  const pages = useSessionPages(client, { agent: agent?.trim() || undefined, mode });

  function open(event: TargetedSubmitEvent<HTMLFormElement>): void {
    event.preventDefault();
    if (search) edit({ key: search });
  }
  function refresh(): void {
    pages.reload();
    setRefreshes(refreshes + 1);
  }

  return (
    <>
      <div class="toolbar">
        <form class="find" onSubmit={open}>
          <label class="field">
            <span>Session key</span>
            <input
              type="search"
              value={search}
              placeholder="Filter, or open a whole key"
              maxLength={LIMITS.keyLength}
              autocapitalize="off"
              spellcheck={false}
              onInput={(event) => setSearch(event.currentTarget.value)}
            />
          </label>
          <button type="submit">Open</button>
        </form>
        <TextField label="Agent" value={agent} placeholder="Any" onChange={(agent) => edit({ agent })} />
        <Select label="Mode" value={mode} blank="Any" choices={MODES} onChange={(mode) => edit({ mode })} />
        <button type="button" onClick={refresh}>
          Refresh
        </button>
      </div>
      <div class="sessions">
        <div aria-busy={pages.loading}>
          {pages.error && <Failure title="The sessions did not load." error={pages.error} />}
          {pages.value?.partial && (
            <Notice tone="warn" title="Part of Redis is out of reach, so some sessions are missing." />
          )}
          {pages.value && !pages.error && (
            <SessionList
              listing={pages.value}
              search={search}
              openKey={key}
              linkFor={(key) => linkTo("sessions", params, { key })}
              onMore={pages.more}
            />
          )}
        </div>
        {key ? (
          <SessionDetail
            key={`${refreshes} ${key}`}
            client={client}
            sessionKey={key}
            mayEdit={mayEdit}
            onEdited={pages.reload}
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
