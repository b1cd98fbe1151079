import { setTimeout as sleep } from "node:timers/promises";
import { expect, it, onTestFinished } from "vitest";
import { openCatalog } from "../../src/catalog/live.ts";
import { finish } from "../../src/engine/work.ts";
import { tempFolder, writeFiles } from "../support/catalog.ts";
import { eventually, skill, under } from "./harness.ts";

it("logs in a workspace cause no new reading of it, and hide no new skill or rule beside them", async () => {
  const files = { "AGENTS.md": "Work.", "logs/0.log": "", "skills/a/SKILL.md": skill("a") };
  const templates = tempFolder(under("agents/bot", files));
  // Files of this very moment are read again unasked.
  await sleep(100);
  let jobs = 0;
  const live = await openCatalog({ templates, watch: true, rules: false }, (work) => {
    jobs++;
    return finish(work);
  });
  onTestFinished(() => live.close());
  const write = (more) => writeFiles(templates, under("agents/bot", more));

  const atStart = jobs;
  for (let at = 1; at <= 6; at++) {
    write({ [`${at}.log`]: "", [`logs/${at}.log`]: "", [`skills/a/${at}.log`]: "", "1.log": `line ${at}` });
    await sleep(200);
  }
  expect(jobs).toBe(atStart);

  write({ "logs/AGENTS.md": "Rotate them.", "skills/b/SKILL.md": skill("b") });
  await eventually(() => live.current.agents.get("bot")?.views.full).toMatchObject({
    scopedRules: [{ location: "logs/AGENTS.md" }],
    skills: [{ name: "a" }, { name: "b" }],
  });
});
