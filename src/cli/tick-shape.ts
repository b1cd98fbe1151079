import { createHook } from "node:async_hooks";

const kept: object[] = [];

/**
 * Keeps one of `process.nextTick`'s records alive. If a full collection finds none, as those during start-up do, V8
 * forgets their shape and makes each later one the slow way, which was 6% of a warm build's profile on Node 20.
 */
export function keepTickShape(): void {
  const hook = createHook({ init: (_id, _type, _trigger, record) => kept.push(record) }).enable();
  process.nextTick(() => {});
  hook.disable();
}
