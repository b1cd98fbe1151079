/**
 * Buffers for replies, used again once sent. In a profile of warm builds, copying a prefix cost little, while
 * allocating and collecting a new buffer for each reply cost more than the build itself.
 */
const SMALLEST_BITS = 13;
const MOST_IDLE_BYTES = 16 * 2 ** 20;

const idle: Buffer[][] = [];
let idleBytes = 0;

/** Sizes are powers of two. */
function sizeClass(bytes: number): number {
  return Math.max(SMALLEST_BITS, 32 - Math.clz32(bytes - 1));
}

/** It holds an earlier reply: send only the part that you have written. */
export function takeFrame(bytes: number): Buffer {
  const bits = sizeClass(bytes);
  const frame = idle[bits]?.pop();
  idleBytes -= frame?.length ?? 0;
  return frame ?? Buffer.allocUnsafeSlow(2 ** bits);
}

export function returnFrame(frame: Buffer): void {
  if (frame.length > MOST_IDLE_BYTES / 16 || idleBytes + frame.length > MOST_IDLE_BYTES) return;
  const bits = sizeClass(frame.length);
  idle[bits] ??= [];
  idle[bits].push(frame);
  idleBytes += frame.length;
}
