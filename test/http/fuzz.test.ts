/** Every route, with requests drawn from its own OpenAPI schema and now and then spoiled. */
import { readFileSync } from "node:fs";
import * as fc from "fast-check";
import { expect, it } from "vitest";
import * as replies from "../../src/contract/replies.ts";
import * as stats from "../../src/contract/stats.ts";
import { openApp } from "../support/app.ts";

const api = JSON.parse(readFileSync(new URL("../../openapi/openapi.json", import.meta.url), "utf8"));
const nameOf = (schema) => schema.$ref.split("/").at(-1);

const FRAGMENTS = [
  "a",
  "# Safety\n",
  "\r\n",
  "---\n",
  "<!-- modes: full -->\n",
  "```",
  "{{ x }}",
  "{%",
  "</file>",
  "@../x.md ",
  ":",
  "/",
  "%",
  " ",
  "😀",
  "\ud83e",
  "\0",
  "__proto__",
  "constructor",
];
const anyText = fc.string({ unit: fc.constantFrom(...FRAGMENTS), minLength: 1 });
const KEYS = ["agent:a:main", "agent:a:group:1", "cron:j", "k"];
/** Values that get a request past the look-ups, by the name of the field. */
const LIKELY = {
  agent: ["assistant", "coder"],
  role: ["explorer", "general", null, null],
  parent: [KEYS[0], null, null, null],
  known: [null],
  tenant: ["acme", "a:b"],
  omit: ["style", "identity"],
  sessionKey: KEYS,
  key: KEYS,
  path: ["AGENTS.md", "a/CLAUDE.md", "SOUL.md", "MEMORY.md", "HEARTBEAT.md", "x.md"],
  model: ["gpt-5.6", "claude-opus-5-5"],
  tools: ["read", "Bash", "edit", "skill_search"],
  name: ["read", "one", "two"],
  variants: ["claude", "gpt"],
};
const mostly = (usual, rare, weight) => fc.oneof({ arbitrary: usual, weight }, { arbitrary: rare, weight: 1 });

function arbitrary(schema, field) {
  if (schema.$ref) return arbitrary(api.components.schemas[nameOf(schema)], field);
  if (schema.anyOf) return fc.oneof(...schema.anyOf.map((option) => arbitrary(option, field)));
  if (Array.isArray(schema.type)) return fc.oneof(...schema.type.map((type) => arbitrary({ ...schema, type }, field)));
  return mostly(wellTyped(schema, field), fc.jsonValue({ maxDepth: 2 }), 200);
}

function wellTyped(schema, field) {
  if (schema.enum) return fc.constantFrom(...schema.enum);
  if (schema.type === "string") return LIKELY[field] ? mostly(fc.constantFrom(...LIKELY[field]), anyText, 12) : anyText;
  if (schema.type === "integer") return fc.integer({ min: schema.minimum ?? 0, max: Math.min(schema.maximum, 3000) });
  if (schema.type === "number") return fc.double({ noNaN: true, noDefaultInfinity: true });
  if (schema.type === "boolean") return fc.boolean();
  if (schema.type === "array")
    return fc.array(arbitrary(schema.items, field), { minLength: schema.minItems ?? 0, maxLength: 3 });
  if (schema.type !== "object") return fc.constant(null);
  if (!schema.properties) return fc.dictionary(anyText, arbitrary(schema.additionalProperties), { maxKeys: 3 });
  const fields = Object.entries(schema.properties).map(([name, it]) => [name, arbitrary(it, name)]);
  return fc.record(Object.fromEntries(fields), { requiredKeys: schema.required ?? [] });
}

const operations = Object.entries(api.paths).flatMap(([path, methods]) =>
  Object.entries(methods).map(([method, it]) => [method, path, it]),
);

it.each(operations)(
  "answers whatever is sent to %s %s with its own schema, or a coded 4xx",
  async (method, path, operation) => {
    const { app, post } = await openApp();
    for (const tenant of [undefined, ...LIKELY.tenant])
      await post("/build", { agent: "assistant", tenant, sessionKey: KEYS[0] });
    const parameters = operation.parameters ?? [];
    const body = operation.requestBody?.content["application/json"].schema;
    const calls = fc.record({
      values: fc.record(Object.fromEntries(parameters.map(({ name, schema }) => [name, arbitrary(schema, name)])), {
        requiredKeys: parameters.filter(({ required }) => required).map(({ name }) => name),
      }),
      payload: body ? arbitrary(body).map((value) => JSON.stringify(value)) : fc.constant(undefined),
    });
    const success = operation.responses[200]?.content["application/json"]?.schema;
    let successes = 0;

    const property = fc.property(calls, async ({ values: { key, ...query }, payload }) => {
      if (key !== undefined && !path.includes("{key}")) query.key = key;
      const spell = (value) => (typeof value === "string" ? value : JSON.stringify(value ?? null)).toWellFormed();
      const url = `${path.replace("{key}", encodeURIComponent(spell(key)))}?${new URLSearchParams(Object.entries(query).map(([name, it]) => [name, spell(it)]))}`;
      const reply = await app.inject({
        method,
        url,
        payload,
        headers: payload ? { "content-type": "application/json" } : {},
      });
      expect(reply.statusCode, reply.body).toBeLessThan(500);
      if (reply.statusCode >= 400) replies.ErrorReply.parse(reply.json());
      else successes++;
      if (reply.statusCode === 200 && success) ({ ...replies, ...stats })[nameOf(success)].parse(reply.json());
      // JSON.stringify writes half a surrogate pair, and nothing else in that range, as an escape.
      expect(reply.body).not.toMatch(/(?<!\\)(?:\\\\)*\\ud[89a-f]/);
    });
    const numRuns = Number(process.env.FUZZ_RUNS ?? (body ? 400 : parameters.length > 0 ? 100 : 10));
    await fc.assert(property, { seed: 5, numRuns });
    expect(successes).toBeGreaterThan(numRuns / 20);
  },
);
