import { execFileSync, spawnSync } from "node:child_process";
import { appendFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { sha256Of } from "../../src/access/grant.ts";
import { openAccess } from "../../src/access/live.ts";
import { eventually } from "../sessions/harness.ts";
import { tempFolder } from "../support/catalog.ts";
import { CLI, launchServer, postJson } from "../support/launch.ts";
import { startServer } from "../support/server.ts";
import { accessFile, accessText, openPlatform } from "./harness.ts";

const HASH = sha256Of("secret");
const ENTRY = `- name: acme\n  sha256: ${HASH}\n  tenant: acme\n  agents: [acme-*]\n  can: [build]\n`;

function open(text, options = {}) {
  const file = join(tempFolder({ "access.yaml": text }), "access.yaml");
  const access = openAccess({ access: file, ...options });
  onTestFinished(access.close);
  return { file, access };
}

it.each([
  ["a BOM and CRLF", `\uFEFF${ENTRY.replaceAll("\n", "\r\n")}`],
  ["CR", ENTRY.replaceAll("\n", "\r")],
  ["a hash in capitals", ENTRY.replace(HASH, HASH.toUpperCase())],
  ["JSON", JSON.stringify([{ name: "acme", sha256: HASH, tenant: "acme", agents: ["acme-*"], can: ["build"] }])],
])("reads a file with %s", (_, text) => {
  expect(open(text).access.grantFor("secret")).toMatchObject({ name: "acme", tenant: "acme", can: ["build"] });
});

it.each([
  [ENTRY.replace("tenant: acme", "tenant:"), /:3: 0\.tenant/],
  [ENTRY.replace("tenant: acme", "tenant: 0123"), /:3: 0\.tenant.*quotes/],
  [ENTRY.replace("tenant:", "tennant:"), /:3: 0\.tennant: is not a known field/],
  [ENTRY.replace("[acme-*]", ""), /:4: 0\.agents/],
  [ENTRY.replace("[build]", "[write]"), /:5: .*"write" is not one of build, read, pin/],
  [ENTRY.replace(HASH, "secret"), /:2: .*and not the token$/],
  [ENTRY.replace(HASH, sha256Of("")), /:2: .*empty token/],
  [ENTRY + ENTRY.replace("name: acme", "name: twin"), /:7: twin has the same token as acme/],
  [ENTRY.replace(HASH, sha256Of("whole")), /:2: acme has the same token as PROMPTGATE_TOKEN/],
  [ENTRY.replaceAll("\n  ", "\n\t"), /:2: .*not with a tab/],
  [`tokens:\n${ENTRY}`, /must be a list/],
  [ENTRY.replace("[build]", `[pg_${"A".repeat(43)}]`), /"pg_…" is not one of/],
])("refuses a faulty file, and names the line: %#", (text, message) => {
  expect(() => open(text, { token: "whole" })).toThrow(message);
});

it("gives a token no more than its entry says, wherever the file is cut short", () => {
  const text = accessText([{ name: "secret", tenant: "acme-eu", agents: ["acme-*"], can: ["build"] }]);
  const accepted = Array.from(text, (_, end) => end).filter((end) => {
    try {
      return open(text.slice(0, end)).access.grantFor("secret") !== undefined;
    } catch {
      return false;
    }
  });
  expect(accepted).toEqual([text.trimEnd().length]);
});

describe("while it runs", () => {
  it("takes no file that is still being written", () => {
    vi.useFakeTimers({ toFake: ["setInterval", "clearInterval"] });
    onTestFinished(() => void vi.useRealTimers());
    const { file, access } = open("");
    for (const part of [`- name: a\n  can: [build]\n  sha256: ${HASH}\n`, "  tenant: a", "cme\n"]) {
      appendFileSync(file, part);
      vi.advanceTimersToNextTimer();
      expect(access.grantFor("secret")).toBeUndefined();
    }
  });

  it("keeps the last good tokens through a broken or missing file, and lets nobody in with an empty one", async () => {
    const { as, access } = await openPlatform([{ name: "good" }]);
    const statuses = () =>
      Promise.all(["good", "next", undefined].map(async (token) => (await as(token)("GET", "/stats")).status));
    const failing = async () => /^promptgate_access_failing (\d)/m.exec((await as("good")("GET", "/metrics")).body)[1];
    for (const damage of [() => writeFileSync(access, `${accessText([{ name: "next" }])}- [`), () => rmSync(access)]) {
      damage();
      await eventually(failing).toBe("1");
      expect(await statuses()).toEqual([200, 401, 401]);
      writeFileSync(access, accessText([{ name: "good" }]));
      await eventually(failing).toBe("0");
    }
    writeFileSync(access, "# Nobody.\n");
    await eventually(statuses).toEqual([401, 401, 401]);
  });
});

describe("a real process", () => {
  const run = (...args) => spawnSync(process.execPath, [CLI, ...args], { encoding: "utf8" });

  it("takes the token that `promptgate token` made until its entry is removed, and logs only its name", async () => {
    const file = join(tempFolder({ "access.yaml": accessText([{ name: "other" }]).trimEnd() }), "access.yaml");
    const server = await startServer(["--access", file, "--log-level", "trace"]);
    const { stdout, stderr } = run(
      "token",
      "--name",
      "007: ops",
      "--tenant",
      "0123",
      "--agents",
      "*,x",
      "--can",
      "build,read",
    );
    const [token] = /pg_\S+/.exec(stderr);
    const headers = { authorization: `Bearer ${token}` };
    const status = async () => (await postJson(`${server.url}/build`, { agent: "coder" }, headers)).status;
    expect(await status()).toBe(401);
    appendFileSync(file, stdout);
    await eventually(status).toBe(200);
    expect(await (await fetch(`${server.url}/stats`, { headers })).json()).toMatchObject({ tenant: "0123" });
    writeFileSync(file, accessText([{ name: "other" }]));
    await eventually(status).toBe(401);
    await server.stop("SIGINT");
    expect(server.output()).toContain('"caller":"007: ops"');
    expect(server.output() + stdout).not.toContain(token);
  });

  it("does not start with a faulty or missing file, and `check` says the same", async () => {
    const broken = accessFile([{ name: "a", can: ["fly"] }]);
    for (const [file, cause] of [
      [broken, /:3: 0\.can\.0/],
      [`${broken}.gone`, /is not a file/],
    ]) {
      await expect(launchServer(["--access", file])).rejects.toThrow(cause);
      expect(run("check", "--access", file)).toMatchObject({ status: 1, stdout: expect.stringMatching(cause) });
    }
  });

  it("makes no token from flags that the file would refuse", () => {
    expect(run("token", "--name", "a", "--tenant", "")).toMatchObject({
      status: 2,
      stdout: "",
      stderr: expect.stringContaining("--tenant"),
    });
    const { token, entry } = JSON.parse(execFileSync(process.execPath, [CLI, "token", "--name", "a", "--json"]));
    expect(entry).toEqual({ name: "a", sha256: sha256Of(token), can: ["build"] });
  });
});

it("allows an address off loopback", async () => {
  const { unsafeSetting } = await import("../../src/http/server.ts");
  expect(unsafeSetting({ host: "0.0.0.0", access: "access.yaml", readToken: "reader" })).toBeUndefined();
});
