import { readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { openApp } from "../support/app.ts";
import { tempFolder, writeFiles } from "../support/catalog.ts";

async function scrape(app) {
  const { body } = await app.inject("/metrics");
  const samples = [...body.matchAll(/^promptgate_(.+) (\S+)$/gm)];
  return Object.fromEntries(samples.map(([, name, value]) => [name, Number(value)]));
}

describe("/metrics", () => {
  it("counts builds, tokens, memo hits, changes, pins and latency, the same at each scrape", async () => {
    const { app, post, service } = await openApp(undefined, { maxPins: 2 });
    const beat = { agent: "assistant", runKind: "heartbeat" };
    const { tokens } = (await post("/build", beat)).json();
    await post("/build", beat);
    for (const tools of [["read"], ["exec"]]) await post("/build", { agent: "coder", sessionKey: "a", tools });
    for (const sessionKey of ["b", "c"]) await post("/resolve-mode", { agent: "coder", sessionKey });
    await post("/build", {});

    const expected = {
      'builds_total{agent="assistant",mode="minimal"}': 2,
      'tokens_total{agent="assistant",mode="minimal"}': 2 * tokens.total,
      'tokens_saved_total{agent="assistant",mode="minimal"}': (await service.stats()).modes.minimal.tokensSaved,
      'memo_hits_total{agent="assistant",mode="minimal"}': 1,
      'prefix_changes_total{cause="tools"}': 1,
      'request_duration_seconds_count{route="/build",status="200"}': 4,
      'request_duration_seconds_count{route="/build",status="400"}': 1,
      pins: 2,
      pin_evictions_total: 1,
    };
    expect(await scrape(app)).toMatchObject(expected);
    expect(await scrape(app)).toMatchObject(expected);
  });

  it("follows the catalog from good to bad to good", async () => {
    const templates = tempFolder();
    const { app, service } = await openApp(undefined, { templates });
    writeFiles(templates, { "sections/extra.md": "---\nmodes: [huge]\n---\nText." });
    await service.reload();
    expect(await scrape(app)).toMatchObject({ catalog_failing: 1, 'catalog_reloads_total{result="failed"}': 1 });
    writeFiles(templates, { "sections/extra.md": "---\nmodes: [full]\n---\nText." });
    await service.reload();
    expect(await scrape(app)).toMatchObject({ catalog_failing: 0, 'catalog_reloads_total{result="ok"}': 1 });
  });

  it("holds no text from a caller", async () => {
    const { app, post } = await openApp();
    for (const id of ["canary-1", "canary-2"])
      await post("/build", { agent: { id }, sessionKey: "canary", model: "canary", tools: ["canary"] });
    await post("/build", { agent: "canary" });
    for (const url of ["/canary", "/sessions/canary", "/stats?agent=canary", "/%canary"]) await app.inject(url);
    expect(await scrape(app)).toMatchObject({ 'builds_total{agent="(inline)",mode="full"}': 2 });
    expect((await app.inject("/metrics")).body).not.toContain("canary");
  });

  it("counts an inline agent apart from the catalog's agent of the same id", async () => {
    const { app, post } = await openApp();
    for (const agent of [{ id: "coder" }, "coder", "coder", "assistant", { id: "assistant" }])
      await post("/build", { agent });
    expect(await scrape(app)).toMatchObject({
      'builds_total{agent="(inline)",mode="full"}': 2,
      'builds_total{agent="coder",mode="full"}': 2,
      'builds_total{agent="assistant",mode="full"}': 1,
    });
  });

  it("has each metric that the guide names, and no other", async () => {
    const { app } = await openApp();
    const namesIn = (text) =>
      new Set(text.match(/promptgate_\w+/g).map((name) => name.replace(/_(bucket|count|sum)$/, "")));
    const guide = readFileSync(new URL("../../docs/monitoring.md", import.meta.url), "utf8");
    expect(namesIn(guide)).toEqual(namesIn((await app.inject("/metrics")).body));
  });
});
