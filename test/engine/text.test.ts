import * as fc from "fast-check";
import { expect, it } from "vitest";
import { normalizeLines, oneLine } from "../../src/engine/text.ts";

/** Long enough to be worked on in several stretches, with a seam at every kind of place. */
const text = fc
  .tuple(
    fc.string({ unit: fc.constantFrom("a", " ", "\t", "\r", "\n", "\u0085"), maxLength: 12 }),
    fc.constantFrom(1, 7000),
  )
  .map(([unit, count]) => unit.repeat(count));
const holds = (check) => fc.assert(fc.property(text, check), { seed: 1, numRuns: 300 });

it("ends each line in a bare line feed", async () => {
  await holds((sent) => {
    const lines = sent.split(/\r\n|\r|\n/).map((line) => line.trimEnd());
    expect(normalizeLines(sent) === lines.join("\n")).toBe(true);
  });
});

it("joins the lines of a value with single spaces", async () => {
  await holds((sent) => {
    const lines = sent.split(/[\r\n\u0085]/).flatMap((line) => line.trim() || []);
    expect(oneLine(sent) === lines.join(" ")).toBe(true);
  });
});
