import type { ProviderRequests } from "../contract/provider-requests.ts";
import { sends, type Wire } from "./wire.ts";

export function bedrock(wire: Wire): ProviderRequests["bedrock"] {
  if (!sends(wire, "cache-point")) return { system: wire.texts.map((text) => ({ text })) };
  const long = wire.retention === "long";
  return {
    system: wire.texts.flatMap((text) => [
      { text },
      { cachePoint: long ? { type: "default", ttl: "1h" } : { type: "default" } },
    ]),
  };
}
