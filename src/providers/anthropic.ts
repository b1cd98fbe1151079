import type { ProviderRequests } from "../contract/provider-requests.ts";
import { cacheControl } from "./markers.ts";
import { lifetimeOf, type Wire } from "./wire.ts";

export function anthropic(wire: Wire): ProviderRequests["anthropic"] {
  return {
    system: wire.texts.map((text, at) => ({ type: "text", text, ...cacheControl(wire.model, lifetimeOf(wire, at)) })),
  };
}
