import * as fc from "fast-check";
import { expect, it } from "vitest";
import { changesBetween } from "../../src/ui/preview/changes.ts";

it("loses no line of either text", async () => {
  const text = fc.string({ unit: fc.constantFrom("a\n", "b\n", "c\n", "d", "\n"), maxLength: 30 });
  const property = fc.property(text, text, (before, after) => {
    const without = (kind: string) =>
      changesBetween(before, after)
        .flatMap((stretch) => (stretch.kind === kind ? [] : stretch.lines))
        .join("");
    expect(without("added").trimEnd()).toBe(before.trimEnd());
    expect(without("removed").trimEnd()).toBe(after.trimEnd());
  });
  await fc.assert(property, { seed: 1, numRuns: 500 });
});

it("keeps a dropped section in one piece, and what is around it as the same", () => {
  expect(changesBetween("one\n\n# Style\n\nBe brief.\n\ntwo\n\nold", "one\n\nnew\n\ntwo")).toEqual([
    { kind: "same", lines: ["one\n\n"] },
    { kind: "removed", lines: ["# Style\n\n", "Be brief.\n\n"] },
    { kind: "added", lines: ["new\n\n"] },
    { kind: "same", lines: ["two\n\n"] },
    { kind: "removed", lines: ["old\n\n"] },
  ]);
});
