import * as fc from "fast-check";
import { expect, it } from "vitest";
import { LIMITS } from "../../src/contract/limits.ts";
import { readJson } from "../../src/ui/preview/json-text.ts";
import { readTools, toolsByName } from "../../src/ui/preview/tool-list.ts";

const [a, b] = ["a", "b"].map((name) => ({ name, description: "One, two." }));
const [jsonA, jsonB] = [a, b].map((tool) => JSON.stringify(tool));

it.each([
  ["names with commas or line breaks", " a,\r\nb ,", ["a", "b"]],
  ["names in quotes", '"a", "b"', ["a", "b"]],
  ["a list", `[${jsonA}, "b"]`, [a, "b"]],
  ["a list from a web page", `\ufeff[\r\n\u00a0\u00a0${jsonA},\r\n],`, [a]],
  ["one definition", jsonA, [a]],
  ["definitions without their brackets", `${jsonA},\n${jsonB}, // more`, [a, b]],
  ["a request, or an MCP listing", `{"model": "m", "tools": [${jsonA}]}`, [a]],
])("reads %s", (_, text, tools) => {
  expect(readTools(text, new Map())).toEqual({ tools });
});

it("names the tools of every provider's shape", () => {
  const tools = [
    { type: "function", function: a },
    { functionDeclarations: [b, { name: "c" }] },
    { toolSpec: { name: "d" } },
  ];
  expect([...toolsByName(tools).keys()]).toEqual(["a", "b", "c", "d"]);
});

it("gives a name to whatever is pasted, for the service to refuse", async () => {
  const field = fc.constantFrom("name", "type", "function", "functionDeclarations", "function_declarations");
  const entry = fc.oneof(fc.jsonValue(), fc.dictionary(field, fc.oneof(fc.jsonValue(), fc.constant({ toString: 1 }))));
  const property = fc.property(fc.array(entry), (tools) => {
    const read = readTools(JSON.stringify(tools), new Map());
    expect([...toolsByName(read.tools).keys()].every((name) => typeof name === "string")).toBe(true);
  });
  await fc.assert(property, { seed: 1, numRuns: 300 });
});

it("refuses a text that is too long or too deep, and says which", () => {
  expect(readJson(" ".repeat(LIMITS.bodyBytes + 1)).fault.message).toContain("longer than");
  expect(readJson("[".repeat(100_000)).fault.message).toContain("nested");
});
