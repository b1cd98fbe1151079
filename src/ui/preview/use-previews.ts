/** Keeps the previews in step with the request and with the service. */
import { useMemo } from "preact/hooks";
import { type Client, PromptgateClientError } from "../../client/index.ts";
import { type Format, MODES, type Mode } from "../../contract/codes.ts";
import type { Issue } from "../../contract/error.ts";
import type { CatalogReply, PreviewReply } from "../../contract/replies.ts";
import { oneOf } from "../address.ts";
import { useLoad } from "../load.ts";
import { attempt, built, DELIVERY_FIELDS, loadPreviews, type Previews } from "./previews.ts";
import { type Request, textAt, without } from "./request.ts";

export interface Previewing {
  /** Undefined while the request is refused: what loaded for another must not pass for this one's. */
  previews: Previews | undefined;
  chosen: Mode;
  /** The reply to the request just as it is, where it asks for another form than the page shows. */
  asSent: PreviewReply<Format> | undefined;
  error: Error | undefined;
  /** What is wrong with the request's fields, in the chosen mode. */
  issues: Issue[];
  loading: boolean;
  reload(): void;
}

export function usePreviews(client: Client, request: Request, catalog: CatalogReply): Previewing {
  const mode = oneOf(MODES, textAt(request, ["mode"]));
  // A mode that does not exist stays in, for the service to refuse.
  const inAnyMode = without(request, mode ? [...DELIVERY_FIELDS, "mode"] : DELIVERY_FIELDS);
  const hasDelivery = DELIVERY_FIELDS.some((field) => request[field] != null);
  // The revision alone would miss a new warning, or a restart with other settings.
  const service = [client, JSON.stringify(catalog)];
  // A session can be pinned or released at any time.
  const live = Boolean(request.sessionKey || request.parent);

  const all = useLoad(() => loadPreviews(client, inAnyMode), [...service, JSON.stringify(inAnyMode)], { live });
  const exact = useLoad(
    async () => (hasDelivery ? built<Format>(await attempt<Format>(client, request)) : undefined),
    [...service, hasDelivery && JSON.stringify(request)],
    { live: live && hasDelivery },
  );

  const error = exact.error ?? all.error;
  const previews = error ? undefined : all.value;
  const chosen = mode ?? previews?.automatic ?? "full";
  const outcome = error ?? previews?.modes[chosen];
  function reload(): void {
    all.reload();
    exact.reload();
  }
  return {
    previews,
    chosen,
    asSent: exact.value,
    error,
    issues: useMemo(() => issuesOf(outcome), [outcome]),
    loading: all.loading || exact.loading,
    reload,
  };
}

function issuesOf(outcome: unknown): Issue[] {
  if (!(outcome instanceof PromptgateClientError)) return [];
  return outcome.issues ?? (outcome.code === "unknown-agent" ? [{ path: "agent", message: "does not exist" }] : []);
}
