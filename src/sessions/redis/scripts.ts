/** The atomic steps on a session's hash, whose fields are `format`, `head`, `used`, `core` and `bulk`. */
import { lua } from "../../redis/connection.ts";
import { FORMAT } from "./format.ts";

/** Stands for the head of a record in a newer format, which is neither read nor written over. */
export const FOREIGN = "foreign";

/** A key of another type, or with a broken format or head, counts as holding nothing. */
const OPEN = `
local key = KEYS[1]
local found = redis.pcall('HMGET', key, 'format', 'head', 'used')
local head, used = '', tonumber(found[3]) or 0
local format = found[1] and tonumber(found[1]:match('^%d+$') or '') or 0
if format > ${FORMAT} then
  head = '${FOREIGN}'
elseif format > 0 then
  head = found[2] and #found[2] <= 50 and found[2]:match('^%d+ %d+ %d+$') or ''
end
local written, pinnedAt = head:match('^(%d+) (%d+)')
local pinned = pinnedAt and pinnedAt ~= '0'
`;

/**
 * Takes the head that the caller has, a time of use, and a lifetime (0 for no use). Gives head, time of use and
 * lifetime, then format, core and bulk unless the caller has them. A full Redis refuses the renewal, but still answers.
 */
export const READ = lua(`${OPEN}
local ttl = redis.call('PTTL', key)
if not pinned then return {head, '0', ttl} end
if ARGV[3] ~= '0' then
  if tonumber(ARGV[2]) > used then
    found[3] = ARGV[2]
    redis.pcall('HSET', key, 'used', ARGV[2])
  end
  if tonumber(ARGV[3]) > ttl then
    ttl = tonumber(ARGV[3])
    redis.pcall('PEXPIRE', key, ARGV[3])
  end
end
if head == ARGV[1] then return {head, found[3], ttl} end
return {head, found[3], ttl, format, unpack(redis.call('HMGET', key, 'core', 'bulk'))}
`);

/** Takes the expected head, the new one, time of use, lifetime, core and bulk. Gives the new head, or null. */
export const WRITE = lua(`${OPEN}
if head ~= ARGV[1] then return false end
local time = redis.call('TIME')
local now = math.max(time[1] * 1000000 + time[2], (tonumber(written) or 0) + 1)
head = ARGV[2]:gsub('%*', string.format('%.0f', now))
if found.err then redis.call('DEL', key) end
redis.call('HSET', key, 'format', '${FORMAT}', 'head', head, 'used', ARGV[3], 'core', ARGV[5], 'bulk', ARGV[6])
redis.call('PEXPIRE', key, ARGV[4])
return head
`);

/** Gives format, core and time of use, or null if there is no pin. */
export const DESCRIBE = lua(`${OPEN}
return pinned and {format, unpack(redis.call('HMGET', key, 'core', 'used'))}
`);

/** Takes what to drop (`pin`, `release` or `bulk`) and a time. A key that was used after that time is spared. */
export const EVICT = lua(`${OPEN}
if not pinnedAt or used > tonumber(ARGV[2]) then return end
if ARGV[1] == (pinned and 'pin' or 'release') then
  redis.call('DEL', key)
elseif ARGV[1] == 'bulk' and pinned then
  redis.call('HDEL', key, 'bulk')
  redis.call('HSET', key, 'head', string.format('%.0f', written + 1) .. head:sub(#written + 1))
end
`);
