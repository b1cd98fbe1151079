import { expect, it } from "vitest";
import { createClient } from "../../src/client/index.ts";
import { eventually } from "../sessions/harness.ts";
import { openApp } from "../support/app.ts";

const usage = { input_tokens: 10 };

async function connect() {
  const baseUrl = await (await openApp()).listen();
  const line = { isDown: false, posts: 0, errors: [] };
  const client = createClient({
    baseUrl,
    fetch(url, init) {
      if (url.endsWith("/usage")) line.posts++;
      return line.isDown ? Promise.reject(new TypeError()) : fetch(url, init);
    },
    onUsageError(error) {
      line.errors.push(error.message);
      throw error;
    },
  });
  const reply = await client.build({ agent: "coder" });
  return { client, line, reply, counted: async () => (await client.stats()).bill.reported };
}

it("sends reports later and in batches, as they were when they were made", async () => {
  const { client, line, reply, counted } = await connect();
  const reused = { ...usage };
  for (let n = 0; n < 250; n++) expect(client.reportUsage(reply, reused)).toBeUndefined();
  reused.input_tokens = 99;
  expect(line.posts).toBe(0);
  await eventually(counted).toMatchObject({ calls: 250, tokens: { plain: 2500 } });
  expect(line.posts).toBe(3);
});

it("never throws, and loses no good report to a bad one", async () => {
  const { client, line, reply, counted } = await connect();
  const circular = {};
  circular.self = circular;
  for (const each of [usage, { tokens: 1 }, circular, undefined, usage, { input_tokens: -1 }])
    client.reportUsage(reply, each);
  client.reportUsage(undefined, usage);
  client.reportUsage({}, usage);
  await client.close();
  expect((await counted()).calls).toBe(2);
  expect(line.errors).toContainEqual(expect.stringMatching(/^reports\.\d\.usage/));
});

it("keeps a bounded number through an outage, and sends them at closing", async () => {
  const { client, line, reply, counted } = await connect();
  line.isDown = true;
  for (let n = 0; n < 10_500; n++) client.reportUsage(reply, usage);
  await client.close();
  line.isDown = false;
  await client.close();
  expect((await counted()).calls).toBe(10_000);
});
