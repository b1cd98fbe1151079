import { once } from "node:events";
import { createServer } from "node:http";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { describe, expect, it, onTestFinished } from "vitest";
import { createClient, PromptgateClientError } from "../../src/client/index.ts";
import { openApp } from "../support/app.ts";

async function serve(handler) {
  const server = createServer(handler).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}`;
}

describe("the client", () => {
  it.each([
    "localhost:8484",
    "127.0.0.1:8484",
    "",
    undefined,
    "http://me:secret@127.0.0.1",
    "http://127.0.0.1/?secret",
  ])("refuses the baseUrl %j at once", (baseUrl) =>
    expect(() => createClient({ baseUrl })).toThrow(/^baseUrl must be(?!.*secret)/),
  );

  it.each(["secret\nmore", "secret\u0001", "“secret”"])("refuses the token %j at once", (token) => {
    expect(() => createClient({ baseUrl: "http://127.0.0.1", token })).toThrow(/^token holds(?!.*secret)/);
  });

  it("takes a token as it is read from a file, with a line end", async () => {
    const token = "a-token-that-is-long-enough";
    const baseUrl = await (await openApp(undefined, { token })).listen();
    expect((await createClient({ baseUrl, token: `${token}\r\n` }).catalog()).agents).toContain("coder");
  });

  it("reaches each route, whatever a session's key holds", async () => {
    const token = "a-token-that-is-long-enough";
    const client = createClient({ baseUrl: `${await (await openApp(undefined, { token })).listen()}/`, token });
    const sessionKey = "agent:coder:cron:a/b?c#d %2F 한\ud83d";
    const request = { agent: "coder", sessionKey };

    expect(await client.resolve(request)).toMatchObject({ mode: "task", source: "run-kind" });
    expect(await client.build(request)).toMatchObject({ mode: "task", source: "pin", stale: false });
    expect((await client.preview(request)).sections).toContainEqual(expect.objectContaining({ id: "identity" }));
    expect(await client.pinSession(sessionKey, "minimal")).toMatchObject({ source: "manual" });
    expect(await client.getSession(sessionKey)).toMatchObject({ mode: "minimal", agent: "coder" });
    expect((await client.listSessions({ mode: "minimal", agent: undefined })).sessions).toHaveLength(1);
    expect((await client.listSessions({ mode: "full" })).sessions).toEqual([]);
    expect((await client.stats({ agent: "coder" })).modes.task.builds).toBe(1);
    expect((await client.catalog()).agents).toContain("coder");
    await client.releaseSession(sessionKey);
    await expect(client.getSession(sessionKey)).rejects.toMatchObject({ code: "unknown-session", status: 404 });
  });

  it("gives the service's refusal as a typed error", async () => {
    const client = createClient({ baseUrl: await (await openApp()).listen() });
    const error = await client.build({ agent: "coder", mode: "tiny" }).catch((thrown) => thrown);
    expect(error).toBeInstanceOf(PromptgateClientError);
    expect(error).toMatchObject({ code: "invalid-request", status: 400, issues: [{ path: "mode" }] });
  });

  it.each([".", "..", "a/../b", "a\\b"])("reaches the session %j, whose key a path cannot carry", async (key) => {
    const { listen, service } = await openApp();
    const client = createClient({ baseUrl: await listen() });
    await client.pinSession(key, "task", { tenant: "acme" });
    expect(await client.getSession(key, { tenant: "acme" })).toMatchObject({ key, mode: "task" });
    await client.releaseSession(key, { tenant: "acme" });
    expect((await service.sessions.list({ tenant: "acme" })).sessions).toEqual([]);
    await expect(client.getSession("")).rejects.toMatchObject({ code: "invalid-request", issues: [{ path: "key" }] });
  });

  it.each([
    ["never answers", () => {}, { code: "timeout", status: undefined }],
    ["stalls in the body", (_, response) => response.write("{"), { code: "timeout" }],
  ])("gives up on a server that %s", async (_name, handler, error) => {
    await expect(createClient({ baseUrl: await serve(handler), timeoutMs: 100 }).catalog()).rejects.toMatchObject(
      error,
    );
  });

  it.each([
    ["hangs up", (request) => request.socket.destroy(), { code: "unreachable", status: undefined }],
    [
      "is a failing proxy",
      (_, response) => response.writeHead(502).end("<html>"),
      { code: "invalid-reply", status: 502 },
    ],
    ["is a web page", (_, response) => response.end("<html>"), { code: "invalid-reply", status: 200 }],
    [
      "redirects",
      (_, response) => response.writeHead(307, { location: "/" }).end(),
      { code: "invalid-reply", status: 307 },
    ],
  ])("names the failure of a server that %s", async (_name, handler, error) => {
    await expect(createClient({ baseUrl: await serve(handler) }).build({ agent: "a" })).rejects.toMatchObject(error);
  });

  it("bundles for a browser with no dependency", async () => {
    const folder = fileURLToPath(new URL("../../src/client", import.meta.url));
    const options = { absWorkingDir: folder, entryPoints: ["index.ts"], platform: "browser" };
    const { metafile } = await build({ ...options, bundle: true, write: false, metafile: true });
    const inputs = Object.keys(metafile.inputs);
    expect(inputs).toContain("transport.ts");
    expect(inputs.filter((path) => /^\.\.\/(?!conversation)/.test(path))).toEqual(["../contract/tool-shapes.ts"]);
  });
});
