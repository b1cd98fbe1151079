import type { VNode } from "preact";
import type { Client } from "../../client/index.ts";
import { MODES } from "../../contract/codes.ts";
import type { CatalogReply } from "../../contract/replies.ts";
import { type Address, oneOf } from "../address.ts";
import { BASE_URL } from "../connection.ts";
import { useLoad } from "../load.ts";
import { Failure } from "../parts/notice.tsx";
import { Controls } from "./controls.tsx";
import { CopyCurl } from "./copy-curl.tsx";
import { curlCommand } from "./curl.ts";
import { ModeBars } from "./mode-bars.tsx";
import { built, loadPreviews, sectionRows } from "./previews.ts";
import { PromptPanel } from "./prompt-panel.tsx";
import { readRequest } from "./request.ts";
import { SectionGrid } from "./section-grid.tsx";
import { Warnings } from "./warnings.tsx";

interface Props {
  client: Client;
  address: Address;
  catalog: CatalogReply;
  hasToken: boolean;
}

export function PreviewView({ client, address, catalog, hasToken }: Props): VNode {
  const { params, edit } = address;
  const request = readRequest(params, catalog.agents[0] ?? "");
  const { value, error, loading, reload } = useLoad(
    () => loadPreviews(client, request),
    [client, catalog.revision, catalog.lastError, JSON.stringify(request)],
  );
  // What loaded for another request must not pass for this one's.
  const previews = error ? undefined : value;
  const rows = previews ? sectionRows(previews) : [];
  const mode = oneOf(MODES, params.get("mode"));
  const chosen = mode ?? previews?.automatic ?? "full";
  const others = MODES.filter((other) => other !== chosen);
  const reply = built(previews?.modes[chosen]);

  return (
    <div class="preview">
      <aside class="controls" aria-label="Request">
        <Controls address={address} catalog={catalog} request={request} reply={reply} />
        <CopyCurl command={curlCommand(`${BASE_URL}preview`, { ...request, mode }, hasToken)} />
      </aside>
      <div class="results" aria-busy={loading}>
        {error && <Failure title="There is no preview for this request." error={error} onRetry={reload} />}
        {reply && <Warnings warnings={[...reply.warnings, ...reply.agentWarnings]} />}
        {previews && (
          <>
            <ModeBars
              previews={previews}
              rows={rows}
              chosen={chosen}
              onChoose={(next) => edit({ mode: next === previews.automatic ? undefined : next })}
            />
            <div class="pair">
              <SectionGrid previews={previews} rows={rows} chosen={chosen} />
              <PromptPanel
                previews={previews}
                chosen={chosen}
                against={oneOf(others, params.get("against"))}
                onCompare={(against) => edit({ against })}
              />
            </div>
          </>
        )}
      </div>
    </div>
  );
}
