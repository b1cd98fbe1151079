import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";

setFlagsFromString("--expose-gc");
const collect = runInNewContext("gc");

function megabytesHeld() {
  collect();
  collect();
  const { heapUsed, external } = process.memoryUsage();
  return (heapUsed + external) / 2 ** 20;
}

/** How much more memory is in use after `action` than before it, once garbage is collected. */
export async function megabytesKeptBy(action: () => Promise<unknown>) {
  const before = megabytesHeld();
  await action();
  return megabytesHeld() - before;
}
