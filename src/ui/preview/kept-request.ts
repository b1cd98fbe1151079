/** The whole request is kept in the tab, so that it outlasts a reload and a change of view. The address has only a part. */
import { useLayoutEffect, useState } from "preact/hooks";
import { type Address, linkTo } from "../address.ts";
import { BASE_URL } from "../connection.ts";
import { linkedParams, requestIn } from "./link.ts";
import type { Request } from "./request.ts";

const KEY = `promptgate request ${BASE_URL}`;

export function useRequest(
  { params, edit }: Address,
  firstAgent: string | undefined,
): [Request, (next: Request) => void] {
  const [kept, setKept] = useState((): Request | null => JSON.parse(sessionStorage.getItem(KEY) ?? "null"));
  // An address that is not the kept request's is a link to another request, and gets none of this one's text.
  const isKept =
    kept && Object.entries(linkedParams(kept)).every(([name, value]) => params.get(name) === (value ?? null));
  const request = isKept ? kept : { agent: firstAgent, ...requestIn(params) };

  // Which agent comes first can change, so a link always names its own.
  const unnamed = !isKept && !params.get("agent") ? firstAgent : undefined;
  useLayoutEffect(() => {
    if (unnamed) edit({ agent: unnamed }, "preview");
  }, [unnamed]);

  function change(next: Request): void {
    setKept(next);
    edit(linkedParams(next));
    sessionStorage.setItem(KEY, JSON.stringify(next));
  }
  return [request, change];
}

export function openPreview(request: Request): void {
  sessionStorage.setItem(KEY, JSON.stringify(request));
  location.hash = linkTo("preview", undefined, linkedParams(request));
}

export function forgetRequest(): void {
  sessionStorage.removeItem(KEY);
}
