import { describe, expect, it } from "vitest";
import { parseModelTable, parseToolTable } from "../../src/catalog/tables.ts";

const tools = (text) => parseToolTable([{ file: "tools.yaml", text }]);
const models = (text) => parseModelTable([{ file: "models.yaml", text }], []);

describe("a table as people type it is read as the clean one", () => {
  it.each([
    "shell:\n  - box, run_box",
    "shell:\n  - box,run_box,",
    "shell: [box，run_box]",
    "shell: [box; run_box]",
    "shell: [“box”, ‘run_box’]",
    'shell:\n  - “ box ”, "run_box"',
  ])("%j", (text) => {
    expect(tools(text)).toEqual(tools("shell: [box, run_box]"));
    expect([...tools(text).tools.keys()]).toEqual(["box", "run_box"]);
  });

  it.each([
    ["aliases:\n  “prod”: ‘gpt-5.6’", "aliases:\n  prod: gpt-5.6"],
    ["aliases:\n  prod, stage: gpt-5.6", "aliases:\n  prod: gpt-5.6\n  stage: gpt-5.6"],
    ["models:\n  „mine“: { cacheRead: 0.5 }", "models:\n  mine: { cacheRead: 0.5 }"],
    ["gateways:\n  a/，b/: { cacheKey: true }", "gateways:\n  a/: { cacheKey: true }\n  b/: { cacheKey: true }"],
    ["models:\n  mine: { cacheMinimum: 1.024 }", "models:\n  mine: { cacheMinimum: 1024 }"],
    ["models:\n  mine: { cacheMinimum: 2.000 }", "models:\n  mine: { cacheMinimum: 2000 }"],
    ["models:\n  mine: { cacheMinimum: 99.5 }", "models:\n  mine: { cacheMinimum: 100 }"],
    [
      "models:\n  mine: { longLifetime: 3.600, longWrite: 1.250 }",
      "models:\n  mine: { longLifetime: 3600, longWrite: 1.25 }",
    ],
    ["aliases:\n  “a”,“b”: gpt-5.6,\n  c;d: o3", "aliases: { a: gpt-5.6, b: gpt-5.6, c: o3, d: o3 }"],
    ["gateways:\n  a/,b/: {}", "gateways: { a/: {}, b/: {} }"],
  ])("%j", (typed, clean) => {
    expect(models(typed)).toEqual(models(clean));
  });
});

it("keeps a model that a router writes as provider,model in one piece", () => {
  expect(models("aliases:\n  volcengine,doubao: gpt-5.6").aliases.size).toBe(1);
});
