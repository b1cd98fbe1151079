import { execFileSync } from "node:child_process";
import * as fc from "fast-check";
import { expect, it } from "vitest";
import { curlCommand } from "../../src/ui/preview/curl.ts";

const unit = fc.oneof(
  fc.constantFrom(..."'\"\\$`!;&|(){} \n\r\x15\x7f\x9b\u202e"),
  fc.string({ unit: "binary", maxLength: 1 }),
);

it("hands curl any text unchanged, in characters that a terminal only prints", async () => {
  const models = await fc.sample(fc.string({ unit }), { seed: 1, numRuns: 200 });
  const url = "http://127.0.0.1/it's/$HOME/preview";
  const script = models.map((model) => curlCommand(url, { model }, true)).join("\n");
  expect(script).toMatch(/^[ -~\n]*$/);

  const input = `curl() { printf '%s\\t' "$@"; echo; }\n${script}`;
  const output = execFileSync("sh", {
    input,
    encoding: "utf8",
    env: { PATH: process.env.PATH, PROMPTGATE_TOKEN: "a b" },
  });
  const calls = output
    .trimEnd()
    .split("\t\n")
    .map((line) => line.split("\t"));
  expect(calls.map((args) => [...args.slice(0, -1), JSON.parse(args.at(-1) ?? "")])).toEqual(
    models.map((model) => [
      "-sS",
      url,
      "-H",
      "authorization: Bearer a b",
      "-H",
      "content-type: application/json",
      "-d",
      { model },
    ]),
  );
});

it("sends no token where the page needed none", () => {
  expect(curlCommand("http://127.0.0.1/preview", {}, false)).not.toContain("authorization");
});
