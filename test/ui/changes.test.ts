import * as fc from "fast-check";
import { expect, it } from "vitest";
import { changesBetween } from "../../src/ui/preview/changes.ts";

it("loses no line of either text", async () => {
  const text = fc.string({ unit: fc.constantFrom("a\n", "b\n", "c\n", "d", "\n"), maxLength: 30 });
  const property = fc.property(text, text, (before, after) => {
    const without = (...kinds: string[]) =>
      changesBetween(before, after)
        .flatMap((stretch) => (kinds.includes(stretch.kind) ? [] : stretch.lines))
        .join("");
    expect(without("added", "arrived").trimEnd()).toBe(before.trimEnd());
    expect(without("removed", "left").trimEnd()).toBe(after.trimEnd());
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

it("takes a line for moved whatever its bullet, heading level or layer, but not a tag that both texts use", () => {
  const [before, after] = ["## Rules\n* Never pay.\n</file>\nBe brief.", "# Rules"];
  const kinds = changesBetween(before, after, { before, after: `${after}\n- Never pay.\n</file>` });
  expect(kinds).toEqual([
    { kind: "left", lines: ["## Rules\n", "* Never pay.\n"] },
    { kind: "removed", lines: ["</file>\n", "Be brief.\n\n"] },
    { kind: "arrived", lines: ["# Rules\n\n"] },
  ]);
});
