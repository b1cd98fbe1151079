import type { ProviderRequests } from "../contract/provider-requests.ts";
import { sends, type Wire } from "./wire.ts";

export function anthropic(wire: Wire): ProviderRequests["anthropic"] {
  const marker = cacheControl(wire);
  return {
    system: wire.texts.map((text) =>
      marker ? { type: "text", text, cache_control: { ...marker } } : { type: "text", text },
    ),
  };
}

export function cacheControl(wire: Wire): { type: "ephemeral"; ttl?: "1h" } | undefined {
  if (!sends(wire, "cache-control")) return undefined;
  return wire.retention === "long" ? { type: "ephemeral", ttl: "1h" } : { type: "ephemeral" };
}
