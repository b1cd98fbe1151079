import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { isOutage } from "../../client/error.ts";
import type { Client } from "../../client/index.ts";
import type { CatalogReply } from "../../contract/replies.ts";
import type { Address } from "../address.ts";
import { BASE_URL } from "../connection.ts";
import { Failure } from "../parts/notice.tsx";
import { Controls } from "./controls.tsx";
import { CopyCurl } from "./copy-curl.tsx";
import { curlCommand } from "./curl.ts";
import { JsonEditor, useJsonText } from "./json-editor.tsx";
import { useRequest } from "./kept-request.ts";
import { unlinkedFields } from "./link.ts";
import { built } from "./previews.ts";
import { withValue } from "./request.ts";
import { Results } from "./results.tsx";
import { usePreviews } from "./use-previews.ts";
import { Variables } from "./variables.tsx";

interface Props {
  client: Client;
  address: Address;
  catalog: CatalogReply;
  hasToken: boolean;
}

export function PreviewView({ client, address, catalog, hasToken }: Props): VNode {
  const [request, onChange] = useRequest(address, catalog.agents[0]);
  const { previews, chosen, asSent, error, issues, loading, reload } = usePreviews(client, request, catalog);
  const json = useJsonText(request, onChange);
  const [showsJson, setShowsJson] = useState(false);
  const form = { request, issues, onChange };
  const reply = built(previews?.modes[chosen]);
  const unlinked = unlinkedFields(request);
  // A control would write its request over JSON that is half mended.
  const isLocked = json.fault !== undefined;

  return (
    <div class="preview">
      <aside class="controls" aria-label="Request">
        <div class="actions">
          <button type="button" aria-expanded={showsJson} disabled={isLocked} onClick={() => setShowsJson(!showsJson)}>
            {showsJson ? "Hide JSON" : "Edit JSON"}
          </button>
          <CopyCurl command={curlCommand(`${BASE_URL}preview`, request, hasToken)} />
        </div>
        <fieldset disabled={isLocked}>
          <Controls form={form} catalog={catalog} reply={reply} />
        </fieldset>
        {unlinked.length > 0 && <p class="hint">Kept in this tab, and left out of the link: {unlinked.join(", ")}.</p>}
      </aside>
      <div class="results">
        {showsJson && <JsonEditor json={json} issues={issues} />}
        <fieldset class="results" disabled={isLocked}>
          <Variables form={form} read={reply?.variables ?? []} />
        </fieldset>
        <div class="results" aria-busy={loading}>
          {error && (
            <Failure
              title="There is no preview for this request."
              error={error}
              onRetry={isOutage(error) ? reload : undefined}
            />
          )}
          {previews && (
            <Results
              previews={previews}
              chosen={chosen}
              asSent={asSent}
              request={request}
              address={address}
              onChoose={
                isLocked
                  ? undefined
                  : (mode) => onChange(withValue(request, ["mode"], mode === previews.automatic ? undefined : mode))
              }
            />
          )}
        </div>
      </div>
    </div>
  );
}
