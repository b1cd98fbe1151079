import { expect, it } from "vitest";
import { ERROR_STATUS, SECTION_REASONS, WARNING_CODES } from "../../src/contract/codes.ts";
import * as replies from "../../src/contract/replies.ts";
import * as requests from "../../src/contract/requests.ts";
import { EXAMPLES } from "../../src/http/examples.ts";
import { openApp } from "../support/app.ts";

async function servedDocument() {
  return (await (await openApp()).app.inject("/openapi.json")).json();
}

it("keeps openapi/openapi.json equal to what is served (npm run openapi writes it again)", async () => {
  await expect(`${JSON.stringify(await servedDocument(), null, 2)}\n`).toMatchFileSnapshot(
    "../../openapi/openapi.json",
  );
});

it("has no reference that leads nowhere", async () => {
  const document = await servedDocument();
  const targets = [...JSON.stringify(document).matchAll(/"\$ref":"([^"]+)"/g)].map(([, target]) => target);
  expect(targets.length).toBeGreaterThan(20);
  const names = Object.keys(document.components.schemas).map((name) => `#/components/schemas/${name}`);
  expect(targets.filter((target) => !names.includes(target))).toEqual([]);
});

it("spells out the closed lists", async () => {
  const { schemas } = (await servedDocument()).components;
  expect(schemas.ErrorReply.properties.code.enum).toEqual(Object.keys(ERROR_STATUS));
  expect(schemas.Warning.properties.code.enum).toEqual(WARNING_CODES);
  expect(schemas.SectionReport.properties.reason.enum).toEqual(SECTION_REASONS);
});

it.each(Object.entries(EXAMPLES))("has examples of %s that fit the schema", (name, examples) => {
  const schema = { ...replies, ...requests }[name];
  for (const example of examples) expect(schema.parse(example)).toEqual(example);
});

it("builds each example request without a warning", async () => {
  const { post } = await openApp();
  for (const example of EXAMPLES.BuildRequest) expect((await post("/build", example)).json().warnings).toEqual([]);
});
