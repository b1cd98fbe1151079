import type { ProviderRequests } from "../contract/provider-requests.ts";
import { cachePoint } from "./markers.ts";
import { lifetimeOf, type Wire } from "./wire.ts";

export function bedrock(wire: Wire): ProviderRequests["bedrock"] {
  return {
    system: wire.texts.flatMap((text, at) => {
      const point = cachePoint(wire.model, lifetimeOf(wire, at));
      return point ? [{ text }, point] : [{ text }];
    }),
  };
}
