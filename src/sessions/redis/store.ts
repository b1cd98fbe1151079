/** Sessions that replicas share. Redis decides every race; when it cannot, this replica's mirror stands in. */
import { setTimeout as sleep } from "node:timers/promises";
import { DEFAULT_TENANT } from "../../contract/caller.ts";
import type { KeyFacts } from "../../engine/session-key.ts";
import type { Redis } from "../../redis/connection.ts";
import { tolerateFailure } from "../../redis/failure.ts";
import {
  NO_RECORD,
  type SessionRecord,
  type SessionStore,
  type Slot,
  type StoreLimits,
  storeUnavailable,
} from "../store.ts";
import { stricter } from "../stricter.ts";
import { headAfter, NO_HEAD, PUT_HEAD, prevails, RELEASE_HEAD, readHead, wasSeen } from "./head.ts";
import { listStored } from "./listing.ts";
import { createMirror, type Known } from "./mirror.ts";
import { fetchHead, fetchStored, type Life, type Stored, swapStored } from "./remote.ts";
import { FOREIGN } from "./scripts.ts";
import { createTenantPools } from "./tenants.ts";
import { startUpkeep } from "./upkeep.ts";

const MOST_RESTORE_ROUNDS = 10;

export function createRedisStore(redis: Redis, limits: StoreLimits): SessionStore {
  const mirror = createMirror(limits);
  const pools = createTenantPools(redis, limits);
  const upkeep = startUpkeep(redis, mirror, pools, async (key) => {
    const known = mirror.recall(key);
    if (known) await reconcile(key, known.record && known);
  });

  async function swap(key: KeyFacts, expected: string, next: Omit<Stored, "bulkBytes">): Promise<Stored | undefined> {
    const stored = await swapStored(redis, key.key, expected, next);
    if (!stored) return undefined;
    mirror.confirm(key, stored);
    pools.note(key, stored);
    return stored;
  }

  /** Reads a key, and leaves the best of Redis's copy and the mirror's in both. `life` makes the reading a use. */
  async function reconcile(key: KeyFacts, life: Life | undefined): Promise<Slot> {
    for (let round = 0; round < MOST_RESTORE_ROUNDS; round++) {
      const have = mirror.recall(key);
      const found = await fetchStored(redis, key.key, have?.exact ? have : undefined, life);
      if (found.head === FOREIGN) break;
      const known = mirror.recall(key);
      const isLost = found.head === NO_HEAD || (!found.record && readHead(found.head).pinnedAt !== 0);
      const better = known && betterCopy(known, found, isLost);
      if (better) {
        const restored = await swap(key, found.head, restoration(better, found, life));
        if (restored) return slotOf(restored);
        continue;
      }
      if (!isLost) mirror.confirm(key, found);
      if (life && found.record) pools.note(key, found);
      return slotOf(found);
    }
    return remembered(key);
  }

  function remembered(key: KeyFacts): Slot {
    const { head = NO_HEAD, version = NO_HEAD, record, lastUsedAt = 0 } = mirror.recall(key) ?? {};
    return { version, record, lastUsedAt, degraded: true, unseen: head === NO_HEAD };
  }

  async function peek(key: KeyFacts): Promise<Slot> {
    return (await reconcile(key, undefined).catch(tolerateFailure)) ?? remembered(key);
  }

  async function write(
    key: KeyFacts,
    seen: Slot,
    head: string,
    record: SessionRecord | undefined,
    now: number,
  ): Promise<boolean> {
    const life = mirror.lifeFrom(now, record ? "pin" : "release");
    return (await swap(key, String(seen.version), { head, record, ...life })) !== undefined;
  }

  return {
    peek,

    async peekParent(key) {
      const slot = await peek(key);
      const wait = upkeep.unsettledMs(key);
      return slot.degraded || wait <= 0 ? slot : sleep(wait).then(() => peek(key));
    },

    async use(key, now) {
      try {
        const known = mirror.recall(key);
        const isFresh = known?.exact && performance.now() < known.freshUntil && now < known.lastUsedAt + mirror.grainMs;
        if (isFresh && (await fetchHead(redis, key.key)) === known.head) return known;
        const slot = await reconcile(key, mirror.lifeFrom(now, "pin"));
        if (!slot.degraded) return slot;
      } catch (error) {
        tolerateFailure(error);
      }
      mirror.use(key, now);
      return remembered(key);
    },

    async compareAndSet(key, seen, record, now) {
      if (!seen.degraded) {
        const { pinnedAt, overruledAt } = readHead(String(seen.version));
        const head = headAfter({ pinnedAt: seen.record ? pinnedAt : 0, overruledAt });
        const won = await write(key, seen, head, record, now).catch(tolerateFailure);
        if (won !== undefined) return won ? "stored" : "lost";
      }
      if (remembered(key).version !== seen.version) return "lost";
      mirror.hold(key, record, now);
      upkeep.noteHeld(key);
      return "held";
    },

    async overrule(key, seen, record, now) {
      const won = await write(key, seen, record ? PUT_HEAD : RELEASE_HEAD, record, now).catch(refuse);
      if (won) await upkeep.announce(key);
      return won;
    },

    async list(matches, cursor, tenant) {
      // A named tenant is listed from its pools. A full Redis takes nothing more, and can still be listed.
      if (tenant !== DEFAULT_TENANT) await pools.flushTenant(tenant).catch(tolerateFailure);
      return listStored(redis, matches, cursor, tenant).catch(refuse);
    },

    usage: mirror.usage,
    close: upkeep.finish,
  };
}

