/** Keeps the last good reply for an outage: that of `build` in this process's memory, and that of `prepare` in `state`. */
import type { Format } from "../contract/codes.ts";
import type { BuildReply } from "../contract/replies.ts";
import type { BuildRequest } from "../contract/requests.ts";
import { digestOf } from "../conversation/digest.ts";
import type { Block } from "../conversation/formats/blocks.ts";
import type { Ask, Reply as ProviderReply } from "../conversation/prepare.ts";
import type { Fallback, State } from "../conversation/state.ts";
import { asStale, type FallbackRules } from "./fallback.ts";
import { createRecent } from "./recent.ts";

type Reply = BuildReply<Format>;
type Build<T> = (request: BuildRequest) => Promise<T>;

export function withLastGood(build: Build<Reply>, rules: FallbackRules): Build<Reply & { stale: boolean }> {
  /** Each is a request's signature, a line break, and the time and the reply, as text: no caller can change it afterwards. */
  const held = createRecent(32_000_000);

  return (request) => {
    const { tenant, sessionKey, runKind, mode, role, after, context } = request;
    const lasting = rules.signatureOf(request);
    // An update is right only after the receipt that it was made for.
    const signature = lasting && `${inFieldOrder({ lasting, after })}\n`;
    // A heartbeat or a title on a chat's key must not take the chat's place.
    const slot = JSON.stringify([tenant, sessionKey, runKind, mode, role]);
    const now = context?.now ?? null;

    async function fresh(): Promise<Reply & { stale: boolean }> {
      const reply = await build(request);
      if (signature) held.set(slot, signature + JSON.stringify([now, reply]));
      return { ...reply, stale: false };
    }

    return rules.guard(request, fresh, () => {
      const last = held.get(slot);
      if (!signature || !last?.startsWith(signature)) return undefined;
      const [then, reply] = JSON.parse(last.slice(signature.length)) as [string | null, Reply];
      return asStale(reply, then === now);
    });
  };
}

function inFieldOrder(data: object): string {
  return JSON.stringify(data, (_key, value: unknown) =>
    typeof value === "object" && value !== null && !Array.isArray(value)
      ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
      : value,
  );
}

export function withLastGoodInState(build: Build<ProviderReply>, rules: FallbackRules): Ask {
  return (request, state) => {
    const lasting = rules.signatureOf(request);
    const signature = lasting && digestOf(lasting);
    const now = request.context?.now ?? "";

    async function fresh(): ReturnType<Ask> {
      const reply = Object.assign(await build(request), { stale: false });
      if (signature === undefined) return { reply };
      const kept = JSON.parse(JSON.stringify({ ...reply, request: withoutSystem(reply.request) }));
      return { reply, fallback: { signature, now, after: request.after ?? "", reply: kept } };
    }

    return rules.guard(request, fresh, () => {
      const fallback = state?.fallback;
      if (!fallback || fallback.signature !== signature) return undefined;
      const since = sinceReceipt(request.after ?? undefined, fallback, state);
      const reply = since && asStale({ ...structuredClone(fallback.reply), ...since }, fallback.now === now);
      return reply && { reply, fallback };
    });
  };
}

/** `state` has the system text already. Only OpenAI's cache fields are not part of it. */
function withoutSystem(request: object): Block {
  return Object.fromEntries(Object.entries(request).filter(([field]) => field.startsWith("prompt_cache")));
}

/** What the last good reply would have said to this `after`. Undefined where that cannot be known. */
function sinceReceipt(
  after: string | undefined,
  { reply, after: lastAfter }: Fallback,
  { additions }: State,
): Pick<ProviderReply, "continued" | "update"> | undefined {
  if (after === reply.receipt) return { continued: true, update: "" };
  if (after === lastAfter && reply.continued) return { continued: true, update: reply.update };
  // Where no update was ever made, the saved system text is the current one, and all receipts stand for it.
  const isCurrent = !reply.update && additions.every(({ update }) => !update);
  return isCurrent ? { continued: true, update: "" } : undefined;
}
