import { rmSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, it, onTestFinished } from "vitest";
import { openCatalog } from "../../src/catalog/live.ts";
import { finish, type Work } from "../../src/engine/work.ts";
import { tempFolder, writeFiles } from "../support/catalog.ts";
import { eventually, section, skill, under, watching } from "./harness.ts";

const skills = (word: string) =>
  Object.fromEntries(Array.from({ length: 60 }, (_, n) => [`agents/bot/skills/s${n}/SKILL.md`, skill(`s${n}`, word)]));

describe("a catalog that is read in the middle of a checkout", () => {
  /** While `checkouts.left` is above 0, each piece of the catalog's work meets a checkout that has one file to go. */
  async function openDuringCheckouts(left: number) {
    const templates = tempFolder(skills("Old."));
    const checkouts = { left };
    function run<T>(work: Work<T>): T {
      if (checkouts.left-- <= 0) return finish(work);
      writeFiles(templates, skills("New."));
      rmSync(join(templates, "agents/bot/skills/s59/SKILL.md"));
      const result = finish(work);
      writeFiles(templates, skills("New."));
      return result;
    }
    const live = await openCatalog({ templates, rules: false }, run);
    const listed = () => live.current.agents.get("bot")?.views.full.skills.map(({ description }) => description);
    return { live, checkouts, listed };
  }

  it("is read again at start-up", async () => {
    const { listed } = await openDuringCheckouts(1);
    expect(listed()).toEqual(Array(60).fill("New."));
  });

  it("is read again, though two readings found the same gap", async () => {
    const { live, checkouts, listed } = await openDuringCheckouts(0);
    checkouts.left = 2;
    await live.reload();
    expect(listed()).toEqual(Array(60).fill("New."));
    expect(live.lastError).toBeUndefined();
  });

  it("is not served, however long that goes on", async () => {
    const { live, checkouts, listed } = await openDuringCheckouts(0);
    checkouts.left = 100;
    await live.reload();
    expect(listed()).toEqual(Array(60).fill("Old."));
    expect(live.lastError?.message).toMatch(/agents\/bot:1: keeps changing/);
  });
});

describe("files that keep changing", () => {
  const CATALOG = {
    "agents/bot/SOUL.md": "Calm.",
    "agents/busy/SOUL.md": "Still.",
    "sections/x.md": section("Still."),
  };

  function keepWriting(write: (count: number) => void) {
    let count = 0;
    const timer = setInterval(() => write(++count), 20);
    onTestFinished(() => clearInterval(timer));
    return () => {
      clearInterval(timer);
      return count;
    };
  }

  it("hold back their own agent alone, which loads when they stop", async () => {
    const live = await watching(CATALOG);
    const stop = keepWriting((count) => live.write({ "agents/busy/SOUL.md": `Draft ${count}.` }));
    await live.refuses(/agents\/busy:1: keeps changing/);
    live.write({ "agents/bot/SOUL.md": "Bold." });
    await live.arrives("Bold.");
    expect(await live.prefix("busy")).not.toContain("Draft");
    await live.arrives(`Draft ${stop()}.`, "busy");
    expect(live.gate.catalog().lastError).toBeNull();
  });

  it("hold back all if they are shared", async () => {
    const live = await watching(CATALOG);
    const stop = keepWriting((count) => live.write({ "sections/x.md": section(`Draft ${count}.`) }));
    await live.refuses(/keeps changing/);
    expect(await live.prefix()).toContain("Still.");
    await live.arrives(`Draft ${stop()}.`);
  });

  it("are no fault if they are notes or logs", async () => {
    const live = await watching(CATALOG);
    keepWriting((count) => live.write(under("agents/bot", { "MEMORY.md": `Note ${count}.`, [`${count}.log`]: "" })));
    await sleep(100);
    live.write({ "agents/bot/SOUL.md": "Bold." });
    await eventually(async () => {
      expect.soft(live.gate.catalog().lastError).toBeNull();
      return live.prefix();
    }).toContain("Bold.");
  });
});