type Copy = Omit<Stored, "bulkBytes"> & Pick<Known, "exact">;

/**
 * What should replace Redis's copy, if anything. Where neither copy was written on top of the other, one gives the pin,
 * and the restrictions of both hold.
 */
function betterCopy(ours: Known, theirs: Stored, isLost: boolean): Copy | undefined {
  if (isLost) return ours;
  if (prevails(ours, theirs)) return ours.head === theirs.head ? ours : (merged(ours, theirs) ?? ours);
  return wasSeen(ours, theirs) ? undefined : merged(theirs, ours);
}

/** Undefined if the other copy adds nothing to the winner. Of a released session, only that it is shared is left. */
function merged(winner: Stored, other: Stored): Copy | undefined {
  if (!other.record) return undefined;
  const own = winner.record ?? NO_RECORD;
  const record = givesWayToChat(winner, other.record) ? stricter(other.record, own) : stricter(own, other.record);
  return record === own ? undefined : { ...winner, record, exact: false };
}

/** A job or a child on a chat's key would have been a side call, had its replica known of the chat. */
function givesWayToChat({ head, record }: Stored, { pin }: SessionRecord): boolean {
  const isVisitor = record !== undefined && record.pin?.runKind !== "chat" && record.pin?.source !== "manual";
  return isVisitor && pin?.runKind === "chat" && pin.pinnedAt * 1000 > readHead(head).overruledAt;
}

/** An exact copy goes back under its own head, so that other replicas' copies of it stay good. */
function restoration(known: Copy, found: Stored, life: Life | undefined): Omit<Stored, "bulkBytes"> {
  const { pinnedAt, overruledAt } = readHead(known.head);
  const head = known.exact
    ? known.head
    : headAfter({
        pinnedAt,
        overruledAt: pinnedAt ? overruledAt : Math.max(overruledAt, readHead(found.head).overruledAt),
      });
  const { lastUsedAt, expiresAt } = (known.record && life) ?? known;
  return { head, record: known.record, lastUsedAt, expiresAt };
}

function slotOf({ head, record, lastUsedAt }: Stored): Slot {
  return { version: head, record, lastUsedAt };
}

function refuse(error: unknown): never {
  tolerateFailure(error);
  throw storeUnavailable();
}
