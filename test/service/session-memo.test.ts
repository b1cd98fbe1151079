import { expect, it } from "vitest";
import { createSessionMemo } from "../../src/service/session-memo.ts";

/** A layer of one long section, and a short one after it. */
function entryOf(long: string, short: string) {
  const text = `${long}\n\n${short}`;
  const parts = [
    { id: "long", reason: "included", start: 0, end: long.length },
    { id: "short", reason: "included", start: long.length + 2, end: text.length },
  ];
  return { serial: 1, layer: { hash: "", text, parts, warnings: [], count: undefined }, matter: {} };
}

const fileOf = (index: number) => `${index}`.padEnd(10_000, ".");
const keys = Array.from({ length: 100 }, (_, index) => index);
const kept = (memo) => keys.filter((key) => memo.get(`${key}`));

it("keeps a hundred sessions in the room of three texts, if they share one", () => {
  const memo = createSessionMemo({ ownBytes: 1e6, sharedBytes: 100_000 });
  for (const key of keys) memo.keep(`${key}`, entryOf(fileOf(0), `cwd ${key}`));
  expect(keys.map((key) => memo.get(`${key}`)?.layer.text)).toEqual(keys.map((key) => `${fileOf(0)}\n\ncwd ${key}`));
});

it("drops the oldest sessions when their texts differ", () => {
  const memo = createSessionMemo({ ownBytes: 1e6, sharedBytes: 100_000 });
  for (const key of keys) memo.keep(`${key}`, entryOf(fileOf(key), "cwd"));
  expect(kept(memo)).toEqual([97, 98, 99]);
});

it("gets back the room of an entry that is replaced, or too large to keep", () => {
  const memo = createSessionMemo({ ownBytes: 5000, sharedBytes: 100_000 });
  for (const key of keys) {
    memo.keep("0", entryOf(fileOf(key), "cwd"));
    memo.keep("1", { ...entryOf(fileOf(-key), "cwd"), matter: { large: fileOf(0) } });
  }
  memo.keep("2", entryOf(fileOf(2), "cwd"));
  expect(kept(memo)).toEqual([0, 2]);
});
