import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Client } from "../../client/index.ts";
import type { Permission, PinSource } from "../../contract/codes.ts";
import type { SessionReply } from "../../contract/replies.ts";
import { isRefusal } from "../connection.ts";
import { time } from "../format.ts";
import { useLoad } from "../load.ts";
import { Card } from "../parts/card.tsx";
import { ModeTag } from "../parts/mode-tag.tsx";
import { Failure } from "../parts/notice.tsx";
import { ChangeHistory } from "./history.tsx";
import { PinForm } from "./pin-form.tsx";

interface Props {
  client: Client;
  sessionKey: string;
  tenant: string | undefined;
  can: readonly Permission[];
  onEdited(): void;
  onPreview(request: Record<string, unknown>): void;
}

const PINNED_BY: Record<PinSource, string> = {
  override: "The first call named it",
  "run-kind": "Its run kind's ceiling",
  agent: "The agent's mode",
  default: "The default mode",
  manual: "Set by hand, so no call replaces it",
};

export function SessionDetail({ client, sessionKey, tenant, can, onEdited, onPreview }: Props): VNode {
  const { value: session, error, reload } = useLoad(() => findSession(client, sessionKey, tenant), [client]);
  const mayEdit = can.includes("pin");
  // The keyboard, and a narrow screen, would otherwise have the whole list to get past.
  const heading = useRef<HTMLHeadingElement>(null);
  useLayoutEffect(() => heading.current?.focus(), []);

  function edited(): void {
    reload();
    onEdited();
  }

  return (
    <Card
      title="Session"
      class="session-detail"
      aside={
        session?.agent &&
        can.includes("build") && (
          <button type="button" class="link" onClick={() => onPreview({ agent: session.agent, tenant, sessionKey })}>
            Preview with this key
          </button>
        )
      }
    >
      <div class="body">
        <h3 class="key" ref={heading} tabIndex={-1}>
          {sessionKey}
        </h3>
        {error && <Failure title="The session did not load." error={error} />}
        <div role="status">
          {session === null && (
            <p class="hint">
              This key has no pin: no call has used it, or its pin has expired or was released. Its next call will set
              one.
            </p>
          )}
          {session && <Pin session={session} />}
        </div>
        {session !== undefined && mayEdit && (
          <PinForm client={client} sessionKey={sessionKey} tenant={tenant} pinned={session?.mode} onEdited={edited} />
        )}
        {!mayEdit && <p class="hint">Setting or releasing a pin needs a token that can pin.</p>}
      </div>
      {session && <ChangeHistory changes={session.changes} />}
    </Card>
  );
}

async function findSession(client: Client, key: string, tenant: string | undefined): Promise<SessionReply | null> {
  try {
    return await client.getSession(key, { tenant });
  } catch (error) {
    if (isRefusal(error, "unknown-session")) return null;
    throw error;
  }
}

function Pin({ session }: { session: SessionReply }): VNode {
  return (
    <dl>
      <dt>Pinned to</dt>
      <dd>
        <ModeTag mode={session.mode} />
      </dd>
      <dt>Why</dt>
      <dd>{PINNED_BY[session.source]}</dd>
      <dt>Agent</dt>
      <dd>{session.agent ?? "No call yet"}</dd>
      <dt>Run kind</dt>
      <dd>{session.runKind ?? "No call yet"}</dd>
      <dt>Pinned</dt>
      <dd>{time(session.pinnedAt)}</dd>
      <dt>Last used</dt>
      <dd>{session.lastUsedAt ? time(session.lastUsedAt) : "Never"}</dd>
      <dt>Expires</dt>
      <dd>{time(session.expiresAt)}, unless it is used again</dd>
    </dl>
  );
}
