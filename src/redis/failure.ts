export class RedisFailure extends Error {
  /** One word, such as `ECONNREFUSED` or `OOM`. Redis's own message may quote a password or a prompt. */
  readonly code: string;
  /** For `MOVED` and `ASK`: the key's slot, and the cluster node that has the key. */
  readonly redirect: { slot: number; address: string } | undefined;

  constructor(code: string, redirect?: RedisFailure["redirect"]) {
    super(code);
    this.code = code;
    this.redirect = redirect;
  }
}

/** There is no connection to send a command on. It is made once, since every call of an outage meets it. */
export const OFFLINE = new RedisFailure("OFFLINE");

/** For a `catch` that can do without Redis, but should hide no other fault. */
export function tolerateFailure(error: unknown): void {
  if (!(error instanceof RedisFailure)) throw error;
}

/** Like `Promise.all`, but it rejects only when all have ended, so that one shard's failure cuts short no other's work. */
export async function finishAll(jobs: Promise<unknown>[]): Promise<void> {
  await Promise.allSettled(jobs);
  await Promise.all(jobs);
}
