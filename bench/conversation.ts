/** What `prepare` takes as a history grows, in the library and through the client. */
import { createClient } from "../dist/client/index.js";
import { createPromptgate, type Gate } from "../dist/service/index.js";
import { launchServer } from "../test/support/launch.ts";
import { prose } from "./support/corpus.ts";
import { MODEL, sizedCatalog, TOOLS } from "./support/fixtures.ts";
import { race, table } from "./support/report.ts";

const tools = TOOLS.map((name, n) => ({ name, description: prose(1000, n), input_schema: { type: "object" } }));
const requestAt = (n: number) =>
  ({
    agent: "kb20",
    sessionKey: "agent:bench:main",
    model: MODEL,
    format: "anthropic",
    tools,
    context: { now: `09:00:00.${n}` },
  }) as const;

/** Talks until the history has this many messages of 500 bytes, and gives the call that would come next. */
async function nextCall(gate: Gate, length: number) {
  const said = (role: "user" | "assistant", n: number) => ({
    role,
    content: [{ type: "text", text: prose(500, n).slice(0, 500) }],
  });
  let messages = [said("user", 0)];
  let step = await gate.prepare(requestAt(0), messages);
  while (messages.length + 2 < length) {
    messages.push(said("assistant", messages.length), said("user", messages.length + 1));
    step = await gate.prepare(requestAt(messages.length), messages, step.state);
  }
  // As they would come from a database.
  messages = JSON.parse(JSON.stringify([...messages, said("assistant", 1), said("user", 2)]));
  const state = JSON.parse(JSON.stringify(step.state));
  const call = (n: number) => gate.prepare(requestAt(n), messages, state);
  const { request, reply } = await call(0);
  if (!reply.continued) throw new Error("The conversation did not go on.");
  return { call, request };
}

export async function prepare(): Promise<void> {
  const templates = sizedCatalog(20);
  const gate = await createPromptgate({ templates });
  await using server = await launchServer(["--templates", templates]);
  const client = createClient({ baseUrl: server.url });
  const row = table(
    "A continued `prepare` with a 20 KB prompt and ten definitions, µs a call",
    ...["Messages", "Library", "Client", "The client's `build` alone", "`JSON.stringify` of the request"],
  );
  for (const length of [10, 100, 1000]) {
    const [own, remote] = [await nextCall(gate, length), await nextCall(client, length)];
    row(
      length,
      ...(await race(
        own.call,
        remote.call,
        (n) => client.build(requestAt(n)),
        () => JSON.stringify(own.request),
      )),
    );
  }
  await gate.close();
}
